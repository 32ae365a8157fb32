// The search for when going back costs steps. It picks a *base*, which may take a reset and a
// replay to reach, and makes that pay with an *outing*: many more moves from wherever the game then
// stands. All costs here are in steps.
#include "clicks.h"
#include "queue.h"

#include <math.h>

typedef struct {
    Queue queue;
    Buckets bases;
    NodeId offered; // The states before this one have been among the bases.
    Ints anywhere;  // How often a move was tried where each fact held,
    Index here;     // and how often in each partition: at one distance, or in one region.
    Regions regions;
    int64_t relearn_at;
    double stride; // How much a move changes the distance, if it does.
} Roam;

enum { NEARBY = 30, HORIZON = 300, LONGEST_WALK = 25, MOST_UPDATES = 50, FIRST_RELEARNING = 50 };
// An outing may take so many steps without coming nearer, and so many for each that its base took.
enum { PATIENCE = 10, PATIENCE_A_STEP = 3 };
enum { STRIDE_COST = 5, MOST_STRIDES = 4, STRIDE_MEMORY = 20 };
static const float GREED = 0.3;     // The share of outings that start from the lowest distance.
static const float ELSEWHERE = 0.1; // What a try in another partition counts for.
static const float CURIOSITY = 0.5, MOMENTUM = 0.3, FORESEEN_COST = 2;
static const float DOUBT = 0.03;   // The share of moves that are tried though they seem pointless.
static const float FATALISM = 0.3; // The chance of believing a loss that came after a detour.
static const double LOOKUP_WORK = 0.02;

static uint64_t partition_of(Roam *self, NodeId id) {
    Queue *q = &self->queue;
    if (!q->options.region_share) return llrint(distance_of(q, id) * 1024);
    return region_of(&self->regions, q->graph, id, q->options.families);
}

// High for a state with values that few moves have been tried from.
static float novelty(Roam *self, NodeId id) {
    uint64_t partition = partition_of(self, id);
    float sum = 1e-18;
    FOR_EACH_FACT (fact, self->queue.graph, id, self->queue.options.families) {
        int all = AT(self->anywhere, fact);
        int here = all && partition ? index_get(&self->here, mix(partition, fact)) : all;
        float expected = (1 + here + ELSEWHERE * all) * values_like(self->queue.graph, fact);
        sum += 1 / (expected * expected);
    }
    return sqrtf(sum);
}

static void count_try(Roam *self, NodeId id) {
    uint64_t partition = partition_of(self, id);
    FOR_EACH_FACT (fact, self->queue.graph, id, self->queue.options.families) {
        AT(self->anywhere, fact)++;
        if (partition) ++*index_place(&self->here, mix(partition, fact));
    }
}

// A deep base takes a long replay, and leaves little of the step bar.
static float worth(Queue *q, NodeId id) {
    update_depth(q->graph, id);
    return novelty((Roam *)q, id) / powf(5 + node_at(q->graph, id)->depth, 1.5);
}

// Of being so much further from the goal.
static float lag_cost(Roam *self, double gap) {
    double strides = self->stride ? gap / self->stride : 0;
    return STRIDE_COST * MAX(MIN(strides, MOST_STRIDES), -MOST_STRIDES);
}

// Infinite if the move is known, or foreseen to show nothing new.
static float cost_of(Roam *self, NodeId id, const Layout *now, int action) {
    Queue *q = &self->queue;
    Graph *g = q->graph;
    Layout after;
    if (!offers(node_at(g, id)->available, action) || find_edge(g, id, action)) return INFINITY;
    NodeId target = foresee(g, id, now, action, &after);
    float luck = uniform(&g->seed);
    if (target == NO_NODE) return luck - CURIOSITY;
    if (target != NEW_STATE) {
        if (!trusts_foresight(g, action) || luck < DOUBT) return luck + FORESEEN_COST;
        if (target != id) guess_edge(g, id, action, target);
        return INFINITY;
    }
    expect_state(g, id, action, &after);
    if (g->signals.items[q->options.signal].kind != PICTURE || is_stopped(g)) return luck;
    return luck + lag_cost(self, measure_layout(g, &after, q->options.signal) - distance_of(q, id));
}

// RESET if none is worth a step. For a click, `chosen` is its spot.
static int best_move(Roam *self, NodeId id, Spot *chosen) {
    Graph *g = self->queue.graph;
    Spot spots[MOST_SPOTS];
    Layout now;
    int best = RESET, count = draw_spots(g, id, spots);
    float least = INFINITY;
    read_layout(g, id, &now);
    for (int key = CLICK - 1; key > RESET; key--) {
        float cost = cost_of(self, id, &now, key) - MOMENTUM * (key == node_at(g, id)->action);
        if (cost < least) best = key, least = cost;
    }
    for (Spot *spot = spots; spot < spots + count; spot++) {
        float cost = cost_of(self, id, &now, click_at(spot->cell)) + 1 - chance_of(g->ranker, spot);
        if (cost < least) best = click_at(spot->cell), least = cost, *chosen = *spot;
    }
    return best;
}

// Whether a click has led where no other move from there leads, and was no mere toggling back.
static bool is_useful(Graph *g, NodeId from, int click, NodeId to) {
    FOR_EACH_EDGE (edge, g, from) {
        if (edge->target == to) return false;
    }
    return to != from && (to != node_at(g, from)->parent || click != node_at(g, from)->action);
}

// False if the state has none left. Like pruned clicks, the moves that were foreseen are tried
// when the search widens.
static bool try_best_move(Roam *self, NodeId id) {
    Graph *g = self->queue.graph;
    Spot spot;
    int action = best_move(self, id, &spot);
    if (!action && g->breadth == 1) node_at(g, id)->breadth = 1;
    if (!action || !graph_reach(g, id)) return meets(&self->queue, id), false;
    bool is_spent = g->gauge <= LOW_GAUGE && has_detoured(g, id);
    NodeId to = step_from_here(g, action);
    if (is_stopped(g)) return true;
    if ((action & 7) == CLICK) learn(g->ranker, &spot, is_useful(g, id, action, to));
    if (to != DEAD || !is_spent || uniform(&g->seed) < FATALISM) set_edge(g, id, action, to);
    count_try(self, id);
    return true;
}

static bool has_moves_left(Queue *q, NodeId id) {
    return !AT(q->seen, id) && node_at(q->graph, id)->breadth < q->graph->breadth;
}

// Of the `most` states around the game, the one that is most worth its walk.
static NodeId best_among(Roam *self, int most) {
    Queue *q = &self->queue;
    Graph *g = q->graph;
    Waypoint points[HORIZON];
    NodeId best = NO_NODE;
    double least = INFINITY, here = distance_of(q, g->at);
    int count = list_waypoints(g, NO_NODE, has_steps_to_spare(g) ? LONGEST_WALK : 0, points, most);
    for (Waypoint *point = points; point < points + count; point++) {
        if (!has_moves_left(q, point->node)) continue;
        double cost = point->length - log2f(novelty(self, point->node)) +
                      lag_cost(self, distance_of(q, point->node) - here);
        if (cost < least) best = point->node, least = cost;
    }
    think(g, count * LOOKUP_WORK);
    return best;
}

static void learn_stride(Roam *self, double change) {
    if (!self->stride) self->stride = change;
    if (change)
        self->stride += (MIN(change, MOST_STRIDES * self->stride) - self->stride) / STRIDE_MEMORY;
}

// In one go, since another search would take the game elsewhere.
static void go_on_outing(Roam *self, double nearest, int64_t patience) {
    Queue *q = &self->queue;
    Graph *g = q->graph;
    for (int64_t until = g->budget->steps + patience; g->budget->steps < until && !is_stopped(g);) {
        if (g->at < ROOT || (has_detoured(g, g->at) && !has_steps_to_spare(g))) return;
        NodeId from = best_among(self, NEARBY);
        if (!from && !(from = best_among(self, HORIZON))) return;
        if (!try_best_move(self, from) || g->at < ROOT) continue;
        double distance = distance_of(q, g->at);
        learn_stride(self, fabs(distance - distance_of(q, from)));
        if (distance < nearest) nearest = distance, until = g->budget->steps + patience;
    }
}

static void enqueue(Roam *self, NodeId id) {
    Queue *q = &self->queue;
    if (has_moves_left(q, id))
        buckets_push(&self->bases, distance_of(q, id), (Waiting){worth(q, id), id});
}

static void relearn_regions(Roam *self) {
    Queue *q = &self->queue;
    buckets_close(&self->bases), free(self->here.items);
    self->bases = (Buckets){0}, self->here = (Index){0}, self->offered = q->graph->origin;
    regions_learn(&self->regions, q->graph, q->options.families, q->options.region_share);
    self->relearn_at = 2 * q->graph->nodes.count + FIRST_RELEARNING;
}

static bool advance(Queue *q) {
    Roam *self = (Roam *)q;
    Graph *g = q->graph;
    if (q->options.region_share && g->nodes.count > self->relearn_at) relearn_regions(self);
    while (self->offered < g->nodes.count) enqueue(self, self->offered++);
    if (!self->bases.count) return rest(q), true;
    int index = uniform(&g->seed) < GREED ? 0 : buckets_choose(&self->bases, &g->seed);
    NodeId base = buckets_pop(&self->bases, index, q, worth, MOST_UPDATES);
    int64_t began = g->budget->steps;
    if (!has_moves_left(q, base) || is_superseded(g, base) || !try_best_move(self, base))
        return true;
    int64_t price = (g->budget->steps - began) / (g->game.rush ? RUSH_SPEED : 1);
    go_on_outing(self, distance_of(q, base), PATIENCE + PATIENCE_A_STEP * price);
    enqueue(self, base);
    return true;
}

static void close_roam(Queue *q) {
    Roam *self = (Roam *)q;
    buckets_close(&self->bases);
    free(self->anywhere.items), free(self->here.items), free(self->regions.items);
}

// Measuring an animation moves the game, so no outing can go by that.
Queue *open_roam(Graph *g, const Options *options) {
    if (g->signals.items[options->signal].kind == ANIMATION) return open_novelty(g, options);
    Roam *self = (Roam *)new_queue(sizeof(Roam), g, options);
    self->offered = g->origin, self->queue.advance = advance, self->queue.close = close_roam;
    return &self->queue;
}
