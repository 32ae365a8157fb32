// Best first over sweeps. A sweep is IW(1) from one state with a fresh table, so it visits each
// pose of each part once, and independent parts cost their sum. Novelty picks the next base.
//
// A *quick* sweep takes one step for each state, by trying moves in one order only. It has two
// parts. One takes a few actions that are no arrows, such as selecting or turning a piece, then
// goes along one axis, and then along the other. The other tries each subset of some clicks that
// lie together, as on a panel of switches.
#include "queue.h"

#include <math.h>

typedef struct {
    NodeId node;
    bool is_turn; // Whether it lies on the first axis.
    int16_t depth;
    int16_t first_click; // From 1, of those of the panel that may follow. Or 0, off the panel.
} Stop;

typedef struct {
    Queue queue;
    Buckets bases;
    Ints used;     // How often each fact has held in a base.
    Ints swept_in; // The last sweep that met each fact.
    VECTOR(Stop) open;
    Ints panel;
    int32_t sweep, next;
} Sweeps;

enum { LARGEST_SWEEP = 4000, MOST_UPDATES = 200, LONGEST_PREFIX = 5 };
enum { LEAST_CLICKS = 4, MOST_CLICKS = 9, ACTION_BITS = 15 };
enum { LEAST_PASSED = 16 }; // A verdict in which no sprite can take more places steers nothing.
enum { UP = 1, DOWN, LEFT, RIGHT };
static const double GREED = 0.4; // The share of sweeps that start from the lowest distance.

static float worth(Queue *q, NodeId id) {
    float sum = 1e-18;
    FOR_EACH_FACT (fact, q->graph, id, q->options.families) {
        float expected = (1 + AT(((Sweeps *)q)->used, fact)) * (float)values_like(q->graph, fact);
        sum += 1 / (expected * expected);
    }
    return sqrtf(sum) / (10 + node_at(q->graph, id)->depth);
}

static bool has_new_verdict(Queue *q, NodeId id) {
    FOR_EACH_FACT (fact, q->graph, id, q->options.families & PASSING_FACTS)
        if (q->graph->facts.items[fact].finder == id) return true;
    return false;
}

// A verdict that plays out in a new way may leave something behind, such as a checkpoint.
static void offer(Queue *q, NodeId id) {
    if (id < ROOT || !meets(q, id)) return;
    buckets_push(&((Sweeps *)q)->bases, distance_of(q, id), (Waiting){worth(q, id), id});
    if (has_new_verdict(q, id)) offer(q, graph_follow(q->graph, id, q->graph->submit));
}

static bool is_novel(Sweeps *self, NodeId id) {
    bool has_new_fact = false;
    FOR_EACH_FACT (fact, self->queue.graph, id, self->queue.options.families) {
        has_new_fact |= AT(self->swept_in, fact) != self->sweep;
        self->swept_in.items[fact] = self->sweep;
    }
    return has_new_fact;
}

static int by_value(const void *a, const void *b) { return *(int32_t *)a - *(int32_t *)b; }

// Where the distances of the sorted clicks leap most, as from one line of switches to the next.
static int natural_size(const Ints *panel) {
    int size = panel->count, widest = -1;
    for (int i = LEAST_CLICKS; i <= MOST_CLICKS && panel->count > MOST_CLICKS; i++) {
        int leap = (panel->items[i] >> ACTION_BITS) - (panel->items[i - 1] >> ACTION_BITS);
        if (leap > widest) widest = leap, size = i;
    }
    return size;
}

// The useful clicks that lie nearest to one of them: around it, in its row or in its column.
static void choose_panel(Sweeps *self, NodeId base) {
    enum { AROUND, IN_COLUMN, IN_ROW, SHAPES, STRETCH = 8 };
    Graph *g = self->queue.graph;
    Ints *panel = &self->panel;
    graph_expand(g, base);
    panel->count = 0;
    FOR_EACH_EDGE (edge, g, base) {
        if ((edge->action & 7) == CLICK && edge->target >= ROOT && edge->target != base)
            PUSH(*panel, edge->action);
    }
    if (!panel->count) return;
    int middle = panel->items[below(&g->seed, panel->count)], shape = below(&g->seed, SHAPES);
    for (int32_t *click = panel->items; click < panel->items + panel->count; click++) {
        int across =
            abs((*click >> 3 & 63) - (middle >> 3 & 63)) * (shape == IN_COLUMN ? STRETCH : 1);
        int down = abs((*click >> 9) - (middle >> 9)) * (shape == IN_ROW ? STRETCH : 1);
        *click |= MAX(across, down) << ACTION_BITS;
    }
    qsort(panel->items, panel->count, sizeof *panel->items, by_value);
    panel->count = natural_size(panel);
    for (int i = 0; i < panel->count; i++) panel->items[i] &= (1 << ACTION_BITS) - 1;
}

static void begin_sweep(Sweeps *self) {
    Queue *q = &self->queue;
    int index =
        uniform(&q->graph->seed) < GREED ? 0 : buckets_choose(&self->bases, &q->graph->seed);
    NodeId base = buckets_pop(&self->bases, index, q, worth, MOST_UPDATES);
    FOR_EACH_FACT (fact, q->graph, base, q->options.families) AT(self->used, fact)++;
    self->sweep++, self->next = self->open.count = 0;
    is_novel(self, base);
    PUSH(self->open, (Stop){.node = base});
    if (!q->options.is_quick) return;
    choose_panel(self, base);
    PUSH(self->open, (Stop){.node = base, .first_click = 1});
}

static void arrive(Sweeps *self, Stop stop) {
    if (stop.node < ROOT) return;
    if (is_novel(self, stop.node) || (stop.depth == 1 && stop.node != self->open.items[0].node))
        PUSH(self->open, stop);
    offer(&self->queue, stop.node);
}

static bool is_arrow(int action) { return action >= UP && action <= RIGHT; }
static int axis_of(int arrow) { return arrow >= LEFT; }

static void go_everywhere(Sweeps *self, Stop from) {
    Queue *q = &self->queue;
    const Ints *children = children_of(q->graph, from.node, &q->only);
    for (int i = 0; i < children->count; i++)
        arrive(self, (Stop){.node = children->items[i], .depth = from.depth + 1});
}

// To the end at once, since the game then never has to be brought back.
static void go_along(Sweeps *self, NodeId id, int arrow, bool may_turn) {
    Graph *g = self->queue.graph;
    while (offers(node_at(g, id)->available, arrow) && !g->has_improved) {
        NodeId child = graph_follow(g, id, arrow);
        if (child < ROOT || child == id) return;
        if (!g->refills) relax(g, id, arrow, child);
        offer(&self->queue, id = child);
        if (!is_novel(self, id)) return;
        if (may_turn) PUSH(self->open, (Stop){.node = id, .is_turn = true});
    }
}

// The sweeps take turns with the axis that comes first.
static void go_straight(Sweeps *self, Stop from) {
    Graph *g = self->queue.graph;
    uint32_t available = node_at(g, from.node)->available;
    bool has_arrows = offers(available, UP) || offers(available, LEFT);
    if (!from.is_turn && from.depth < (has_arrows ? LONGEST_PREFIX : 1)) {
        graph_expand(g, from.node);
        // By index, since measuring a state may add edges.
        for (int i = node_at(g, from.node)->first_edge; i; i = g->edges.items[i].next)
            if (!is_arrow(g->edges.items[i].action))
                arrive(self, (Stop){.node = g->edges.items[i].target, .depth = from.depth + 1});
    }
    for (int arrow = UP; arrow <= RIGHT; arrow++) {
        bool is_first = axis_of(arrow) == self->sweep % 2;
        if (!is_first || !from.is_turn) go_along(self, from.node, arrow, is_first);
    }
}

// A click that takes the last one's place, as when each selects a piece, ends the subset.
static void click_on(Sweeps *self, Stop from) {
    Graph *g = self->queue.graph;
    for (int i = from.first_click - 1; i < self->panel.count; i++) {
        NodeId child = graph_follow(g, from.node, self->panel.items[i]);
        if (child < ROOT || child == from.node) continue;
        offer(&self->queue, child);
        Edge *direct =
            from.depth ? find_edge(g, self->open.items[0].node, self->panel.items[i]) : NULL;
        if (!direct || direct->target != child)
            PUSH(self->open, (Stop){.node = child, .depth = from.depth + 1, .first_click = i + 2});
    }
}

static bool advance(Queue *q) {
    Sweeps *self = (Sweeps *)q;
    if (q->options.families == PASSING_FACTS && q->graph->most_passed < LEAST_PASSED)
        return rest(q), true;
    if (self->next == MIN(self->open.count, LARGEST_SWEEP)) {
        if (!self->bases.count) return false;
        begin_sweep(self);
    }
    Stop from = self->open.items[self->next++];
    (from.first_click ? click_on : q->options.is_quick ? go_straight : go_everywhere)(self, from);
    return true;
}

static void close_sweeps(Queue *q) {
    Sweeps *self = (Sweeps *)q;
    buckets_close(&self->bases), free(self->used.items), free(self->swept_in.items),
        free(self->open.items), free(self->panel.items);
}

Queue *open_sweeps(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Sweeps), g, options);
    q->advance = advance, q->offer = offer, q->close = close_sweeps;
    offer(q, q->options.origin);
    return q;
}
