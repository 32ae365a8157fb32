// Count-based novelty. Among the states at one distance, mostly a low one, it takes the one with
// the rarest values of the variables that have the fewest. So an open door precedes a new place.
#include "queue.h"

#include <math.h>

typedef struct {
    Queue queue;
    Buckets open;
    Ints anywhere; // How often each fact has been expanded,
    Index here;    // and how often at each distance.
} Novelty;

static const float ELSEWHERE = 0.1; // What an expansion at another distance counts for.
enum { MOST_UPDATES = 6 };

static uint64_t bits_of(double distance) {
    uint64_t bits;
    return memcpy(&bits, &distance, sizeof bits), bits;
}

static float surprise(Queue *q, NodeId id) {
    Novelty *self = (Novelty *)q;
    Graph *g = q->graph;
    uint64_t distance = bits_of(distance_of(q, id));
    float sum = 1e-18;
    FOR_EACH_FACT(fact, g, id, q->options.families) {
        int anywhere = AT(self->anywhere, fact);
        int here =
            q->options.signal && anywhere ? index_get(&self->here, mix(distance, fact)) : anywhere;
        float expected = (1 + here + ELSEWHERE * anywhere) * values_like(g, fact);
        sum += 1 / (expected * expected);
    }
    return sqrtf(sum) * (1 - node_at(g, id)->depth * 1e-5f);
}

static void offer(Queue *q, NodeId id) {
    if (meets(q, id))
        buckets_push(&((Novelty *)q)->open, distance_of(q, id), (Waiting){surprise(q, id), id});
}

static bool advance(Queue *q) {
    Novelty *self = (Novelty *)q;
    Graph *g = q->graph;
    if (!self->open.count) return false;
    NodeId id =
        buckets_pop(&self->open, buckets_choose(&self->open, &g->seed), q, surprise, MOST_UPDATES);
    uint64_t distance = bits_of(distance_of(q, id));
    FOR_EACH_FACT(fact, g, id, q->options.families) {
        AT(self->anywhere, fact)++;
        if (q->options.signal) ++*index_place(&self->here, mix(distance, fact));
    }
    const Ints *children = children_of(g, id, &q->only);
    for (int i = 0; i < children->count; i++) offer(q, children->items[i]);
    return true;
}

static void close_novelty(Queue *q) {
    Novelty *self = (Novelty *)q;
    buckets_close(&self->open), free(self->anywhere.items), free(self->here.items);
}

Queue *open_novelty(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Novelty), g, options);
    q->advance = advance, q->offer = offer, q->close = close_novelty;
    offer(q, g->origin);
    return q;
}
