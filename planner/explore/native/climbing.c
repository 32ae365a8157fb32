// Hill climbing on the win check over every move there is. It finds the clicks that no candidate
// covers, and it rates each outcome, so it also finds progress that the frame does not show. Once
// it has tried all cells it keeps to the clicks that differed, and where none helps it steps
// sideways.
#include "queue.h"

enum { KEYS = 5, MIDDLE = 4, SIDESTEPS = 40 };

typedef struct {
    Queue queue;
    NodeId base, nearest, aside; // `aside` is the best child that is no nearer than the base.
    int32_t tried;               // From the base.
    int32_t next;                // The click to go on with. It does not go back when one helps.
    int32_t sweep, unswept;      // The clicks of a sweep over the frame, and how many are left.
    int32_t sidesteps, ties;
    Ints clicks;
} Climbing;

// The clicks come on ever finer lattices.
static int nth_click(int n) {
    int x = 0, y = 0;
    for (int bit = 0; bit < 6; bit++)
        x = x << 1 | (n >> 2 * bit & 1), y = y << 1 | (n >> (2 * bit + 1) & 1);
    return click_at((y ^ MIDDLE) * FRAME_SIZE + (x ^ MIDDLE));
}

// Or RESET, if all have been tried from the base.
static int next_move(Climbing *self) {
    if (self->tried++ < KEYS) return self->tried;
    if (!offers(node_at(self->queue.graph, self->base)->available, CLICK)) return RESET;
    if (self->unswept) return nth_click(self->sweep - self->unswept--);
    if (self->next < 0) self->next = 0, self->tried = KEYS + 1;
    if (self->tried > KEYS + self->clicks.count) return RESET;
    return self->clicks.items[self->next++ % self->clicks.count];
}

static void move_to(Climbing *self, NodeId id) {
    self->base = id, self->aside = NO_NODE, self->tried = 0;
    meets(&self->queue, id);
}

static void begin_sweep(Climbing *self, int grain) {
    for (self->sweep = FRAME_CELLS; grain > 1; grain /= 2) self->sweep /= 4;
    self->unswept = self->sweep, self->next = -1, self->clicks.count = self->sidesteps = 0;
}

static void consider(Climbing *self, NodeId child) {
    Queue *q = &self->queue;
    if (AT(q->seen, child)) return;
    double rise = self->aside ? distance_of(q, child) - distance_of(q, self->aside) : -1;
    self->ties = rise < 0 ? 1 : self->ties + !rise;
    if (rise <= 0 && !below(&q->graph->seed, self->ties)) self->aside = child;
}

static void try_move(Climbing *self, int action) {
    Queue *q = &self->queue;
    Graph *g = q->graph;
    if (!offers(node_at(g, self->base)->available, action) || !graph_reach(g, self->base)) return;
    g->rates_all = true;
    NodeId child = step_from_here(g, action);
    g->rates_all = false;
    if (child < ROOT || child == self->base) return;
    if (self->next < 0 && (action & 7) == CLICK && node_at(g, child)->sibling_of != self->base)
        PUSH(self->clicks, action), note_stray_click(g, action);
    node_at(g, child)->sibling_of = self->base;
    if (distance_of(q, child) >= distance_of(q, self->base) || AT(q->seen, child))
        return consider(self, child);
    set_edge(g, self->base, action, child), graph_share(g, child);
    move_to(self, child);
}

static bool advance(Queue *q) {
    Climbing *self = (Climbing *)q;
    NodeId nearest = MAX(graph_nearest(q->graph, q->options.signal), q->graph->origin);
    if (nearest != self->nearest && nearest != self->base) move_to(self, nearest);
    if (nearest != self->nearest) self->nearest = nearest, self->sidesteps = 0;
    int action = next_move(self);
    if (action != RESET) return try_move(self, action), true;
    if (!self->clicks.count) return rest(q), true;
    if (self->aside && self->sidesteps++ < SIDESTEPS) return move_to(self, self->aside), true;
    begin_sweep(self, 1), move_to(self, nearest);
    return rest(q), true;
}

static void close_climbing(Queue *q) { free(((Climbing *)q)->clicks.items); }

Queue *open_climbing(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Climbing), g, options);
    q->advance = advance, q->close = close_climbing, q->needs_frames = false;
    begin_sweep((Climbing *)q, g->grain);
    return q;
}
