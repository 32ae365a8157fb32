// Takes a step from where the game stands, and decides which state it leads to.
#include "backtracking.h"
#include "looks.h"

#include <time.h>

enum { CLOCK_EVERY = 16, LONG_ANIMATION = 6, MOST_VERDICTS = 16 };
enum { ENOUGH_RATINGS = 300, RATED_WALKS = 16 };
static const double FRAME_WORK = 0.3;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

bool spend_step(Graph *g) {
    Budget *budget = g->budget;
    if (budget->stopped) return false;
    if (budget->steps >= budget->most_steps) budget->stopped = OUT_OF_STEPS;
    if (budget->steps % CLOCK_EVERY == 0 && now() > budget->deadline) budget->stopped = OUT_OF_TIME;
    if (budget->stopped) return false;
    budget->steps++, budget->work += budget->step_price;
    return true;
}

// Most steps are taken back at once, so a visit is made only when it is asked for.
int32_t current_visit(Graph *g) {
    if (g->pending >= 0)
        g->visit =
            PUSH(g->visits, (Visit){g->visit, g->pending, visit_at(g, g->visit)->length + 1, NULL});
    g->pending = -1;
    return g->visit;
}

// Keeps the way here, and then `last` unless that is -1, if no known route is as short.
static void keep_route(Graph *g, int last) {
    int length = visit_at(g, current_visit(g))->length + (last >= 0);
    if (g->route.count && g->route.count <= length) return;
    RESERVE(g->route, length);
    g->route.count = read_visit(g, g->visit, g->route.items);
    if (last >= 0) PUSH(g->route, last);
    g->has_improved = true;
}

static void note_refusal(Graph *g) {
    if (!g->hooks.is_dead_end()) g->budget->stopped = FAILED;
}

// What a step has led to, by the frame and by the sensor.
typedef struct {
    const int8_t *frame; // Or NULL.
    uint64_t look;
    Reading reading;
    int8_t cells[FRAME_CELLS]; // The frame's, since rating and sensing may draw over the game's.
} Sight;

// How much of the step bar is left.
static int gauge_of(const Graph *g, const int8_t *frame) {
    int left = 0;
    for (int i = 0; i < g->bar.count; i++)
        left += frame[g->bar.items[i]] == g->start[g->bar.items[i]];
    return g->bar.count ? left * FULL_GAUGE / g->bar.count : FULL_GAUGE;
}

// For each state that gets its frame. It shows whether the memory splits states in vain.
static void count_look(Graph *g, const Sight *sight) {
    bool may_split = g->lens.keyed_by == BY_MEMORY || g->lens.keyed_by & BY_SPRITES;
    if (!sight->frame || !may_split) return;
    uint64_t look = look_of(g, sight->frame) + sight->reading.hidden;
    g->drawn++, g->looks += !(*index_place(&g->by_look, look))++;
}

static Rating rate_here(Graph *g) {
    Rating rating = {0};
    g->game.rate(&rating);
    charge(g, rating.effort);
    if (rating.status == STATUS_REFUSED) note_refusal(g);
    return rating;
}

static void see(Graph *g, const int8_t *frame, Sight *sight) {
    sight->frame = frame && g->game.rate ? memcpy(sight->cells, frame, FRAME_CELLS) : frame;
    sight->reading = (Reading){.x = NOWHERE};
    if (g->lens.sensor) g->lens.sensor->read(&sight->reading);
    if (!g->lens.sensor || (g->lens.keyed_by & BY_FRAME && g->bar.count))
        sight->reading.gauge = gauge_of(g, frame);
    sight->look = g->lens.keyed_by & BY_MEMORY ? sight->reading.key : 0;
    sight->look += g->lens.keyed_by & BY_HIDDEN ? sight->reading.hidden : 0;
    sight->look += g->lens.keyed_by & BY_UNSEEN ? sight->reading.unseen : 0;
    sight->look += g->lens.keyed_by & BY_FRAME ? look_of(g, sight->frame) : 0;
    if (g->lens.keyed_by & BY_SPRITES) {
        Rating rating = rate_here(g);
        sight->look += sum_sprites(g, &rating);
    }
    think(g, sight->reading.effort / 700.0 + (frame ? FRAME_WORK : 0));
    g->has_gauge |= sight->reading.gauge < FULL_GAUGE;
}

static bool is_walk(const Node *node, const Node *parent) {
    return node->pose != parent->pose && node->board == parent->board;
}

// Where the win check has never asked for the pose, it is read after only a few of the walks.
static bool rates_as_parent(Graph *g, NodeId id) {
    return g->ratings_alike > ENOUGH_RATINGS && id % RATED_WALKS && !g->submit &&
           is_walk(node_at(g, id), node_at(g, node_at(g, id)->parent));
}

static void compare_with_parent(Graph *g, const Node *node) {
    const Node *parent = node_at(g, node->parent);
    if (g->ratings_alike >= 0 && node->parent && is_walk(node, parent))
        g->ratings_alike = node->cost == parent->cost ? g->ratings_alike + 1 : -1;
}

// They are of use only where the walker's place is known.
static void store_strays(Graph *g, Node *node, const Rating *rating) {
    if (node->x == NOWHERE || node->y == NOWHERE) return;
    node->first_stray = g->strays.count, node->stray_count = rating->stray_count;
    for (int i = 0; i < rating->stray_count; i++) PUSH(g->strays, rating->strays[i]);
}

// The game must stand in the state.
static void describe(Graph *g, NodeId id, const Sight *sight) {
    node_at(g, id)->x = sight->reading.x, node_at(g, id)->y = sight->reading.y;
    node_at(g, id)->pose = g->lens.sensor ? pose_numbered(g, sight->reading.pose) : 0;
    node_at(g, id)->board = g->lens.has_board ? sight->reading.board : sight->look;
    g->has_ambient |= sight->reading.key != sight->reading.pose + sight->reading.board;
    Rating rating = {.status = STATUS_RAISED}; // As it stays if the budget leaves no step for it.
    if (rates_as_parent(g, id)) {
        const Node *parent = node_at(g, node_at(g, id)->parent);
        node_at(g, id)->cost = parent->cost, node_at(g, id)->atoms = parent->atoms;
        node_at(g, id)->disorder = parent->disorder;
        node_at(g, id)->first_stray = parent->first_stray;
        node_at(g, id)->stray_count = parent->stray_count;
        return store_facts(g, id, sight->frame, &rating);
    }
    if (g->game.rate && (!g->submit || spend_step(g)))
        rating = rate_here(g), think(g, 2 * sight->reading.effort / 700.0);
    if (rating.status != STATUS_PLAYING) rating.cost = node_at(g, node_at(g, id)->parent)->cost;
    node_at(g, id)->cost = rating.cost, node_at(g, id)->trial_frames = rating.trial_frames;
    node_at(g, id)->atoms = rating.fact_count ? rating.facts[0] : 0;
    node_at(g, id)->disorder = MIN(rating.disorder, UINT16_MAX);
    store_strays(g, node_at(g, id), &rating);
    compare_with_parent(g, node_at(g, id));
    store_facts(g, id, sight->frame, &rating);
    if (rating.trial_clears) keep_route(g, g->submit);
}

// A key that shows no effect may have selected something, so it matters which one came last. Where
// the lens remembers actions, idling is only a way to wait.
static int idling_of(const Graph *g, const Node *node) {
    bool may_select = node->idled && !g->lens.remembered;
    return node->idled | (may_select ? (node->action & 7) << 8 : 0);
}

static uint64_t key_of(Graph *g, const Node *node) {
    return mix(node->look, mix(node->memory, idling_of(g, node) << 16 | node->since));
}

void add_root(Graph *g, const Outcome *start) {
    Sight sight;
    see(g, start->frame, &sight);
    Node root = {
        .look = sight.look, .available = allowed_actions(g, start->available), .gauge = FULL_GAUGE};
    *index_place(&g->by_key, key_of(g, &root)) = PUSH(g->nodes, root);
    describe(g, ROOT, &sight);
}

// Adds what the lens remembers of the past.
static void remember(Graph *g, Node *node, const Node *parent) {
    bool is_remembered = g->lens.remembered >> (node->action & 7) & 1;
    node->memory = parent->memory;
    if (node->look == parent->look) node->idled = MIN(parent->idled + 1, g->lens.most_idling);
    // A graph that forgets the past at the start can run dry, so the timed one does not.
    uint64_t start = g->lens.is_timed ? 0 : node_at(g, ROOT)->look;
    if (is_remembered && node->look != parent->look)
        node->memory =
            memory_after(parent->memory, parent->look + parent->since, node->look, start);
    if (g->lens.is_timed && !is_remembered) node->since = parent->since + 1;
}

// The cost of the win check where the game stands, if it is nearer than in the known state. Or 0.
static int64_t hidden_gain(Graph *g, NodeId known) {
    if (!known || (g->submit && !spend_step(g))) return 0;
    Rating rating = rate_here(g);
    bool is_nearer = gap_of(rating.cost) < gap_of(node_at(g, known)->cost);
    return rating.status == STATUS_PLAYING && is_nearer ? rating.cost + 1 : 0;
}

static NodeId recognise(Graph *g, NodeId from, int action, const Outcome *outcome,
                        const Sight *sight) {
    Node node = {.look = sight->look,
                 .parent = from,
                 .available = allowed_actions(g, outcome->available),
                 .action = action,
                 .depth = node_at(g, from)->depth + 1,
                 .gauge = g->gauge};
    remember(g, &node, node_at(g, from));
    if (g->rates_all) node.memory += hidden_gain(g, index_get(&g->by_key, key_of(g, &node)));
    int32_t *place = index_place(&g->by_key, key_of(g, &node));
    Node *known = *place ? node_at(g, *place) : NULL;
    // Where the bar can be refilled, the same picture with more of it left is a better state.
    if (known && !(g->refills && node.gauge > known->gauge)) {
        if (node.gauge >= known->gauge || !g->refills) relax(g, from, action, *place);
        if (sight->frame && !known->is_drawn)
            store_frame(g, *place, sight->frame), count_look(g, sight);
        return *place;
    }
    g->budget->states += !known;
    if (!known && !node.memory && !node.idled) count_look(g, sight);
    node.visit = current_visit(g);
    NodeId id = *place = PUSH(g->nodes, node);
    describe(g, id, sight);
    return id;
}

static void note_verdict(Graph *g, int action) {
    Verdict *verdict = g->verdicts.items;
    for (int i = 0; i < g->verdicts.count; i++, verdict++) {
        if (verdict->action != action) continue;
        verdict->fewest_frames = MIN(verdict->fewest_frames, g->frames);
        verdict->most_frames = MAX(verdict->most_frames, g->frames);
        return;
    }
    if (g->verdicts.count < MOST_VERDICTS)
        PUSH(g->verdicts, (Verdict){action, g->frames, g->frames});
}

static NodeId clear(Graph *g, const Outcome *outcome) {
    g->is_won = outcome->levels <= g->levels ? WON_WITHOUT_A_CLEAR : outcome->status == STATUS_WON;
    if (outcome->frame) memcpy(g->finished, outcome->frame, FRAME_CELLS);
    keep_route(g, -1);
    return CLEARED;
}

static bool draws(const Graph *g) { return g->lens.keyed_by & BY_FRAME || !g->spares_frames; }

static NodeId arrive(Graph *g, NodeId from, int action, const Outcome *outcome) {
    if (outcome->status == STATUS_REFUSED) note_refusal(g);
    if (outcome->status >= STATUS_RAISED) return RAISED;
    if (outcome->status == STATUS_DEAD || outcome->levels < g->levels)
        return g->budget->deaths++, DEAD;
    if (outcome->status == STATUS_WON || outcome->levels > g->levels) return clear(g, outcome);
    int before = g->gauge;
    Sight sight;
    see(g, draws(g) ? outcome->frame : NULL, &sight);
    if (sight.reading.has_lost_a_life) return g->budget->deaths++, DEAD;
    g->gauge = sight.reading.gauge;
    g->refills |= g->gauge > before && before > LOW_GAUGE;
    if (g->refills && before == 0 && g->gauge > 0) return DEAD; // A life was lost.
    NodeId id = recognise(g, from, action, outcome, &sight);
    if (id == from && g->frames >= LONG_ANIMATION) note_verdict(g, action);
    return id;
}

// The caller decides whether it is an edge. An action that is not on offer does nothing.
NodeId graph_step(Graph *g, int action) {
    NodeId from = g->at;
    if (from < ROOT || !offers(node_at(g, from)->available, action)) return from;
    if (visit_at(g, current_visit(g))->length >= LONGEST_ROUTE || !spend_step(g))
        return g->at = RAISED;
    Outcome outcome = {0};
    g->game.step(action, draws(g), &outcome);
    charge(g, outcome.effort);
    g->pending = action, g->frames = outcome.frames;
    g->at = arrive(g, from, action, &outcome);
    if (g->lens.sensor && (action & 7) != CLICK) record_key(g, from, action, g->at);
    return g->at;
}

// Takes the step into the state again, this time with its frame, and puts the game back.
void draw_late(Graph *g, NodeId id) {
    NodeId here = g->at;
    bool spares_frames = g->spares_frames;
    if (graph_reach(g, node_at(g, id)->parent)) {
        g->spares_frames = false;
        step_from_here(g, node_at(g, id)->action);
        g->spares_frames = spares_frames;
    }
    node_at(g, id)->is_drawn |= !is_stopped(g);
    if (here >= ROOT && here != g->at) graph_reach(g, here);
}
