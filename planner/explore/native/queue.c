// What all queues have in common.
#include "queue.h"

static const double TURN_WORK = 0.05;

// `size` is that of the whole structure, which begins with the queue.
Queue *new_queue(size_t size, Graph *g, const Options *options) {
    Queue *q = calloc(1, size);
    if (!q) abort();
    q->graph = g, q->options = *options;
    if (!options->origin) q->options.origin = g->origin;
    for (int i = 0; i < options->action_count; i++) PUSH(q->only, options->actions[i]);
    SignalKind kind = g->signals.items[options->signal].kind;
    q->needs_frames = options->families & FRAME_FACTS || kind == PICTURE || kind == DISPLACEMENT;
    return q;
}

// True only the first time. By decisions, states are the same whatever is ambient, and where a walk
// goes anywhere, whatever the pose.
bool meets(Queue *q, NodeId id) {
    Graph *g = q->graph;
    bool is_too_deep = g->route.count && node_at(g, id)->depth + 1 >= g->route.count;
    if (AT(q->seen, id) || (is_too_deep && id != q->options.origin && q->options.signal))
        return false;
    q->seen.items[id] = true;
    uint32_t pose = are_walks_free(g) ? 0 : node_at(g, id)->pose;
    if (q->options.decides && (*index_place(&q->boards, mix(node_at(g, id)->board, pose)))++)
        return false;
    if (q->needs_frames && !node_at(g, id)->is_drawn) draw_late(g, id);
    return true;
}

void forget_meetings(Queue *q) { CLEAR(q->seen), CLEAR(q->boards), q->boards.count = 0; }

// Valid until the next call.
const Ints *successors(Queue *q, NodeId id) {
    Graph *g = q->graph;
    if (q->options.decides) return find_decisions(g, id, q->options.sample), &g->children;
    if (q->options.sample) return try_sample(g, id, q->options.sample), known_children(g, id);
    return children_of(g, id, &q->only);
}

// Until it has done so much work, or found a better route. False when it has nothing left.
bool queue_run(Queue *q, double work) {
    Graph *g = q->graph;
    double until = g->budget->work + work;
    g->has_improved = q->is_resting = false;
    int32_t spared_frames = g->spares_frames;
    g->spares_frames = !q->needs_frames;
    bool goes_on = true;
    while (goes_on && g->budget->work < until && !is_stopped(g) && !g->has_improved &&
           !q->is_resting) {
        while (q->options.listens && q->offer && q->heard < g->news.count)
            q->offer(q, g->news.items[q->heard++]);
        goes_on = q->advance(q);
        think(g, TURN_WORK);
    }
    g->spares_frames = spared_frames;
    return goes_on;
}

void queue_offer(Queue *q, NodeId id) { q->offer(q, id); }

void queue_close(Queue *q) {
    if (q->close) q->close(q);
    free(q->only.items), free(q->seen.items), free(q->boards.items), free(q);
}
