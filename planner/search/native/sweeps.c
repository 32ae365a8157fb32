// Best first over sweeps. A sweep is IW(1) from one state with a fresh table, so it visits each
// pose of each part once, and independent parts cost their sum. Novelty picks the next base.
#include "queue.h"

#include <math.h>

typedef struct {
    Queue queue;
    Buckets bases;
    Ints used;     // How often each fact has held in a base.
    Ints swept_in; // The last sweep that met each fact.
    Ints open;
    int32_t sweep, next;
} Sweeps;

enum { LARGEST_SWEEP = 4000, MOST_UPDATES = 200 };
static const double GREED = 0.4; // The share of sweeps that start from the lowest distance.

static float worth(Queue *q, NodeId id) {
    float sum = 1e-18;
    FOR_EACH_FACT(fact, q->graph, id, q->options.families) {
        float expected = (1 + AT(((Sweeps *)q)->used, fact)) * (float)values_like(q->graph, fact);
        sum += 1 / (expected * expected);
    }
    return sqrtf(sum) / (10 + node_at(q->graph, id)->depth);
}

static void offer(Queue *q, NodeId id) {
    if (meets(q, id))
        buckets_push(&((Sweeps *)q)->bases, distance_of(q, id), (Waiting){worth(q, id), id});
}

static bool is_novel(Sweeps *self, NodeId id) {
    bool has_new_fact = false;
    FOR_EACH_FACT(fact, self->queue.graph, id, self->queue.options.families) {
        has_new_fact |= AT(self->swept_in, fact) != self->sweep;
        self->swept_in.items[fact] = self->sweep;
    }
    return has_new_fact;
}

static void begin_sweep(Sweeps *self) {
    Queue *q = &self->queue;
    int index =
        uniform(&q->graph->seed) < GREED ? 0 : buckets_choose(&self->bases, &q->graph->seed);
    NodeId base = buckets_pop(&self->bases, index, q, worth, MOST_UPDATES);
    FOR_EACH_FACT(fact, q->graph, base, q->options.families) AT(self->used, fact)++;
    self->sweep++, self->next = self->open.count = 0;
    is_novel(self, base);
    PUSH(self->open, base);
}

static bool advance(Queue *q) {
    Sweeps *self = (Sweeps *)q;
    if (self->next == MIN(self->open.count, LARGEST_SWEEP)) {
        if (!self->bases.count) return false;
        begin_sweep(self);
    }
    const Ints *children = children_of(q->graph, self->open.items[self->next++], &q->only);
    for (int i = 0; i < children->count; i++) {
        if (is_novel(self, children->items[i]) || self->next == 1)
            PUSH(self->open, children->items[i]);
        offer(q, children->items[i]);
    }
    return true;
}

static void close_sweeps(Queue *q) {
    Sweeps *self = (Sweeps *)q;
    buckets_close(&self->bases), free(self->used.items), free(self->swept_in.items),
        free(self->open.items);
}

Queue *open_sweeps(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Sweeps), g, options);
    q->advance = advance, q->offer = offer, q->close = close_sweeps;
    offer(q, g->origin);
    return q;
}
