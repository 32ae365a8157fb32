// Brings the game back to a state where there are no snapshots: by the cheapest of undo, a walk
// along known edges and opposite arrow keys, and a reset with a replay.
#include "graph.h"

enum { HORIZON = 200, TRIAL = 20 };

typedef struct {
    NodeId node;
    int before, action, length;
} Stop;

static bool trusts_undo(Graph *g) {
    return g->may_undo && offers(node_at(g, g->at)->available, UNDO) &&
           3 * g->misled <= g->undone + TRIAL;
}

// The arrow key that presumably leads back to the parent, or RESET. It has not been tried there.
static int way_back(Graph *g, NodeId id) {
    static const int OPPOSITES[UNDO + 1] = {[1] = 2, [2] = 1, [3] = 4, [4] = 3};
    int key = OPPOSITES[node_at(g, id)->action & 7];
    if (2 * g->strayed > g->reversed + TRIAL) return RESET;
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
        if (i == last_undo && undos < g->behind.count && count < HORIZON && trusts_undo(g))
            undos++, stops[last_undo = count++] =
                         (Stop){g->behind.items[g->behind.count - undos], i, UNDO, undos};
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

// Keeps `behind` up to date: where undo should lead, the next one last.
static NodeId take(Graph *g, int action) {
    NodeId from = g->at, to = graph_step(g, action);
    if (action != UNDO) {
        if (to != from) PUSH(g->behind, from);
    } else if (g->undone++, !g->behind.count || g->behind.items[--g->behind.count] != to) {
        g->misled++, g->behind.count = 0;
    }
    return to;
}

static bool go_by(Graph *g, const Stop *stops, int i) {
    if (!i) return true;
    if (stops[i].length == 1) g->budget->backtracks[stops[i].action == UNDO ? BY_UNDO : BY_WALK]++;
    if (!go_by(g, stops, stops[i].before)) return false;
    NodeId from = g->at, to = take(g, stops[i].action);
    if (stops[i].action != UNDO && !find_edge(g, from, stops[i].action) && !is_stopped(g)) {
        set_edge(g, from, stops[i].action, to);
        g->reversed++, g->strayed += to != stops[i].node;
    }
    return to == stops[i].node;
}

static bool replay(Graph *g, const uint16_t *actions, int count, NodeId target) {
    graph_restart(g);
    for (int i = 0; i < count && g->at >= ROOT; i++) take(g, actions[i]);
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
