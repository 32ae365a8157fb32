// Hill climbing on the win check over every move there is. It finds the clicks that no candidate
// covers, and it rates each outcome, so it also finds progress that the frame does not show. Where
// no move comes nearer it steps sideways, to a state in which other parts of the check are unmet.
#include "queue.h"

enum { KEYS = 5, NEIGHBOURS = 4, MIDDLE = 4, MOST_SIDESTEPS = 100 };

typedef struct {
    Queue queue;
    NodeId base;
    int32_t tried; // From the base.
    int32_t next;  // The click to go on with. It does not go back when one helps.
    int32_t last;  // The click that led to the base, or 0.
    int32_t grain, sidesteps;
    Index atoms; // Those that a base has had.
} Climbing;

static int lattice_size(int grain) { return grain > 1 ? lattice_size(grain / 2) / 4 : FRAME_CELLS; }

// The clicks come on ever finer lattices.
static int nth_click(int n) {
    int x = 0, y = 0;
    for (int bit = 0; bit < 6; bit++)
        x = x << 1 | (n >> 2 * bit & 1), y = y << 1 | (n >> (2 * bit + 1) & 1);
    return click_at((y ^ MIDDLE) * FRAME_SIZE + (x ^ MIDDLE));
}

// One cell of the game's grid away from the last click.
static int neighbour(Climbing *self, int n) {
    int stride = self->queue.graph->grain * (n & 1 ? 1 : -1);
    int x = (self->last >> 3 & 63) + (n & 2 ? stride : 0),
        y = (self->last >> 9) + (n & 2 ? 0 : stride);
    return click_at(MIN(MAX(y, 0), FRAME_SIZE - 1) * FRAME_SIZE + MIN(MAX(x, 0), FRAME_SIZE - 1));
}

// Or RESET, if all have been tried from the base.
static int next_move(Climbing *self) {
    int turn = self->tried++ - KEYS, size = lattice_size(self->grain);
    if (turn < 0) return self->tried;
    if (!offers(node_at(self->queue.graph, self->base)->available, CLICK)) return RESET;
    if (turn < 2 * NEIGHBOURS && self->last) return neighbour(self, turn + self->sidesteps);
    return turn < 2 * NEIGHBOURS + size ? nth_click(self->next++ % size) : RESET;
}

static void move_to(Climbing *self, NodeId id) {
    Node *node = node_at(self->queue.graph, id);
    self->base = id, self->tried = 0, self->last = (node->action & 7) == CLICK ? node->action : 0;
    ++*index_place(&self->atoms, mix(node->atoms, node->cost));
}

// The neighbours get a first turn in which only a gain counts.
static bool is_worth_a_sidestep(Climbing *self, NodeId child) {
    Node *node = node_at(self->queue.graph, child);
    return self->tried > KEYS + NEIGHBOURS && self->sidesteps < MOST_SIDESTEPS &&
           !index_get(&self->atoms, mix(node->atoms, node->cost));
}

static void try_move(Climbing *self, int action) {
    Queue *q = &self->queue;
    Graph *g = q->graph;
    if (!offers(node_at(g, self->base)->available, action) || !graph_reach(g, self->base)) return;
    g->rates_all = true;
    NodeId child = step_from_here(g, action);
    g->rates_all = false;
    if (child < ROOT) return;
    double rise = distance_of(q, child) - distance_of(q, self->base);
    if (rise > 0 || (rise == 0 && !is_worth_a_sidestep(self, child))) return;
    set_edge(g, self->base, action, child);
    if (rise < 0) graph_share(g, child), self->grain = g->grain;
    self->sidesteps = rise < 0 ? 0 : self->sidesteps + 1;
    move_to(self, child);
}

// It keeps to its own line for as long as that goes on, since others take needless actions.
static bool advance(Queue *q) {
    Climbing *self = (Climbing *)q;
    Graph *g = q->graph;
    int action = next_move(self);
    if (action != RESET) return try_move(self, action), true;
    NodeId nearest = MAX(graph_nearest(g, q->options.signal), g->origin);
    bool is_stuck = self->base == nearest;
    if (is_stuck && self->grain == 1) return self->tried--, rest(q), true;
    self->grain = is_stuck ? 1 : g->grain, self->sidesteps = 0;
    return move_to(self, nearest), true;
}

static void close_climbing(Queue *q) { free(((Climbing *)q)->atoms.items); }

Queue *open_climbing(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Climbing), g, options);
    q->advance = advance, q->close = close_climbing;
    ((Climbing *)q)->grain = g->grain;
    move_to((Climbing *)q, g->origin);
    return q;
}
