// A queue decides which state to expand next. All queues of a level share one graph, so what one
// has expanded costs the others next to nothing.
#pragma once

#include "backtracking.h"

#include <math.h>

typedef struct Queue Queue;

typedef struct {
    int32_t signal, families;
    int32_t listens;   // Whether it takes up the graph's news.
    int32_t width;     // Of a beam's first pass.
    int32_t longest;   // If it is not 0, a beam or a breadth-first search stops at this depth.
    int32_t sample;    // If it is not 0, a state is expanded so many moves at a time.
    int32_t forgets;   // Whether a beam judges rarity within one layer alone.
    int32_t is_quick;  // Whether sweeps are of the quick kind.
    int32_t decides;   // Whether a move is a whole walk and the decision that ends it.
    int32_t borrows;   // Whether a move is some actions that did something new in another state.
    int32_t is_direct; // Whether novelty goes by the rarest fact alone, and the shortest way to it.
    int32_t only_clicks; // Whether novelty follows no key.
    float haste; // What each action so far adds to the distance, in hundredths of the start's.
    float region_share; // If it is not 0, novelty goes by regions that so many of the moves leave.
    NodeId origin;      // Where a beam, novelty or sweeps begin, if not at the graph's.
    int32_t action_count; // If it is not 0, the only actions to take, or more to borrow.
    const int32_t *actions;
} Options;

struct Queue {
    bool (*advance)(Queue *); // Expands about one state. False when there is nothing left.
    void (*offer)(Queue *, NodeId);
    void (*close)(Queue *);
    Graph *graph;
    Options options;
    Ints only;
    int64_t heard;
    bool is_resting, needs_frames;
    Index boards; // Those that it has met, if it goes by decisions.
    VECTOR(uint8_t) seen;
};

// States by their distance, and within one distance by a worth that may fall while they wait.
typedef struct {
    float worth;
    NodeId node;
} Waiting;

typedef struct {
    double distance;
    VECTOR(Waiting) heap;
} Bucket;

typedef VECTOR(Bucket) Buckets;
typedef float (*Worth)(Queue *, NodeId);

INLINE double distance_of(Queue *q, NodeId id) {
    double distance = graph_measure(q->graph, id, q->options.signal);
    if (!q->options.haste) return distance;
    double first = graph_measure(q->graph, ROOT, q->options.signal);
    return round(100 * distance / MAX(first, 1) + q->options.haste * node_at(q->graph, id)->depth);
}

// Ends the turn, for a queue that has nothing to do until others have found something.
INLINE void rest(Queue *q) { q->is_resting = true; }

// queue.c
Queue *new_queue(size_t size, Graph *g, const Options *options);
bool meets(Queue *q, NodeId id);
void forget_meetings(Queue *q);
const Ints *successors(Queue *q, NodeId id);
EXPORT bool queue_run(Queue *q, double work);
EXPORT void queue_offer(Queue *q, NodeId id);
EXPORT void queue_close(Queue *q);

// borrowing.c
void try_borrowed(Queue *q, const Ints *facts, NodeId id);

// regions.c
typedef VECTOR(uint8_t) Regions; // By variable, whether it changes too often to count.
void regions_learn(Regions *regions, Graph *g, int families, double share);
uint64_t region_of(Regions *regions, Graph *g, NodeId id, int families);

// buckets.c
void buckets_push(Buckets *buckets, double distance, Waiting waiting);
int buckets_choose(Buckets *buckets, uint64_t *seed);
NodeId buckets_pop(Buckets *buckets, int index, Queue *q, Worth worth, int most_updates);
void buckets_close(Buckets *buckets);

EXPORT Queue *open_beam(Graph *g, const Options *options);
EXPORT Queue *open_novelty(Graph *g, const Options *options);
EXPORT Queue *open_sweeps(Graph *g, const Options *options);
EXPORT Queue *open_splicing(Graph *g, const Options *options);
EXPORT Queue *open_breadth(Graph *g, const Options *options);
EXPORT Queue *open_doubts(Graph *g, const Options *options);
EXPORT Queue *open_climbing(Graph *g, const Options *options);
EXPORT Queue *open_blind(Graph *g, const Options *options);
EXPORT Queue *open_roam(Graph *g, const Options *options);
