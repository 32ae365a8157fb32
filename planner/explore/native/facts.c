// A node's facts: the tiles, colours and variables of the game that differ from the level's start.
// Its tiles are also how its frame is stored.
#include "graph.h"
#include "looks.h"

enum { RARE_VALUES = 64 };

INLINE uint64_t word_at(const int8_t *cells, int offset) {
    uint64_t word;
    memcpy(&word, cells + offset, sizeof word);
    return word;
}

uint64_t look_of(const Graph *g, const int8_t *frame) { return look_through(frame, g->shown); }

static int32_t variable_named(Graph *g, int64_t name) {
    int32_t *id = index_place(&g->variable_ids, mix(name, 1));
    return *id ? *id
               : (*id = PUSH(g->variables, (Variable){.name = name, .finder = g->nodes.count - 1}));
}

// Before the graph begins. It is for the game's own counters.
void graph_ignore(Graph *g, int64_t name) {
    int32_t id = variable_named(g, name);
    g->variables.items[id].is_ignored = true;
}

// Lists a fact for the node that is being described, and returns it.
static Fact *add_fact(Graph *g, int family, int64_t name, uint64_t value) {
    int32_t *id = index_place(&g->fact_ids, mix(mix(name, 2), value));
    if (!*id) {
        int32_t variable = variable_named(g, name);
        bool is_left_out = g->variables.items[variable].is_ignored || g->nodes.count == ROOT + 1;
        bool is_rare = ++g->variables.items[variable].values <= RARE_VALUES;
        if (family == PASSING_FACTS)
            g->most_passed = MAX(g->most_passed, g->variables.items[variable].values);
        if (is_rare && !is_left_out && !(family & FRAME_FACTS)) graph_share(g, g->nodes.count - 1);
        *id = PUSH(g->facts, (Fact){variable, -1, g->nodes.count - 1, family, is_left_out});
    }
    if (!g->facts.items[*id].is_left_out) PUSH(g->fact_lists, *id);
    return &g->facts.items[*id];
}

INLINE int corner_of(int position) {
    return position / TILE_SIZE * TILE_SIZE * FRAME_SIZE + position % TILE_SIZE * TILE_SIZE;
}
INLINE int64_t frame_variable(int family, int number) { return family << 8 | number; }

static void count_colours(const Graph *g, Tile *tile) {
    const int8_t *cells = (const int8_t *)tile->rows;
    for (int i = 0; i < TILE_SIZE * TILE_SIZE; i++) {
        int cell = corner_of(tile->position) + i / TILE_SIZE * FRAME_SIZE + i % TILE_SIZE;
        int before = g->start[cell] & 15, after = cells[i] & 15;
        tile->places[after] += mix(cell, 3), tile->places[before] -= mix(cell, 3);
        tile->amounts[after]++, tile->amounts[before]--;
    }
}

// NULL if it is as at the start. Masked cells are stored as they were then.
static const Tile *add_tile(Graph *g, const int8_t *frame, int position) {
    uint64_t changes[TILE_SIZE], any = 0, hash = 0;
    for (int row = 0, at = corner_of(position); row < TILE_SIZE; row++, at += FRAME_SIZE)
        any |= changes[row] = (word_at(frame, at) ^ word_at(g->start, at)) & word_at(g->shown, at);
    if (!any) return NULL;
    for (int row = 0; row < TILE_SIZE; row += 2)
        hash = mix(changes[row] + hash, changes[row + 1] + row);
    Fact *fact = add_fact(g, TILE_FACTS, frame_variable(TILE_FACTS, position), hash);
    if (fact->tile < 0) {
        Tile tile = {.position = position};
        for (int row = 0; row < TILE_SIZE; row++)
            tile.rows[row] =
                changes[row] ^ word_at(g->start, corner_of(position) + row * FRAME_SIZE);
        count_colours(g, &tile);
        fact->tile = PUSH(g->tiles, tile);
    }
    return &g->tiles.items[fact->tile];
}

static void add_frame(Graph *g, const int8_t *frame) {
    uint32_t places[COLOURS] = {0};
    int32_t amounts[COLOURS] = {0};
    for (int position = 0; position < TILES; position++) {
        const Tile *tile = add_tile(g, frame, position);
        for (int colour = 0; tile && colour < COLOURS; colour++)
            places[colour] += tile->places[colour], amounts[colour] += tile->amounts[colour];
    }
    for (int colour = 0; colour < COLOURS; colour++) {
        if (places[colour] || g->nodes.count == ROOT + 1)
            add_fact(g, PLACE_FACTS, frame_variable(PLACE_FACTS, colour), places[colour]);
        if (amounts[colour] || g->nodes.count == ROOT + 1)
            add_fact(g, AMOUNT_FACTS, frame_variable(AMOUNT_FACTS, colour), amounts[colour]);
    }
}

static void add_listed(Graph *g, int family, int64_t fact) {
    add_fact(g, family, fact >> 32 << 32, (uint32_t)fact);
}

// A hash of all but the game's own counters.
uint64_t sum_sprites(Graph *g, const Rating *rating) {
    uint64_t sum = 0;
    for (int i = 1; i < rating->fact_count; i++) {
        int32_t variable = index_get(&g->variable_ids, mix(rating->facts[i] >> 32 << 32, 1));
        if (!g->variables.items[variable].is_ignored) sum += mix(rating->facts[i], 4);
    }
    return sum;
}

static void close_list(Graph *g, NodeId id, int64_t first) {
    node_at(g, id)->first_fact = first;
    node_at(g, id)->fact_count = g->fact_lists.count - first;
}

void store_facts(Graph *g, NodeId id, const int8_t *frame, const Rating *rating) {
    int64_t first = g->fact_lists.count, sensed[MOST_MEMORY_FACTS];
    if ((node_at(g, id)->is_drawn = frame)) add_frame(g, frame);
    for (int i = 1; i < rating->fact_count; i++) // Past the atoms.
        add_listed(g, rating->facts[i] < 0 ? PASSING_FACTS : OWN_FACTS, rating->facts[i]);
    static const int families[] = {BOARD_FACTS, POSE_FACTS, AMBIENT_FACTS};
    for (int i = 0, count = g->lens.sensor ? g->lens.sensor->list_facts(sensed) : 0; i < count; i++)
        add_listed(g, families[sensed[i] >> ROLE_SHIFT], sensed[i]);
    close_list(g, id, first);
}

// A node's facts lie together, so those that it has are listed again.
void store_frame(Graph *g, NodeId id, const int8_t *frame) {
    int64_t first = g->fact_lists.count;
    Node *node = node_at(g, id);
    RESERVE(g->fact_lists, first + node->fact_count);
    memcpy(g->fact_lists.items + first, g->fact_lists.items + node->first_fact,
           node->fact_count * sizeof(int32_t));
    g->fact_lists.count += node->fact_count, node->is_drawn = true;
    add_frame(g, frame);
    close_list(g, id, first);
}

void graph_frame(Graph *g, NodeId id, int8_t *frame) {
    if (id > ROOT && !node_at(g, id)->is_drawn) draw_late(g, id);
    memcpy(frame, g->start, FRAME_CELLS);
    FOR_EACH_FACT (fact, g, id, TILE_FACTS) {
        const Tile *tile = &g->tiles.items[g->facts.items[fact].tile];
        for (int row = 0; row < TILE_SIZE; row++)
            memcpy(frame + corner_of(tile->position) + row * FRAME_SIZE, &tile->rows[row],
                   TILE_SIZE);
    }
}
