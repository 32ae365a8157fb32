// Hill climbing on the win check over every move there is. It finds the clicks that no candidate
// covers, and it rates each outcome, so it also finds progress that the frame does not show.
#include "queue.h"

enum { KEYS = 5, MOVES = KEYS + FRAME_CELLS, MIDDLE = 4 };

typedef struct {
    Queue queue;
    NodeId base;
    int32_t tried; // From the base.
    int32_t next;  // The click to go on with. It does not go back when one helps.
} Climbing;

// The clicks come on ever finer lattices.
static int nth_click(int n) {
    int x = 0, y = 0;
    for (int bit = 0; bit < 6; bit++)
        x = x << 1 | (n >> 2 * bit & 1), y = y << 1 | (n >> (2 * bit + 1) & 1);
    return click_at((y ^ MIDDLE) * FRAME_SIZE + (x ^ MIDDLE));
}

static int next_move(Climbing *self) {
    return self->tried++ < KEYS ? self->tried : nth_click(self->next++);
}

static bool advance(Queue *q) {
    Climbing *self = (Climbing *)q;
    Graph *g = q->graph;
    NodeId nearest = MAX(graph_nearest(g, q->options.signal), g->origin);
    if (nearest != self->base) self->base = nearest, self->tried = self->next = 0;
    uint32_t available = node_at(g, self->base)->available;
    if (self->tried >= (offers(available, CLICK) ? MOVES : KEYS)) return rest(q), true;
    int action = next_move(self);
    if (!offers(available, action) || !graph_reach(g, self->base)) return true;
    g->rates_all = true;
    NodeId child = step_from_here(g, action);
    g->rates_all = false;
    if (child < ROOT || distance_of(q, child) >= distance_of(q, self->base)) return true;
    set_edge(g, self->base, action, child), graph_share(g, child);
    self->base = child, self->tried = 0;
    return true;
}

Queue *open_climbing(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Climbing), g, options);
    q->advance = advance;
    return q;
}
