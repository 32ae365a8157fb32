// What all queues have in common.
#include "queue.h"

static const double TURN_WORK = 0.05;

// `size` is that of the whole structure, which begins with the queue.
Queue *new_queue(size_t size, Graph *g, const Options *options) {
    Queue *q = calloc(1, size);
    if (!q) abort();
    q->graph = g, q->options = *options;
    for (int i = 0; i < options->action_count; i++) PUSH(q->only, options->actions[i]);
    return q;
}

// Until it has done so much work, or found a better route. False when it has nothing left.
bool queue_run(Queue *q, double work) {
    Graph *g = q->graph;
    double until = g->budget->work + work;
    g->has_improved = q->is_resting = false;
    while (g->budget->work < until && !is_stopped(g) && !g->has_improved && !q->is_resting) {
        while (q->options.listens && q->offer && q->heard < g->news.count)
            q->offer(q, g->news.items[q->heard++]);
        if (!q->advance(q)) return false;
        think(g, TURN_WORK);
    }
    return true;
}

void queue_offer(Queue *q, NodeId id) { q->offer(q, id); }

void queue_close(Queue *q) {
    if (q->close) q->close(q);
    free(q->only.items), free(q->seen.items), free(q);
}
