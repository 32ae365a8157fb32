// Brings the game back to a state where there are no snapshots: by the cheapest of undo, a walk
// along known edges and opposite arrow keys, and a reset with a replay.
#include "backtracking.h"

enum { HORIZON = 200, TRIAL = 20 };

typedef struct {
    NodeId node;
    int before, action, length;
} Stop;

struct Walker {
    Ints behind; // Where undo should lead, the next one last.
    int32_t undone, misled;
    int32_t reversed, strayed; // Opposite arrow keys that were tried, and that did not lead back.
};

Walker *walker_open(void) { return calloc(1, sizeof(Walker)); }
void walker_close(Walker *walker) { free(walker->behind.items), free(walker); }
void walker_restart(Walker *walker) { walker->behind.count = 0; }

// What the game offers, less undo if that is switched off.
uint32_t allowed_actions(const Graph *g, uint32_t available) {
    if (g->may_undo || !available) return available;
    uint32_t first = available & 15, rest = allowed_actions(g, available >> 4);
    return first == UNDO + 1 ? rest : rest << 4 | first;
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

static int add_stop(Stop *stops, int count, Stop stop) {
    for (int i = 0; i < count; i++)
        if (stops[i].node == stop.node) return count;
    if (count < HORIZON && stop.node >= ROOT) stops[count++] = stop;
    return count;
}

// Undos come first, and then known and presumed edges. Returns the index of the target, or -1.
static int find_way(Graph *g, NodeId target, Stop *stops) {
    int count = 1, longest = node_at(g, target)->depth, undos = 0, last_undo = 0;
    stops[0] = (Stop){g->at, -1, 0, 0};
    for (int i = 0; i < count; i++) {
        if (stops[i].node == target) return i;
        if (stops[i].length >= longest) continue;
        if (i == last_undo && undos < g->walker->behind.count && count < HORIZON && trusts_undo(g))
            undos++, stops[last_undo = count++] = (Stop){
                         g->walker->behind.items[g->walker->behind.count - undos], i, UNDO, undos};
        FOR_EACH_EDGE (edge, g, stops[i].node) {
            if (edge->action != UNDO)
                count = add_stop(stops, count,
                                 (Stop){edge->target, i, edge->action, stops[i].length + 1});
        }
        int key = way_back(g, stops[i].node);
        NodeId parent = node_at(g, stops[i].node)->parent;
        if (key) count = add_stop(stops, count, (Stop){parent, i, key, stops[i].length + 1});
    }
    return -1;
}

// Keeps `behind` up to date.
NodeId step_and_remember(Graph *g, int action) {
    NodeId from = g->at, to = graph_step(g, action);
    if (action != UNDO) {
        if (to != from) PUSH(g->walker->behind, from);
    } else if (g->walker->undone++, !g->walker->behind.count ||
                                        g->walker->behind.items[--g->walker->behind.count] != to) {
        g->walker->misled++, g->walker->behind.count = 0;
    }
    return to;
}

static bool go_by(Graph *g, const Stop *stops, int i) {
    if (!i) return true;
    if (stops[i].length == 1) g->budget->backtracks[stops[i].action == UNDO ? BY_UNDO : BY_WALK]++;
    if (!go_by(g, stops, stops[i].before)) return false;
    NodeId from = g->at, to = step_and_remember(g, stops[i].action);
    if (stops[i].action != UNDO && !find_edge(g, from, stops[i].action) && !is_stopped(g)) {
        set_edge(g, from, stops[i].action, to);
        g->walker->reversed++, g->walker->strayed += to != stops[i].node;
    }
    return to == stops[i].node;
}

static bool replay(Graph *g, const uint16_t *actions, int count, NodeId target) {
    graph_restart(g);
    for (int i = 0; i < count && g->at >= ROOT; i++) step_and_remember(g, actions[i]);
    return g->at >= ROOT && node_at(g, g->at)->look == node_at(g, target)->look;
}

static int path_by_parents(Graph *g, NodeId id, uint16_t *actions) {
    if (id == ROOT) return 0;
    int count = path_by_parents(g, node_at(g, id)->parent, actions);
    actions[MIN(count, LONGEST_ROUTE - 1)] = node_at(g, id)->action;
    return MIN(count + 1, LONGEST_ROUTE);
}

bool reach_by_actions(Graph *g, NodeId id) {
    Stop stops[HORIZON];
    uint16_t actions[LONGEST_ROUTE];
    bool has_steps_left = g->gauge > 2 * LOW_GAUGE;
    if (g->at == id &&
        (has_steps_left || visit_at(g, g->visit)->length <= node_at(g, id)->depth + 2))
        return true;
    int found = g->at >= ROOT && has_steps_left ? find_way(g, id, stops) : -1;
    if (found >= 0 && go_by(g, stops, found)) return true;
    g->budget->backtracks[BY_RESET]++;
    return replay(g, actions, path_by_parents(g, id, actions), id) ||
           replay(g, actions, graph_route_to(g, id, actions), id);
}
