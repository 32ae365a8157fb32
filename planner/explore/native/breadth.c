// Breadth-first search, which makes the whole complete, and the retrying of pruned moves.
#include "queue.h"

typedef struct {
    Queue queue;
    Ints open;
    int64_t done, layer_end;
    int32_t depth;
} Breadth;

static void offer(Queue *q, NodeId id) {
    if (meets(q, id)) PUSH(((Breadth *)q)->open, id);
}

static bool advance(Queue *q) {
    Breadth *self = (Breadth *)q;
    if (self->done == self->layer_end) self->layer_end = self->open.count, self->depth++;
    if (self->done == self->open.count || (q->options.longest && self->depth > q->options.longest))
        return false;
    const Ints *children = children_of(q->graph, self->open.items[self->done++], &q->only);
    for (int i = 0; i < children->count; i++) offer(q, children->items[i]);
    return true;
}

static void close_breadth(Queue *q) { free(((Breadth *)q)->open.items); }

// It starts from the origin, and from the graph's news if it listens.
Queue *open_breadth(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Breadth), g, options);
    q->advance = advance, q->offer = offer, q->close = close_breadth;
    offer(q, g->origin);
    return q;
}

enum { TOURNAMENT = 8 };
static const double TOURNAMENT_WORK = 0.2;

typedef struct {
    Queue queue;
    Ints doubted; // How often each fact has held in a state that was gone back to.
} Doubts;

static int least_doubted(Doubts *self, NodeId id) {
    int least = INT32_MAX;
    FOR_EACH_FACT (fact, self->queue.graph, id, self->queue.options.families)
        least = MIN(least, AT(self->doubted, fact));
    return least;
}

// Goes back to one of a few expanded states: the nearest, or else the one with the newest fact.
static bool doubt(Queue *q) {
    Doubts *self = (Doubts *)q;
    Graph *g = q->graph;
    NodeId best = g->origin;
    bool by_distance = q->options.signal && below(&g->seed, 3) == 0;
    double least = 1e300;
    for (int i = 0; i < (by_distance ? TOURNAMENT : TOURNAMENT * TOURNAMENT); i++) {
        NodeId id = node_at(g, ROOT + below(&g->seed, g->nodes.count - ROOT))->parent;
        double rank = !id ? 1e300 : by_distance ? distance_of(q, id) : least_doubted(self, id);
        if (rank < least) best = id, least = rank;
    }
    if (below(&g->seed, TOURNAMENT * TOURNAMENT) == 0) best = g->origin; // It has no facts.
    FOR_EACH_FACT (fact, g, best, q->options.families) AT(self->doubted, fact)++;
    think(g, TOURNAMENT_WORK * (by_distance ? 1 : TOURNAMENT));
    try_pruned(g, best);
    return offers(node_at(g, best)->available, CLICK) || offers(node_at(g, best)->available, UNDO);
}

static void close_doubts(Queue *q) { free(((Doubts *)q)->doubted.items); }

Queue *open_doubts(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Doubts), g, options);
    q->advance = doubt, q->close = close_doubts;
    return q;
}
