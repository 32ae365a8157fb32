// Count-based novelty. Among the states at one distance, mostly a low one, it takes the one with
// the rarest values of the variables that have the fewest. So an open door precedes a new place.
// It follows a move that lowers the distance at once.
#include "queue.h"

#include <math.h>

typedef struct {
    Queue queue;
    Buckets open;
    NodeId descent; // A child that is nearer than its parent, or none.
    Ints anywhere;  // How often each fact has been expanded,
    Index here;     // and how often in each partition: at one distance, and in one region.
    Ints met;       // The facts that have been expanded.
    Regions regions;
    int64_t expansions, restart_at;
} Novelty;

static const float ELSEWHERE = 0.1; // What an expansion in another partition counts for.
static const double SORTING_WORK = 0.02;
enum { SHALLOW = 10, MOST_UPDATES = 6, FIRST_RESTART = 500, RESTART_GROWTH = 3 };

static bool is_partitioned(Queue *q) { return q->options.signal || q->options.region_share; }

static uint64_t partition_of(Queue *q, NodeId id) {
    double distance = distance_of(q, id);
    uint64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    if (!q->options.region_share) return bits;
    return mix(bits, region_of(&((Novelty *)q)->regions, q->graph, id, q->options.families));
}

static float surprise(Queue *q, NodeId id) {
    Novelty *self = (Novelty *)q;
    Graph *g = q->graph;
    uint64_t partition = partition_of(q, id);
    float sum = 1e-18, most = sum, depth = node_at(g, id)->depth;
    FOR_EACH_FACT (fact, g, id, q->options.families) {
        int anywhere = AT(self->anywhere, fact), here = anywhere;
        if (anywhere && is_partitioned(q)) here = index_get(&self->here, mix(partition, fact));
        float expected = (1 + here + ELSEWHERE * anywhere) * values_like(g, fact);
        sum += 1 / (expected * expected), most = MAX(most, 1 / expected);
    }
    return q->options.is_direct ? most / (SHALLOW + depth) : sqrtf(sum) * (1 - depth * 1e-5f);
}

static void enqueue(Queue *q, NodeId id) {
    buckets_push(&((Novelty *)q)->open, distance_of(q, id), (Waiting){surprise(q, id), id});
}

static void offer(Queue *q, NodeId id) {
    if (meets(q, id)) enqueue(q, id);
}

static void count_facts(Novelty *self, NodeId id) {
    Queue *q = &self->queue;
    uint64_t partition = partition_of(q, id);
    FOR_EACH_FACT (fact, q->graph, id, q->options.families) {
        if (!AT(self->anywhere, fact)++) PUSH(self->met, fact);
        if (is_partitioned(q)) ++*index_place(&self->here, mix(partition, fact));
    }
}

// Learns the regions anew, and starts again from the first state that any queue found in each.
static void restart(Novelty *self) {
    Queue *q = &self->queue;
    Graph *g = q->graph;
    buckets_close(&self->open), free(self->here.items);
    self->open = (Buckets){0}, self->here = (Index){0}, self->descent = NO_NODE;
    CLEAR(self->anywhere), forget_meetings(q);
    regions_learn(&self->regions, g, q->options.families, q->options.region_share);
    Index met = {0};
    for (NodeId id = g->origin; id < g->nodes.count; id++) {
        uint64_t region = region_of(&self->regions, g, id, q->options.families);
        if (!(*index_place(&met, mix(region, 1)))++) offer(q, id);
    }
    free(met.items);
    think(g, g->nodes.count * SORTING_WORK);
    self->restart_at = FIRST_RESTART + self->expansions * RESTART_GROWTH;
}

static void offer_children(Novelty *self, NodeId id, const Ints *children) {
    Queue *q = &self->queue;
    double nearest = distance_of(q, id);
    self->descent = NO_NODE;
    for (int i = 0; i < children->count; i++) {
        NodeId child = children->items[i];
        if (!meets(q, child)) continue;
        if (distance_of(q, child) < nearest) nearest = distance_of(q, self->descent = child);
        enqueue(q, child);
    }
}

// Lists some of the graph's children. True if another call may find others.
static bool expand(Novelty *self, NodeId id) {
    Queue *q = &self->queue;
    if (q->options.borrows) return try_borrowed(q, &self->met, id), true;
    if (q->options.decides) return find_decisions(q->graph, id, q->options.sample);
    bool has_more = try_sample(q->graph, id, q->options.sample);
    known_children(q->graph, id);
    if (q->options.only_clicks) drop_keys(q->graph, id);
    return has_more;
}

static bool advance(Queue *q) {
    Novelty *self = (Novelty *)q;
    Graph *g = q->graph;
    if (q->options.region_share && self->expansions++ >= self->restart_at) restart(self);
    if (!self->open.count) return false;
    NodeId id = self->descent; // If there is one, it also waits in the queue.
    if (!id)
        id = buckets_pop(&self->open, buckets_choose(&self->open, &g->seed), q, surprise,
                         MOST_UPDATES);
    count_facts(self, id);
    if (expand(self, id) && !self->descent) enqueue(q, id);
    offer_children(self, id, &g->children);
    return true;
}

static void close_novelty(Queue *q) {
    Novelty *self = (Novelty *)q;
    buckets_close(&self->open);
    free(self->anywhere.items), free(self->met.items), free(self->here.items),
        free(self->regions.items);
}

Queue *open_novelty(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Novelty), g, options);
    q->advance = advance, q->offer = offer, q->close = close_novelty;
    offer(q, q->options.origin);
    return q;
}
