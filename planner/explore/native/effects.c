// Foresees what a move will do, from what it did in another state. The frame is taken as 64 tiles.
// If the tiles that the move changed there are the same here, it should change them the same way.
#include "backtracking.h"

enum { MOST_RIVALS = 4, MEMORY = 50, MOST_EXPECTED = 1 << 19 };
static const float MOST_ERRORS = 0.25;
static const double LOOKUP_WORK = 0.1, PICTURE_WORK = 0.7;

// A move whose effect was not foreseen. It applies wherever the tiles in `needs` are as in `from`.
typedef struct {
    NodeId from, to;
    uint64_t needs, sum; // The latter is a hash of those tiles.
    int32_t next;
} Example;

// A move that should lead to a state that has not been seen yet.
typedef struct {
    NodeId from;
    int32_t next, action;
} Expected;

struct Effects {
    VECTOR(Example) examples;
    Index by_anchor; // From an action and one of the tiles that it needs, to the latest example.
    Index by_layout; // To a node.
    uint64_t anchors[(UNDO + 1) * FRAME_CELLS]; // By action, the places of those tiles.
    VECTOR(Expected) expected;
    Index expected_by_layout; // To the latest.
    NodeId indexed;
    float errors[UNDO]; // By action id, the recent share of wrong forecasts of a known state.
};

Effects *effects_open(void) {
    Effects *e = calloc(1, sizeof *e);
    if (!e) abort();
    PUSH(e->examples, (Example){0});
    PUSH(e->expected, (Expected){0});
    e->indexed = ROOT;
    return e;
}

void effects_close(Effects *e) {
    free(e->expected.items), free(e->expected_by_layout.items), free(e->examples.items),
        free(e->by_anchor.items), free(e->by_layout.items), free(e);
}

void read_layout(Graph *g, NodeId id, Layout *layout) {
    *layout = (Layout){0};
    FOR_EACH_FACT (fact, g, id, TILE_FACTS)
        layout->tiles[g->tiles.items[g->facts.items[fact].tile].position] = fact;
}

double measure_layout(Graph *g, const Layout *layout, int signal) {
    int8_t frame[FRAME_CELLS];
    memcpy(frame, g->start, FRAME_CELLS);
    for (int i = 0; i < TILES; i++) {
        if (!layout->tiles[i]) continue;
        const uint64_t *rows = g->tiles.items[g->facts.items[layout->tiles[i]].tile].rows;
        int8_t *corner = frame + (i / TILE_SIZE * FRAME_SIZE + i % TILE_SIZE) * TILE_SIZE;
        for (int y = 0; y < TILE_SIZE; y++) memcpy(corner + y * FRAME_SIZE, &rows[y], TILE_SIZE);
    }
    think(g, PICTURE_WORK);
    return g->hooks.measure(signal, frame);
}

static uint64_t differences(const Layout *a, const Layout *b) {
    uint64_t bits = 0;
    for (int i = 0; i < TILES; i++) bits |= (uint64_t)(a->tiles[i] != b->tiles[i]) << i;
    return bits;
}

// With the tiles above, below and beside them.
static uint64_t widened(uint64_t tiles) {
    const uint64_t left = 0x0101010101010101;
    return tiles | tiles << 8 | tiles >> 8 | (tiles << 1 & ~left) | (tiles & ~left) >> 1;
}

static uint64_t sum_of(const Layout *layout, uint64_t places) {
    uint64_t sum = 0;
    for (; places; places &= places - 1)
        sum += mix(layout->tiles[__builtin_ctzll(places)], __builtin_ctzll(places));
    return sum;
}

static uint64_t layout_key(const Layout *layout, uint64_t memory) {
    return mix(memory, 7) + sum_of(layout, differences(layout, &(Layout){0}));
}

// First it takes in the states that are new, and the moves that were expected to lead to them.
static NodeId node_with(Graph *g, const Layout *layout, uint64_t memory) {
    Effects *e = g->walker->effects;
    for (Layout each; e->indexed < g->nodes.count; e->indexed++) {
        read_layout(g, e->indexed, &each);
        uint64_t key = layout_key(&each, node_at(g, e->indexed)->memory);
        *index_place(&e->by_layout, key) = e->indexed;
        for (int32_t i = index_get(&e->expected_by_layout, key); i; i = e->expected.items[i].next) {
            Expected move = e->expected.items[i];
            if (trusts_foresight(g, move.action) && !find_edge(g, move.from, move.action))
                guess_edge(g, move.from, move.action, e->indexed);
        }
    }
    NodeId found = index_get(&e->by_layout, layout_key(layout, memory));
    return found ? found : NEW_STATE;
}

// Whether the same picture has since been reached with more of the step bar left.
bool is_superseded(Graph *g, NodeId id) {
    Layout layout;
    if (!g->refills) return false;
    read_layout(g, id, &layout);
    return node_at(g, node_with(g, &layout, node_at(g, id)->memory))->gauge > node_at(g, id)->gauge;
}

// Once that state is found by another way, this move may be a shortcut to it.
void expect_state(Graph *g, NodeId from, int action, const Layout *after) {
    Effects *e = g->walker->effects;
    if (e->expected.count > MOST_EXPECTED) {
        free(e->expected_by_layout.items);
        e->expected_by_layout = (Index){0}, e->expected.count = 1;
    }
    int32_t *latest =
        index_place(&e->expected_by_layout, layout_key(after, node_at(g, from)->memory));
    if (e->expected.items[*latest].from != from)
        *latest = PUSH(e->expected, (Expected){from, *latest, action});
}

typedef struct {
    const Example *example;
    int unlike; // The tiles in which its state differs from the present one.
} Match;

static void match_by_anchor(Graph *g, const Layout *now, int action, int32_t anchor, Match *best) {
    Effects *e = g->walker->effects;
    int32_t next = index_get(&e->by_anchor, mix(action, anchor));
    for (int rivals = 0; next && rivals < MOST_RIVALS; rivals++) {
        const Example *example = &e->examples.items[next];
        next = example->next;
        if (sum_of(now, example->needs) != example->sum) continue;
        Layout then;
        read_layout(g, example->from, &then);
        int unlike = __builtin_popcountll(differences(now, &then));
        if (unlike < best->unlike) *best = (Match){example, unlike};
    }
}

// Of those that apply, the one whose state is most like this one.
static const Example *nearest_example(Graph *g, const Layout *now, int action) {
    Match best = {NULL, TILES + 1};
    match_by_anchor(g, now, action, 0, &best);
    for (uint64_t places = g->walker->effects->anchors[action]; places; places &= places - 1)
        if (now->tiles[__builtin_ctzll(places)])
            match_by_anchor(g, now, action, now->tiles[__builtin_ctzll(places)], &best);
    return best.example;
}

// The state that the move should lead to, or NEW_STATE, or NO_NODE if there is no telling.
NodeId foresee(Graph *g, NodeId from, const Layout *now, int action, Layout *after) {
    const Example *example = nearest_example(g, now, action);
    think(g, LOOKUP_WORK);
    if (!example || g->lens.remembered >> (action & 7) & 1) return NO_NODE;
    Layout then;
    read_layout(g, example->from, &then), read_layout(g, example->to, after);
    for (int i = 0; i < TILES; i++)
        if (then.tiles[i] == after->tiles[i]) after->tiles[i] = now->tiles[i];
    if (!differences(now, after)) return from;
    NodeId known = node_with(g, after, node_at(g, from)->memory);
    if (known == NEW_STATE || !g->refills) return known;
    return node_at(g, known)->gauge + LOW_GAUGE < node_at(g, from)->gauge ? NEW_STATE : known;
}

bool trusts_foresight(const Graph *g, int action) {
    bool hides_state = g->lens.is_timed || g->lens.most_idling > 1;
    return !hides_state && g->walker->effects->errors[action & 7] < MOST_ERRORS;
}

// For the step that was just made. A key that does nothing is taken to be blocked by what lies
// around the last change.
void learn_effect(Graph *g, NodeId from, int action, NodeId to) {
    Effects *e = g->walker->effects;
    Layout now, after, other;
    if (to < ROOT) return;
    read_layout(g, from, &now), read_layout(g, to, &after);
    NodeId foreseen = foresee(g, from, &now, action, &other);
    bool is_right = foreseen && !differences(&other, &after);
    bool is_new = to == g->nodes.count - 1 && node_at(g, to)->parent == from;
    if (foreseen >= ROOT && !(is_new && foreseen == to))
        e->errors[action & 7] += (!is_right - e->errors[action & 7]) / MEMORY;
    if (is_right) return;
    uint64_t moved = differences(&now, &after), needs = moved;
    if (!moved) {
        if (from == ROOT || g->frames > 1 || (action & 7) == CLICK) return;
        read_layout(g, node_at(g, from)->parent, &other);
        moved = differences(&now, &other), needs = widened(moved);
        if (!moved) return;
    }
    int32_t anchor = 0; // The latest fact is likely the rarest.
    for (int i = 0; i < TILES; i++)
        if (moved >> i & 1) anchor = MAX(anchor, now.tiles[i]);
    int32_t *latest = index_place(&e->by_anchor, mix(action, anchor));
    *latest = PUSH(e->examples, (Example){from, to, needs, sum_of(&now, needs), *latest});
    if (anchor) e->anchors[action] |= 1ull << g->tiles.items[g->facts.items[anchor].tile].position;
}
