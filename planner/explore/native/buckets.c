// An open list with a binary heap for each distance.
#include "queue.h"

#include <math.h>

// A state whose worth has fallen below this share of what it was goes back into the heap.
static const float STALE = 0.75;

static void push(Bucket *bucket, Waiting waiting) {
    int64_t i = PUSH(bucket->heap, waiting);
    Waiting *heap = bucket->heap.items;
    for (; i && heap[(i - 1) / 2].worth < waiting.worth; i = (i - 1) / 2)
        heap[i] = heap[(i - 1) / 2];
    heap[i] = waiting;
}

static void replace_top(Bucket *bucket, Waiting waiting) {
    Waiting *heap = bucket->heap.items;
    int64_t i = 0;
    for (int64_t child; (child = 2 * i + 1) < bucket->heap.count;
         heap[i] = heap[child], i = child) {
        child += child + 1 < bucket->heap.count && heap[child + 1].worth > heap[child].worth;
        if (heap[child].worth <= waiting.worth) break;
    }
    heap[i] = waiting;
}

void buckets_push(Buckets *buckets, double distance, Waiting waiting) {
    int64_t low = 0, high = buckets->count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        buckets->items[middle].distance < distance ? (low = middle + 1) : (high = middle);
    }
    if (low == buckets->count || buckets->items[low].distance != distance) {
        int64_t after = PUSH(*buckets, (Bucket){0}) - low;
        memmove(buckets->items + low + 1, buckets->items + low, after * sizeof(Bucket));
        buckets->items[low] = (Bucket){.distance = distance};
    }
    push(&buckets->items[low], waiting);
}

// Mostly a low distance: each doubling of the rank gets an equal share.
int buckets_choose(Buckets *buckets, uint64_t *seed) {
    int rank = pow(buckets->count + 1, uniform(seed)) - 1;
    return MIN(rank, buckets->count - 1);
}

NodeId buckets_pop(Buckets *buckets, int index, Queue *q, Worth worth, int most_updates) {
    Bucket *bucket = &buckets->items[index];
    for (int i = 0; i < most_updates; i++) {
        Waiting top = bucket->heap.items[0], now = {worth(q, top.node), top.node};
        if (now.worth >= STALE * top.worth) break;
        replace_top(bucket, now);
    }
    NodeId best = bucket->heap.items[0].node;
    replace_top(bucket, bucket->heap.items[--bucket->heap.count]);
    if (!bucket->heap.count) {
        free(bucket->heap.items);
        memmove(bucket, bucket + 1, (--buckets->count - index) * sizeof(Bucket));
    }
    return best;
}

void buckets_close(Buckets *buckets) {
    for (int64_t i = 0; i < buckets->count; i++) free(buckets->items[i].heap.items);
    free(buckets->items);
}
