// The distances that states are searched by.
#include "graph.h"

#include <math.h>

static const double PICTURE_WORK = 0.7, SPECK = 0x1p-100;
enum { LONGEST_ANIMATION = 1001, DISORDER_WEIGHT = 4 };
enum { HANDLING = 12 }; // What it is worth to be done with a stray.

int graph_add_signal(Graph *g, int kind, int about) {
    return PUSH(g->signals, (Signal){.kind = kind, .about = about});
}

// It is low for states whose facts come late on a route.
int graph_add_lateness(Graph *g, const NodeId *route, int count) {
    int families = g->lens.keyed_by == BY_MEMORY ? BOARD_FACTS | POSE_FACTS : TILE_FACTS;
    Signal s = {.kind = LATENESS, .about = families, .off_route = 1 + sqrt(count)};
    Ints changed_at = {0};
    for (int i = 0; i < count; i++) {
        float weight = 1 + sqrt(count - 1 - i);
        FOR_EACH_FACT (fact, g, route[i], families) {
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
    FOR_EACH_FACT (fact, g, id, s->about) {
        float weight = AT(s->weights, fact), start = AT(s->starts, g->facts.items[fact].variable);
        sum += (weight ? weight : s->off_route) - (start ? start : 1);
    }
    return MAX(sum, 0);
}

// Where the win check is silent, the more of the board has changed, the more has been done.
static double sameness(Graph *g, NodeId id) {
    int left = MOST_MEMORY_FACTS;
    FOR_EACH_FACT (fact, g, id, BOARD_FACTS) left--;
    return left;
}

INLINE int way_to(const Node *node, const Stray *stray) {
    return abs(stray->x - node->x) + abs(stray->y - node->y);
}

// Not where the walker is itself the thing that must go somewhere.
bool graph_has_errands(Graph *g) {
    const Node *root = node_at(g, ROOT);
    for (int i = 0; i < root->stray_count; i++)
        if (!way_to(root, &g->strays.items[root->first_stray + i])) return false;
    return root->stray_count;
}

// A walker that brings each stray home must first walk out to it, from home for all but the first.
// So this falls with each step toward a stray or with one, where the win check alone is flat.
static double errands(Graph *g, const Node *node) {
    int first = node->stray_count ? INT32_MAX : 0, ways_out = 0;
    for (int i = 0; i < node->stray_count; i++) {
        const Stray *stray = &g->strays.items[node->first_stray + i];
        ways_out += stray->gap + HANDLING;
        first = MIN(first, way_to(node, stray) - stray->gap);
    }
    return gap_of(node->cost) + ways_out + first;
}

// A verdict that plays for longer is taken as nearer.
static double brevity(Graph *g, NodeId id, int action) {
    if (!action) return LONGEST_ANIMATION - node_at(g, id)->trial_frames;
    graph_follow(g, id, action);
    Edge *edge = find_edge(g, id, action);
    return LONGEST_ANIMATION - (edge ? edge->frames : 0);
}

// How far cells must be carried, colour by colour and axis by axis, to make one frame the other.
static int displacement(const int8_t *one, const int8_t *other) {
    int16_t surplus[COLOURS][2][FRAME_SIZE] = {0};
    int total = 0, colours = 0;
    for (int row = 0; row < FRAME_CELLS; row += TILE_SIZE) {
        if (!memcmp(one + row, other + row, TILE_SIZE)) continue;
        for (int cell = row; cell < row + TILE_SIZE; cell++) {
            int x = cell % FRAME_SIZE, y = cell / FRAME_SIZE, a = one[cell] & 15,
                b = other[cell] & 15;
            surplus[a][0][x]++, surplus[a][1][y]++, surplus[b][0][x]--, surplus[b][1][y]--;
            colours |= (a != b) << a | (a != b) << b;
        }
    }
    for (; colours; colours &= colours - 1)
        for (int axis = 0; axis < 2; axis++) {
            const int16_t *line = surplus[__builtin_ctz(colours)][axis];
            for (int i = 0, carried = 0; i < FRAME_SIZE; i++)
                total += abs(carried += line[i]) + abs(line[i]);
        }
    return total;
}

int graph_displacement(Graph *g, NodeId one, NodeId other) {
    int8_t frames[2][FRAME_CELLS];
    graph_frame(g, one, frames[0]), graph_frame(g, other, frames[1]);
    think(g, PICTURE_WORK);
    return displacement(frames[0], frames[1]);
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
    case ERRANDS: return errands(g, node_at(g, id));
    case CHANGES: return sameness(g, id);
    case LATENESS: return lateness(g, id, s);
    default: break;
    }
    if (!AT(s->known, id)) {
        double distance = s->kind == PICTURE     ? picture(g, id, signal)
                          : s->kind == ANIMATION ? brevity(g, id, s->about)
                                                 : graph_displacement(g, id, s->about);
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
