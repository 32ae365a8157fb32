// Routes through the graph.
#include "backtracking.h"

static const double LOOKUP_WORK = 0.002;

int read_visit(Graph *g, int32_t id, uint16_t *actions) {
    for (Visit *visit = visit_at(g, id); visit->length; visit = visit_at(g, visit->before))
        actions[visit->length - 1] = visit->action;
    return visit_at(g, id)->length;
}

// The actions that really reached the node.
int graph_route_to(Graph *g, NodeId id, uint16_t *actions) {
    return read_visit(g, node_at(g, id)->visit, actions);
}

typedef struct {
    NodeId before;
    uint16_t action, length;
} Arrival;

// The shortest way to a clear along known edges, if it has at most `longest` actions. Or else 0.
int graph_shortest(Graph *g, int longest, uint16_t *actions) {
    Arrival *arrivals = calloc(g->nodes.count, sizeof *arrivals);
    Ints queue = {0};
    if (!arrivals) abort();
    PUSH(queue, ROOT), arrivals[ROOT].before = ROOT;
    for (int64_t i = 0; i < queue.count && !arrivals[CLEARED].before; i++) {
        NodeId id = queue.items[i];
        if (arrivals[id].length >= longest) break;
        FOR_EACH_EDGE (edge, g, id) {
            if (arrivals[edge->target].before) continue;
            arrivals[edge->target] = (Arrival){id, edge->action, arrivals[id].length + 1};
            PUSH(queue, edge->target);
            if (!g->refills) relax(g, id, edge->action, edge->target);
        }
    }
    think(g, queue.count * LOOKUP_WORK);
    int length = arrivals[CLEARED].length;
    for (NodeId id = CLEARED; arrivals[id].length; id = arrivals[id].before)
        actions[arrivals[id].length - 1] = arrivals[id].action;
    free(arrivals), free(queue.items);
    return length;
}

// Follows edges until the attempt ends, and returns how many.
int graph_walk(Graph *g, NodeId id, const uint16_t *actions, int count, NodeId *reached) {
    int done = 0;
    for (; done < count && id >= ROOT; done++)
        id = reached[done] = graph_follow(g, id, actions[done]);
    think(g, done * LOOKUP_WORK);
    return done;
}

// Really plays from the start, whatever the edges say, and corrects them. Returns the last live
// state, or CLEARED.
NodeId graph_play(Graph *g, const uint16_t *actions, int count) {
    graph_restart(g);
    for (int i = 0; i < count; i++) {
        NodeId from = g->at, to = step_from_here(g, actions[i]);
        if (!is_stopped(g)) set_edge(g, from, actions[i], to);
        if (to < ROOT) return to == CLEARED ? to : from;
    }
    return g->at;
}
