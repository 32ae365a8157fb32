// Brings the game back to a state where there are no snapshots: by the cheapest of undo, a walk
// along known and guessed edges, and a reset with a replay.
#include "backtracking.h"

enum { HORIZON = 300, TRIAL = 20, REPLAYS = 3 };

Walker *walker_open(void) {
    Walker *w = calloc(1, sizeof *w);
    if (!w) abort();
    PUSH(w->guesses, (Guess){0});
    w->effects = effects_open();
    return w;
}

void walker_close(Walker *w) {
    effects_close(w->effects);
    free(w->behind.items), free(w->guesses.items), free(w->first_guess.items);
    free(w->met_in.items), free(w);
}

// What the game offers, less undo if that is switched off.
uint32_t allowed_actions(const Graph *g, uint32_t available) {
    if (g->may_undo || !available) return available;
    uint32_t first = available & 15, rest = allowed_actions(g, available >> 4);
    return first == UNDO + 1 ? rest : rest << 4 | first;
}

// Keeps `behind` up to date, and learns what a new move does.
NodeId step_and_remember(Graph *g, int action) {
    Walker *w = g->walker;
    NodeId from = g->at, to = graph_step(g, action);
    if (action != UNDO) {
        if (to != from) PUSH(w->behind, from);
        if (from >= ROOT && !find_edge(g, from, action)) learn_effect(g, from, action, to);
    } else if (w->undone++, !w->behind.count || w->behind.items[--w->behind.count] != to) {
        w->misled++, w->behind.count = 0;
    }
    return to;
}

void guess_edge(Graph *g, NodeId from, int action, NodeId target) {
    Walker *w = g->walker;
    for (int32_t i = AT(w->first_guess, from); i; i = w->guesses.items[i].next)
        if (w->guesses.items[i].action == action)
            return (void)(w->guesses.items[i].target = target);
    w->first_guess.items[from] =
        PUSH(w->guesses, (Guess){target, w->first_guess.items[from], action});
    if (!g->refills) relax(g, from, action, target);
}

// Whether the game has come to the state by a longer way than it need have.
bool has_detoured(Graph *g, NodeId id) {
    if (g->refills) return g->gauge < node_at(g, id)->gauge;
    return visit_at(g, g->visit)->length > node_at(g, id)->depth + 2;
}

// Where the bar can be refilled, every step of it may count.
bool has_steps_to_spare(const Graph *g) {
    return g->at >= ROOT && g->gauge > 2 * LOW_GAUGE && !g->refills;
}

static bool trusts_undo(Graph *g) {
    return offers(node_at(g, g->at)->available, UNDO) &&
           3 * g->walker->misled <= g->walker->undone + TRIAL;
}

// The arrow key that presumably leads back to the parent, or RESET. It has not been tried there.
static int way_back(Graph *g, NodeId id) {
    static const int OPPOSITES[UNDO + 1] = {[1] = 2, [2] = 1, [3] = 4, [4] = 3};
    int key = OPPOSITES[node_at(g, id)->action & 7];
    if (2 * g->walker->strayed > g->walker->reversed + TRIAL) return RESET;
    return offers(node_at(g, id)->available, key) && !find_edge(g, id, key) ? key : RESET;
}

typedef struct {
    Waypoint *points;
    int count, most;
} Ways;

static void add_waypoint(Walker *w, Ways *ways, int before, int action, NodeId id) {
    if (id < ROOT || ways->count == ways->most) return;
    if (AT(w->met_in, id) == w->searches && action != UNDO) return;
    w->met_in.items[id] = w->searches;
    ways->points[ways->count++] = (Waypoint){id, before, action, ways->points[before].length + 1};
}

// The states around the one where the game stands, nearest first. It ends with `target`, if that
// is among them. Undo can only open a way, since it goes by the game's own history.
int list_waypoints(Graph *g, NodeId target, int longest, Waypoint *points, int most) {
    Walker *w = g->walker;
    Ways ways = {points, 1, most};
    points[0] = (Waypoint){.node = g->at}, AT(w->met_in, g->at) = ++w->searches;
    for (int i = 0; i < ways.count; i++) {
        NodeId id = points[i].node;
        if (id == target) return i + 1;
        if (points[i].length >= longest || ways.count == most) continue;
        if ((!i || points[i].action == UNDO) && points[i].length < w->behind.count &&
            trusts_undo(g))
            add_waypoint(w, &ways, i, UNDO,
                         w->behind.items[w->behind.count - points[i].length - 1]);
        FOR_EACH_EDGE (edge, g, id) {
            if (edge->action != UNDO) add_waypoint(w, &ways, i, edge->action, edge->target);
        }
        for (int32_t next = AT(w->first_guess, id); next; next = w->guesses.items[next].next) {
            Guess guess = w->guesses.items[next];
            if (!find_edge(g, id, guess.action))
                add_waypoint(w, &ways, i, guess.action, guess.target);
        }
        int key = way_back(g, id);
        if (key) add_waypoint(w, &ways, i, key, node_at(g, id)->parent);
    }
    return ways.count;
}

// False if a step led elsewhere. The game then stays there.
static bool walk_to(Graph *g, const Waypoint *points, int index) {
    Waypoint point = points[index];
    if (!index) return true;
    if (point.length == 1) g->budget->backtracks[point.action == UNDO ? BY_UNDO : BY_WALK]++;
    if (!walk_to(g, points, point.before)) return false;
    NodeId from = g->at;
    bool is_reversal = point.action == way_back(g, from);
    NodeId to = step_and_remember(g, point.action);
    if (point.action != UNDO && !is_stopped(g) && (to >= ROOT || !find_edge(g, from, point.action)))
        set_edge(g, from, point.action, to);
    g->walker->reversed += is_reversal, g->walker->strayed += is_reversal && to != point.node;
    return to == point.node;
}

// By the actions that first found the state.
static bool replay_visit(Graph *g, NodeId id) {
    static uint16_t actions[LONGEST_ROUTE];
    int count = graph_route_to(g, id, actions);
    g->budget->backtracks[BY_RESET]++;
    graph_restart(g);
    for (int i = 0; i < count && g->at >= ROOT; i++) step_and_remember(g, actions[i]);
    return g->at >= ROOT && node_at(g, g->at)->look == node_at(g, id)->look;
}

// By way of its parents. A state that this fails to lead to is pinned to its visit.
static bool replay(Graph *g, NodeId id) {
    if (id == ROOT || node_at(g, id)->is_pinned) return replay_visit(g, id);
    int action = node_at(g, id)->action;
    if (!replay(g, node_at(g, id)->parent)) return false;
    NodeId from = g->at, to = step_and_remember(g, action);
    if (is_stopped(g)) return false;
    if (to >= ROOT && action != UNDO) set_edge(g, from, action, to);
    node_at(g, id)->is_pinned = to < ROOT || node_at(g, to)->look != node_at(g, id)->look;
    return !node_at(g, id)->is_pinned;
}

// False if a replay would be quicker, or the walk led elsewhere.
bool walk_over(Graph *g, NodeId id) {
    Waypoint points[HORIZON];
    if (g->at == id && !has_detoured(g, id)) return true;
    if (!has_steps_to_spare(g)) return false;
    int depth = node_at(g, id)->depth, longest = g->game.rush ? 1 + depth / RUSH_SPEED : depth;
    int last = list_waypoints(g, id, longest, points, HORIZON) - 1;
    return points[last].node == id && walk_to(g, points, last);
}

// A replay of the state's visit in which only the last frame is looked at. If that is not as it
// was, all later replays are checked at each step.
bool rush_to(Graph *g, NodeId id) {
    static uint16_t actions[LONGEST_ROUTE];
    Outcome outcome = {0};
    if (id == ROOT) return graph_restart(g), true;
    if (!g->game.rush || is_stopped(g)) return false;
    g->game.rush(actions, graph_route_to(g, id, actions), &outcome);
    charge(g, outcome.effort);
    g->walker->behind.count = 0;
    if (outcome.frame && !outcome.status && look_of(g, outcome.frame) == node_at(g, id)->look)
        return g->visit = node_at(g, id)->visit, g->pending = -1, true;
    if (!is_stopped(g)) g->game.rush = NULL;
    return g->at = NO_NODE, g->pending = RESET, false;
}

bool replay_to(Graph *g, NodeId id) {
    for (int i = 0; i < REPLAYS && !is_stopped(g); i++) {
        if (replay(g, id)) return true;
        node_at(g, id)->is_pinned |= i == REPLAYS - 2 && !is_stopped(g);
    }
    return false;
}
