// Count-based novelty. Among the states at one distance, mostly a low one, it takes the one with
// the rarest values of the variables that have the fewest. So an open door precedes a new place.
#include "queue.h"

#include <math.h>

typedef struct {
    Queue queue;
    Buckets open;
    Ints anywhere; // How often each fact has been expanded,
    Index here;    // and how often at each distance, in each region.
    Regions regions;
    int64_t expansions, restart_at;
    NodeId next;
} Novelty;

static const float ELSEWHERE = 0.1; // What an expansion at another distance counts for.
enum { MOST_UPDATES = 6 };

static uint64_t bits_of(double distance) {
    uint64_t bits;
    return memcpy(&bits, &distance, sizeof bits), bits;
}

static uint64_t partition_of(Queue *q, NodeId id) {
    uint64_t distance = bits_of(distance_of(q, id));
    if (!q->options.region_share) return distance;
    return mix(distance, region_of(&((Novelty *)q)->regions, q->graph, id, q->options.families));
}

static float surprise(Queue *q, NodeId id) {
    Novelty *self = (Novelty *)q;
    Graph *g = q->graph;
    uint64_t distance = partition_of(q, id);
    bool is_split = q->options.signal || q->options.region_share;
    float sum = 1e-18;
    FOR_EACH_FACT(fact, g, id, q->options.families) {
        int anywhere = AT(self->anywhere, fact);
        int here =
            is_split && anywhere ? index_get(&self->here, mix(distance, fact)) : anywhere;
        float expected = (1 + here + (q->options.flags & 2 ? 0.003f : ELSEWHERE) * anywhere) * values_like(g, fact);
        sum += 1 / (expected * expected);
    }
    if (q->options.flags & 4) return sqrtf(sum) / ((5.f + node_at(g, id)->depth) * (5.f + node_at(g, id)->depth));
    return sqrtf(sum) * (1 - node_at(g, id)->depth * 1e-5f);
}

static void offer(Queue *q, NodeId id) {
    if (meets(q, id))
        buckets_push(&((Novelty *)q)->open, distance_of(q, id), (Waiting){surprise(q, id) * (q->options.flags & 8 ? 1 + 0.2 * uniform(&q->graph->seed) : 1), id});
}

static void restart(Novelty *self) {
    Queue *q = &self->queue;
    Graph *g = q->graph;
    buckets_close(&self->open), free(self->here.items);
    self->open = (Buckets){0}, self->here = (Index){0};
    CLEAR(self->anywhere), CLEAR(q->seen);
    self->next = NO_NODE;
    if (!q->options.region_share) {
        self->restart_at = self->expansions * 1.3 + 1500;
        return offer(q, g->origin);
    }
    regions_learn(&self->regions, g, q->options.families, q->options.region_share);
    Index met = {0};
    for (NodeId id = g->origin; id < g->nodes.count; id++)
        if (!(*index_place(&met, mix(partition_of(q, id), 1)))++) offer(q, id);
    free(met.items);
    think(g, g->nodes.count * 0.02);
    self->restart_at = 500 + self->expansions * 3;
}

static bool advance(Queue *q) {
    Novelty *self = (Novelty *)q;
    Graph *g = q->graph;
    if ((q->options.region_share || q->options.flags & 8) && self->expansions++ >= self->restart_at) restart(self);
    if (!self->open.count) return false;
    NodeId id = self->next ? self->next :
        buckets_pop(&self->open, buckets_choose(&self->open, &g->seed), q, surprise, MOST_UPDATES);
    uint64_t distance = partition_of(q, id);
    FOR_EACH_FACT(fact, g, id, q->options.families) {
        AT(self->anywhere, fact)++;
        if (q->options.signal || q->options.region_share) ++*index_place(&self->here, mix(distance, fact));
    }
    if (q->options.sample && try_sample(g, id, q->options.sample) && !self->next)
        buckets_push(&self->open, distance_of(q, id), (Waiting){surprise(q, id), id});
    const Ints *children = q->options.sample ? known_children(g, id) : children_of(g, id, &q->only);
    self->next = NO_NODE;
    double best = distance_of(q, id);
    for (int i = 0; i < children->count; i++) {
        NodeId child = children->items[i];
        if (q->options.flags & 1 && !AT(q->seen, child) && distance_of(q, child) < best)
            best = distance_of(q, self->next = child);
        offer(q, child);
    }
    return true;
}

static void close_novelty(Queue *q) {
    Novelty *self = (Novelty *)q;
    buckets_close(&self->open), free(self->anywhere.items), free(self->here.items);
    free(self->regions.items);
}

Queue *open_novelty(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Novelty), g, options);
    q->advance = advance, q->offer = offer, q->close = close_novelty;
    offer(q, g->origin);
    return q;
}
