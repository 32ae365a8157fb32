// For levels of several parts that the arrow keys move one at a time. A *tour* searches one part
// alone, breadth first, and keeps the shortest *segment* to each set of goal atoms that it meets.
// Segments of different parts are then played one after another, which costs only their length.
// Each round has longer tours, and keeps more of the spliced states.
#include "queue.h"

enum { ARROWS = 4, MOST_PARTS = 8, FIRST_TOUR = 1500, TOUR_GROWTH = 4, LONGEST_TOUR = 1 << 22 };
enum { FIRST_WIDTH = 3, FIRST_SEGMENTS = 16, MOST_SEGMENTS = 96, SHARED = 4 };
enum { USEFUL_ENDS = 2 };

typedef struct {
    NodeId node;
    int32_t before; // Its place in the tour.
    int32_t key;
} Stop;

// A state that stands for its set of atoms.
typedef struct {
    float distance;
    int32_t length, place;
} End;

typedef VECTOR(End) Ends;

typedef struct {
    NodeId base;
    int32_t entry; // The action that switches to it, or 0 for the first.
    VECTOR(Stop) tour;
    int64_t done;
    Ends ends;
    Index atoms;
} Part;

typedef struct {
    Queue queue;
    Part parts[MOST_PARTS];
    int32_t part_count, touring, splicing, round;
    int64_t tour_limit, spliced;
    Ends layer, next; // Their places are nodes.
    Index atoms;      // Those of `next`, each with its place there from 1.
} Splicing;

// A guessed goal has no atoms of its own, so its distance stands in for them.
static uint64_t atoms_of(Queue *q, NodeId id) {
    bool is_check = q->graph->signals.items[q->options.signal].kind == WIN_GAP;
    return mix(is_check ? node_at(q->graph, id)->atoms : distance_of(q, id) * 64, 1);
}

static int by_promise(const void *a, const void *b) {
    const End *x = a, *y = b;
    if (x->distance != y->distance) return x->distance > y->distance ? 1 : -1;
    return x->length != y->length ? x->length - y->length : x->place - y->place;
}

static void add_stop(Queue *q, Part *part, Stop stop) {
    int32_t place = PUSH(part->tour, stop);
    if ((*index_place(&part->atoms, atoms_of(q, stop.node)))++) return;
    End end = {distance_of(q, stop.node), place, place};
    PUSH(part->ends, end);
}

static void add_part(Splicing *self, NodeId base, int entry) {
    if (base < ROOT || self->part_count == MOST_PARTS || !meets(&self->queue, base)) return;
    Part *part = &self->parts[self->part_count++];
    *part = (Part){.base = base, .entry = entry};
    add_stop(&self->queue, part, (Stop){.node = base});
}

// A switch is any other move than an arrow key that leaves the goal's atoms as they are.
static void find_switches(Splicing *self, NodeId base) {
    Queue *q = &self->queue;
    Graph *g = q->graph;
    graph_expand(g, base);
    for (int i = node_at(g, base)->first_edge; i; i = g->edges.items[i].next) {
        Edge edge = g->edges.items[i];
        if (edge.action > ARROWS && edge.target >= ROOT &&
            atoms_of(q, edge.target) == atoms_of(q, base))
            add_part(self, edge.target, edge.action);
    }
}

// False once the part has had its share of this round.
static bool tour(Splicing *self, Part *part) {
    Queue *q = &self->queue;
    if (part->done == MIN(part->tour.count, self->tour_limit)) return false;
    if (!part->done) find_switches(self, part->base);
    NodeId id = part->tour.items[part->done].node;
    for (int key = 1; key <= ARROWS; key++) {
        NodeId child =
            offers(node_at(q->graph, id)->available, key) ? graph_follow(q->graph, id, key) : id;
        if (child >= ROOT && meets(q, child)) add_stop(q, part, (Stop){child, part->done, key});
    }
    return ++part->done;
}

static NodeId play_segment(Graph *g, const Part *part, int place, NodeId from) {
    if (!place) return from;
    from = play_segment(g, part, part->tour.items[place].before, from);
    if (from < ROOT) return from;
    NodeId to = graph_follow(g, from, part->tour.items[place].key);
    if (!g->refills) relax(g, from, part->tour.items[place].key, to);
    return to;
}

static void add_spliced(Splicing *self, NodeId id) {
    Queue *q = &self->queue;
    End end = {distance_of(q, id), node_at(q->graph, id)->depth, id};
    int32_t *place = index_place(&self->atoms, atoms_of(q, id));
    if (!*place) *place = PUSH(self->next, end) + 1;
    if (by_promise(&end, &self->next.items[*place - 1]) < 0) self->next.items[*place - 1] = end;
}

static void next_layer(Splicing *self) {
    Ends done = self->layer;
    qsort(self->next.items, self->next.count, sizeof(End), by_promise);
    self->layer = self->next, self->next = done;
    self->layer.count = MIN(self->layer.count, FIRST_WIDTH << self->round);
    self->next.count = self->spliced = 0;
    CLEAR(self->atoms), self->atoms.count = 0;
}

// Plays one segment of the next part from one state of the layer. False when all parts are in.
static bool splice(Splicing *self) {
    Graph *g = self->queue.graph;
    if (self->splicing == self->part_count || !self->layer.count) return false;
    Part *part = &self->parts[self->splicing];
    if (!self->spliced) qsort(part->ends.items, part->ends.count, sizeof(End), by_promise);
    int segments = MIN(part->ends.count, MIN(FIRST_SEGMENTS << self->round, MOST_SEGMENTS));
    NodeId from = self->layer.items[self->spliced / segments].place;
    if (part->entry) from = graph_follow(g, from, part->entry);
    NodeId to = play_segment(g, part, part->ends.items[self->spliced % segments].place, from);
    if (from >= ROOT) add_spliced(self, from);
    if (to >= ROOT) add_spliced(self, to);
    if (++self->spliced == self->layer.count * segments) next_layer(self), self->splicing++;
    return true;
}

static void begin_round(Splicing *self) {
    self->touring = self->splicing = self->layer.count = 0;
    PUSH(self->layer, (End){.place = self->queue.graph->origin});
}

static bool has_parts(const Splicing *self) {
    int useful = 0;
    for (int i = 0; i < self->part_count; i++) useful += self->parts[i].ends.count >= USEFUL_ENDS;
    return useful > 1;
}

static bool advance(Queue *q) {
    Splicing *self = (Splicing *)q;
    if (self->touring < self->part_count) {
        self->touring += !tour(self, &self->parts[self->touring]);
        q->graph->has_parts |= has_parts(self);
        return true;
    }
    if (self->part_count < 2) return false;
    if (splice(self)) return true;
    for (int i = 0; i < MIN(self->layer.count, SHARED); i++)
        graph_share(q->graph, self->layer.items[i].place);
    self->round++, self->tour_limit *= TOUR_GROWTH;
    begin_round(self);
    return self->tour_limit <= LONGEST_TOUR;
}

static void close_splicing(Queue *q) {
    Splicing *self = (Splicing *)q;
    for (Part *part = self->parts; part < self->parts + self->part_count; part++)
        free(part->tour.items), free(part->ends.items), free(part->atoms.items);
    free(self->layer.items), free(self->next.items), free(self->atoms.items);
}

Queue *open_splicing(Graph *g, const Options *options) {
    Splicing *self = (Splicing *)new_queue(sizeof(Splicing), g, options);
    self->queue.advance = advance, self->queue.close = close_splicing;
    self->tour_limit = FIRST_TOUR;
    add_part(self, g->origin, 0);
    begin_round(self);
    return &self->queue;
}
