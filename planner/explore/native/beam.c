// A widening beam. It goes by depth, which respects step budgets. Half of a layer is nearest to
// the goal and half has the rarest facts, and the width doubles after each failure.
#include "queue.h"

#include <math.h>

typedef struct {
    NodeId node;
    float distance, rarity;
} Candidate;

typedef struct {
    Queue queue;
    Ints layer;
    VECTOR(Candidate) next;
    Ints kept, counts; // How often each fact has held in earlier layers, and in the next.
    int32_t width, done, depth, stalled;
    double best;
    bool has_pruned;
} Beam;

enum { WIDEST_BEAM = 1 << 24 };
enum { PATIENCE = 60 }; // The layers without a lower distance after which a pass is given up.

static int by_distance(const void *a, const void *b) {
    const Candidate *x = a, *y = b;
    return x->distance != y->distance ? (x->distance > y->distance) * 2 - 1
           : x->rarity < y->rarity    ? -1
                                      : x->rarity > y->rarity;
}

static int by_rarity(const void *a, const void *b) {
    const Candidate *x = a, *y = b;
    return x->rarity != y->rarity ? (x->rarity > y->rarity) * 2 - 1 : x->node - y->node;
}

static void begin_pass(Beam *self) {
    self->layer.count = self->done = self->depth = self->stalled = 0;
    self->best = INFINITY, self->has_pruned = false;
    forget_meetings(&self->queue), CLEAR(self->kept);
    PUSH(self->layer, self->queue.options.origin);
    meets(&self->queue, self->queue.options.origin);
}

// The candidates come nearest first, so a fact's first holder is its best.
static void rate_rarity(Beam *self) {
    Graph *g = self->queue.graph;
    Candidate *first = self->next.items, *end = first + self->next.count;
    for (Candidate *c = first; c < end; c++) {
        float rarest = 1e18;
        FOR_EACH_FACT (fact, g, c->node, self->queue.options.families) {
            int before = self->queue.options.forgets ? 0 : AT(self->kept, fact);
            float expected = (float)(++AT(self->counts, fact) + before) * values_like(g, fact);
            rarest = MIN(rarest, expected);
        }
        c->rarity = rarest + (float)(c - first) / self->next.count;
    }
    for (Candidate *c = first; c < end; c++)
        FOR_EACH_FACT (fact, g, c->node, self->queue.options.families) self->counts.items[fact] = 0;
}

static void prune(Beam *self) {
    qsort(self->next.items, self->next.count, sizeof(Candidate), by_distance);
    if (self->queue.options.families) {
        rate_rarity(self);
        int nearest = self->queue.options.signal ? self->width / 2 : 0;
        qsort(self->next.items + nearest, self->next.count - nearest, sizeof(Candidate), by_rarity);
    }
    self->next.count = self->width, self->has_pruned = true;
}

static void descend(Beam *self) {
    if (self->next.count > self->width) prune(self);
    self->layer.count = self->done = 0, self->depth++, self->stalled++;
    for (int i = 0; i < self->next.count; i++) {
        Candidate c = self->next.items[i];
        PUSH(self->layer, c.node);
        FOR_EACH_FACT (fact, self->queue.graph, c.node, self->queue.options.families)
            AT(self->kept, fact)++;
        if (c.distance < self->best) self->best = c.distance, self->stalled = 0;
    }
    self->next.count = 0;
}

static bool advance(Queue *q) {
    Beam *self = (Beam *)q;
    if (q->options.longest && (!self->layer.count || self->depth >= q->options.longest))
        return false;
    bool is_exact = !self->has_pruned && !(q->options.decides && q->options.sample);
    if (!self->layer.count && is_exact) return false;
    if (!q->options.longest &&
        (!self->layer.count || (self->stalled > PATIENCE && self->has_pruned)))
        self->width = MIN(2 * self->width, WIDEST_BEAM), begin_pass(self);
    NodeId id = self->layer.items[self->done++];
    const Ints *children = successors(q, id);
    for (int i = 0; i < children->count; i++) {
        NodeId child = children->items[i];
        if (!meets(q, child)) continue;
        // Decisions differ in the actions that they take, and of equals the quicker goes first.
        float order =
            uniform(&q->graph->seed) + q->options.decides * node_at(q->graph, child)->depth;
        Candidate candidate = {child, distance_of(q, child), order};
        PUSH(self->next, candidate);
    }
    if (self->done == self->layer.count) descend(self);
    return true;
}

static void close_beam(Queue *q) {
    Beam *self = (Beam *)q;
    free(self->layer.items), free(self->next.items), free(self->kept.items),
        free(self->counts.items);
}

// With `longest` it makes one pass.
Queue *open_beam(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Beam), g, options);
    q->advance = advance, q->close = close_beam;
    ((Beam *)q)->width = options->width;
    begin_pass((Beam *)q);
    return q;
}
