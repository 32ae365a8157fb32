// The distances that states are searched by.
#include "graph.h"

#include <math.h>

static const double PICTURE_WORK = 0.7, SPECK = 0x1p-100;
enum { LONGEST_ANIMATION = 1001, DISORDER_WEIGHT = 4 };

int graph_add_signal(Graph *g, int kind, int action) {
    return PUSH(g->signals, (Signal){.kind = kind, .action = action});
}

// It is low for states whose facts come late on a route.
int graph_add_lateness(Graph *g, const NodeId *route, int count) {
    Signal s = {.kind = LATENESS, .off_route = 1 + sqrt(count)};
    Ints changed_at = {0};
    for (int i = 0; i < count; i++) {
        float weight = 1 + sqrt(count - 1 - i);
        if (!node_at(g, route[i])->is_drawn) draw_late(g, route[i]);
        FOR_EACH_FACT (fact, g, route[i], TILE_FACTS) {
            AT(s.weights, fact) = weight;
            AT(changed_at, g->facts.items[fact].variable) = i;
        }
        for (int variable = 0; variable < g->variables.count; variable++)
            if (!i || AT(changed_at, variable) != i) AT(s.starts, variable) = weight;
    }
    free(changed_at.items);
    return PUSH(g->signals, s);
}

static double lateness(Graph *g, NodeId id, Signal *s) {
    double sum = TILES * s->off_route;
    FOR_EACH_FACT (fact, g, id, TILE_FACTS) {
        float weight = AT(s->weights, fact), start = AT(s->starts, g->facts.items[fact].variable);
        sum += (weight ? weight : s->off_route) - (start ? start : 1);
    }
    return sum;
}

// Where the win check is silent, the more of the board has changed, the more has been done.
static double sameness(Graph *g, NodeId id) {
    int left = MOST_MEMORY_FACTS;
    FOR_EACH_FACT (fact, g, id, BOARD_FACTS) left--;
    return left;
}

// A verdict that plays for longer is taken as nearer.
static double brevity(Graph *g, NodeId id, int action) {
    if (!action) return LONGEST_ANIMATION - node_at(g, id)->trial_frames;
    graph_follow(g, id, action);
    Edge *edge = find_edge(g, id, action);
    return LONGEST_ANIMATION - (edge ? edge->frames : 0);
}

static double picture(Graph *g, NodeId id, int signal) {
    int8_t frame[FRAME_CELLS];
    graph_frame(g, id, frame);
    think(g, PICTURE_WORK);
    return g->budget->stopped == FAILED ? 0 : g->hooks.measure(signal, frame);
}

static double distance_by(Graph *g, NodeId id, int signal) {
    Signal *s = &g->signals.items[signal];
    switch (s->kind) {
    case FLAT: return 0;
    case WIN_GAP: return gap_of(node_at(g, id)->cost);
    case ORDER: return gap_of(node_at(g, id)->cost) + DISORDER_WEIGHT * node_at(g, id)->disorder;
    case CHANGES: return sameness(g, id);
    case LATENESS: return lateness(g, id, s);
    default: break;
    }
    if (!AT(s->known, id)) {
        double distance = s->kind == PICTURE ? picture(g, id, signal) : brevity(g, id, s->action);
        s->known.items[id] = distance == 0 ? SPECK : distance;
    }
    return s->known.items[id] == SPECK ? 0 : s->known.items[id];
}

double graph_measure(Graph *g, NodeId id, int signal) {
    double distance = distance_by(g, id, signal);
    Signal *s = &g->signals.items[signal];
    if (s->nearest && distance >= s->least) return distance;
    g->records += s->nearest && s->kind != CHANGES;
    if (s->nearest && (s->kind == WIN_GAP || s->kind == ORDER)) graph_share(g, id);
    s->nearest = id;
    return s->least = distance;
}

NodeId graph_nearest(Graph *g, int signal) { return MAX(g->signals.items[signal].nearest, ROOT); }
