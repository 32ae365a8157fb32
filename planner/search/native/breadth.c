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

// Goes back to the nearest of a few states that were expanded.
static bool doubt(Queue *q) {
    Graph *g = q->graph;
    NodeId best = g->origin;
    for (int i = 0, size = 1 + below(&g->seed, TOURNAMENT); i < size; i++) {
        NodeId id = node_at(g, ROOT + below(&g->seed, g->nodes.count - ROOT))->parent;
        if (id && (!i || distance_of(q, id) < distance_of(q, best))) best = id;
    }
    try_pruned(g, best);
    return offers(node_at(g, best)->available, CLICK) || offers(node_at(g, best)->available, UNDO);
}

Queue *open_doubts(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Queue), g, options);
    q->advance = doubt;
    return q;
}
