// Walks the variables of a game's memory, for a state's key and for its facts.
#include "runtime.h"

enum { DEEPEST_WALK = 10, MOST_LEAVES = 6000, MEETING_SLOTS = 4096, STILL_SLOTS = 4093 };
enum { SHORT_ROW = 3, LARGEST_RECORD = 40, LARGEST_TABLE = 1024, LONGEST_ROW = 256 };
enum { LEAVES_AN_EFFORT = 5 };

enum { HIDDEN = ROLES, TOTALS }; // Hashes are summed by role, and those that are hidden again.

typedef enum { FOR_KEY, FOR_STUDY, FOR_WRITING, FOR_START, FOR_FACTS } Purpose;

// Where a walk is. The `path` tells a leaf from the others of its variable.
typedef struct {
    int variable, depth;
    uint64_t path;
    bool is_item; // Whether it is directly in a list or a table.
} Position;

static struct {
    Value game;
    Snapshot *snapshot;
    int known; // So many roots had been found when it was last walked.
    uint64_t totals[MOST_VARIABLES][TOTALS]; // By root.
    Value values[MOST_VARIABLES];
} start;

// Most sprites are never written to, so those are hashed only once.
static struct {
    Value sprite;
    int32_t parent, variable;
    uint64_t hash;
} still[STILL_SLOTS];

static struct {
    Purpose purpose;
    int room, written;
    int64_t effort, number;
    uint64_t totals[TOTALS];
    uint32_t round;
    struct {
        Value object;
        uint32_t round;
    } meetings[MEETING_SLOTS];
} walk;

INLINE MemoryVariable *variable_of(Position at) { return &memory.variables[at.variable]; }
INLINE Position deeper(Position at, uint64_t step) {
    return (Position){at.variable, at.depth + 1, mix(at.path, step), false};
}

INLINE Position as_item(Position at) { return at.is_item = true, at; }

INLINE bool wants_facts(void) { return walk.purpose >= FOR_START; }

// A part of a leaf, such as one cell of a table, or else the whole.
INLINE void note_part(Position at, uint64_t value) {
    facts_note(variable_of(at)->role, at.path, value);
}

INLINE void add_leaves(Position at, uint64_t value, int count) {
    MemoryVariable *variable = variable_of(at);
    uint64_t hash = mix(at.path, value);
    walk.totals[variable->role] += hash, walk.room -= count;
    if (variable->is_hidden) walk.totals[HIDDEN] += hash;
    if (walk.purpose == FOR_STUDY) variable->sum += hash, variable->leaves += count;
}

INLINE void leaf(Position at, uint64_t value) {
    add_leaves(at, value, 1);
    if (wants_facts()) note_part(at, value);
}

INLINE void member(Position at, uint64_t value) {
    leaf(at, value);
    if (wants_facts() && variable_of(at)->role == BOARD) facts_note_member(at.path, value);
}

static uint64_t hash_words(const char *data, int64_t size) {
    uint64_t sum = 0, word;
    for (int64_t i = 0; i < size; i += sizeof word) {
        memcpy(&word, data + i, sizeof word);
        sum += mix(size - i < 8 ? word << (8 - (size - i)) * 8 : word, i);
    }
    walk.effort += size / 16;
    return sum;
}

static uint64_t hash_row(Grid grid, int row) {
    int size = item_size(grid.dtype);
    if (grid.column_stride == size) return hash_words(cell_at(grid, row, 0), grid.columns * size);
    uint64_t hash = 0;
    for (int column = 0; column < grid.columns; column++)
        hash = mix(hash, hash_words(cell_at(grid, row, column), size));
    return hash;
}

static uint64_t hash_array(Value v) {
    Array *a = as_array(v);
    if (!is_plain_array(v))
        return is_kind(a->buffer, KIND_BYTES) ? hash_bytes((Bytes *)a->buffer, data_of(a->buffer))
                                              : 0;
    Grid grid = grid_of(v);
    int size = item_size(grid.dtype);
    if (grid.column_stride == size && (grid.rows == 1 || grid.row_stride == grid.columns * size))
        return hash_words(grid.data, cell_count(grid) * size) + grid.rows;
    return hash_words(dense_cells(grid, grid.dtype), cell_count(grid) * size) + grid.rows;
}

// Of a value that is taken whole. An old instance counts by its place, since it has roots itself.
static uint64_t digest_object(Value v, int depth);
INLINE uint64_t digest(Value v, int depth) {
    if (!v || !is_object(v)) return v;
    return kind_of(v) == KIND_STRING ? (uint64_t)((Value *)v - heap.base) : digest_object(v, depth);
}

static uint64_t digest_object(Value v, int depth) {
    Kind kind = kind_of(v);
    uint64_t hash = 0;
    if (kind == KIND_FLOAT || kind == KIND_BIG)
        return hash_words((char *)items_of(v), 8 * words_of(v));
    if (kind == KIND_ARRAY) return hash_array(v);
    if (kind == KIND_TUPLE || kind == KIND_LIST) {
        Value spare[2];
        int64_t count;
        Value *items = sequence_items(v, &count, spare);
        for (int64_t i = 0; depth && i < count; i++) hash = mix(hash, digest(items[i], depth - 1));
        return walk.room -= count, hash;
    }
    if (is_permanent(v)) return (Value *)v - heap.base;
    return is_sprite(v) ? mix(digest(as_sprite(v)->x, 0), digest(as_sprite(v)->y, 0))
                        : class_id_of(v);
}

uint64_t digest_of(Value v, int depth) { return digest(v, depth); }

static void visit(Value *place, Position at);

static void visit_number(Value *place, Position at) {
    MemoryVariable *variable = variable_of(at);
    if (walk.purpose == FOR_WRITING && at.variable == walk.written) put(place, INT(walk.number));
    int64_t number = variable->number = int_of(*place);
    int64_t period = walk.purpose == FOR_STUDY ? 0 : variable->period;
    leaf(at, period ? (number % period + period) % period : number);
}

static void visit_record(void (*visit_fields)(Value, Position), Value v, Position at) {
    if (!wants_facts()) return visit_fields(v, at);
    Record outer = facts_open_record();
    visit_fields(v, at);
    facts_close_record(at.path, at.is_item && is_kind(v, KIND_INSTANCE), outer);
}

static uint64_t hash_sprite(Sprite *s) {
    uint64_t place = mix(digest(s->x, 0), digest(s->y, 0));
    uint64_t look = mix(digest(s->pixels, 0), digest(s->interaction, 0) + digest(s->layer, 0));
    uint64_t turn = mix(digest(s->rotation, 0) + 2 * s->mirror_ud + 4 * s->mirror_lr, s->scale);
    return walk.effort += 6, mix(place, look + turn);
}

// Its place in a list is left out, since removing and adding a sprite changes that.
static void visit_sprite(Value v, Position at) {
    __auto_type known = &still[(uint64_t)v / 8 % STILL_SLOTS];
    bool is_still = known->sprite == v && known->parent == at.variable;
    int parent = at.variable;
    at.variable = is_still ? known->variable : variable_of_sprite(parent, v);
    at.path = at.variable * 0x9e3779b97f4a7c15;
    if (is_still) return member(at, known->hash);
    if (walk.purpose == FOR_KEY && variable_of(at)->role >= IGNORED) return;
    uint64_t hash = hash_sprite(as_sprite(v));
    if (is_permanent(v) && !has_roots(v))
        *known = (__typeof__(*known)){v, parent, at.variable, hash};
    member(at, hash);
}

// Likewise for the objects of a census. An old one has roots for what changes in it.
static void visit_object(Value v, Position at) {
    if (is_permanent(v)) return member(at, digest(v, 0));
    walk.effort += words_of(v) / 8, leaf(at, likeness_of(v));
}

INLINE bool is_atom(Value v) { return !is_object(v) || kind_of(v) == KIND_STRING; }

static void visit_list(Value v, Position at) {
    Value *items = list_items(v);
    int64_t length = list_length(v), atoms = 0;
    uint64_t sum = 0;
    for (int64_t i = 0; i < length && walk.room > 0; i++) {
        if (is_atom(items[i]))
            sum += mix(digest(items[i], 0), i), atoms++;
        else if (is_sprite(items[i]))
            visit_sprite(items[i], at);
        else if (memory.takes_census && is_kind(items[i], KIND_INSTANCE))
            visit_object(items[i], at);
        else
            visit(items + i, as_item(deeper(at, i)));
    }
    if (!atoms) return;
    if (length <= SHORT_ROW) return leaf(at, sum);
    add_leaves(at, sum, atoms);
    for (int64_t i = 0; wants_facts() && i < length; i++)
        if (is_atom(items[i])) note_part(deeper(at, i), digest(items[i], 0));
}

static void visit_entries(Value v, Position at) {
    bool is_record = length_of(v) <= LARGEST_RECORD;
    for (int64_t i = 0; i < int_of(as_dict(v)->used) && walk.room > 0; i++) {
        Value *entry = items_of(as_dict(v)->entries) + 3 * i;
        if (!entry[1]) continue;
        Position inside = deeper(at, digest(entry[1], 2));
        bool is_field = is_record && is_kind(entry[1], KIND_STRING);
        if (is_field) inside.variable = variable_behind(at.variable, entry[1]);
        visit(entry + 2, is_field ? inside : as_item(inside));
    }
}

static void visit_set(Value v, Position at) {
    Value table = as_set(v)->table;
    int first = facts_count();
    for (Value *key = items_of(table); key < items_of(table) + words_of(table); key++)
        if (*key && *key != REMOVED_KEY) member(deeper(at, digest(*key, 2)), 0);
    if (wants_facts()) facts_sort(first);
}

// A small table has a fact for each cell, and a large one for each row.
static void visit_array(Value v, Position at, bool is_picture) {
    if (!is_plain_array(v) || is_picture) return leaf(at, hash_array(v));
    Grid grid = grid_of(v);
    bool is_small = cell_count(grid) <= LARGEST_TABLE && grid.columns <= LONGEST_ROW;
    add_leaves(at, hash_array(v), is_small ? cell_count(grid) : grid.rows);
    for (int row = 0; wants_facts() && row < grid.rows; row++) {
        if (!is_small) note_part(deeper(at, row), hash_row(grid, row));
        for (int column = 0; is_small && column < grid.columns; column++) {
            uint64_t cell = 0;
            memcpy(&cell, cell_at(grid, row, column), item_size(grid.dtype));
            note_part(deeper(at, row * grid.columns + column), cell);
        }
    }
}

// True only the first time in the walk of one root.
static bool meets(Value v) {
    for (uint64_t i = (uint64_t)v / 16, end = i + 16; i < end; i++) {
        __auto_type meeting = &walk.meetings[i % MEETING_SLOTS];
        if (meeting->round != walk.round) return meeting->object = v, meeting->round = walk.round;
        if (meeting->object == v) break;
    }
    return false;
}

static void visit_slots(Value v, Position at) {
    for (int slot = 2; slot <= words_of(v); slot++) {
        Position inside = deeper(at, slot);
        inside.variable = variable_behind(variable_of(at)->root, class_id_of(v) << 16 | slot);
        visit((Value *)v + slot, inside);
    }
}

static void visit(Value *place, Position at) {
    Value v = *place;
    if (!v || walk.room <= 0 || at.depth > DEEPEST_WALK) return;
    if (is_int(v)) return visit_number(place, at);
    switch (is_object(v) ? kind_of(v) : KIND_SCALAR) {
    case KIND_LIST: return visit_list(v, at);
    case KIND_SET: return visit_set(v, at);
    case KIND_DICT: return visit_record(visit_entries, v, at);
    case KIND_ARRAY: {
        Value holder = (Value)(heap.base + variable_of(at)->holder);
        return visit_array(v, at, variable_of(at)->holder && is_sprite(holder));
    }
    case KIND_INSTANCE:
        if (is_sprite(v)) return leaf(at, 1), visit_sprite(v, at);
        if (is_permanent(v)) break;
        if (memory.takes_census && at.is_item) return visit_object(v, at);
        return meets(v) ? visit_record(visit_slots, v, at) : (void)0;
    default: break;
    }
    leaf(at, digest(v, 3));
}

static void walk_root(int root) {
    uint64_t before[TOTALS], *first = start.totals[root];
    memcpy(before, walk.totals, sizeof before);
    walk.room = MOST_LEAVES, walk.round++;
    visit(memory.variables[root].place, (Position){root, 0, mix(root, 5), false});
    walk.effort += 2 + MOST_LEAVES - walk.room;
    for (int role = 0; role < TOTALS; role++) {
        if (walk.purpose == FOR_START) first[role] = walk.totals[role] - before[role];
        walk.totals[role] -= first[role];
    }
}

// The plain attributes of one old instance make a record. Of the game's, only those of the pose do.
static void list_root(int root) {
    MemoryVariable *variable = &memory.variables[root];
    uint64_t board = walk.totals[BOARD];
    facts_open_root(root);
    walk_root(root);
    int leaves = MOST_LEAVES - walk.room;
    facts_close_root(root, leaves, walk.totals[BOARD] != board);
    bool is_games = (Value)(heap.base + variable->holder) == start.game;
    if (is_games ? variable->role == POSE : variable->holder && leaves == 1)
        facts_join(variable->holder);
}

// Most roots that have been written to are numbers or flags, and mostly as they were.
INLINE bool is_as_at_start(int root) {
    MemoryVariable *variable = &memory.variables[root];
    Value v = *variable->place;
    if (!v || v != start.values[root] || !is_atom(v)) return false;
    return variable->number = variable->first_number, true;
}

static void walk_all(Purpose purpose) {
    bool skips_sleepers = purpose == FOR_KEY || purpose == FOR_FACTS;
    walk.purpose = purpose;
    memset(walk.totals, 0, sizeof walk.totals);
    for (int i = 1; i < memory.count; i++) {
        MemoryVariable *variable = &memory.variables[i];
        if (!variable->place || (purpose != FOR_STUDY && variable->role == PRUNED)) continue;
        if (purpose == FOR_START) start.values[i] = *variable->place;
        if (skips_sleepers && (!is_awake[i] || is_as_at_start(i))) continue;
        wants_facts() ? list_root(i) : walk_root(i);
    }
}

static void read_variables(void) {
    for (MemoryVariable *v = memory.variables; v < memory.variables + memory.count; v++)
        v->sum = v->leaves = 0, v->number = NO_NUMBER;
    walk_all(FOR_STUDY);
}

// Everything counts by how it differs from the start. So a state keeps its key when more roots are
// found, since no step on the way to it can have changed those.
static void read_start(void) {
    Snapshot *here = snapshot_save();
    if (!here) return;
    snapshot_load(start.snapshot);
    memset(still, 0, sizeof still);
    read_variables();
    for (MemoryVariable *v = memory.variables; v < memory.variables + memory.count; v++)
        v->first_sum = v->sum, v->first_leaves = v->leaves, v->first_number = v->number;
    facts_begin(NULL);
    walk_all(FOR_START), census_begin();
    start.known = memory.roots;
    snapshot_load(here), snapshot_release(here);
}

static void catch_up(void) {
    if (start.known != memory.roots) read_start();
}

static int gauge(void) {
    MemoryVariable *clock = &memory.variables[memory.clock];
    if (!memory.clock || !is_int(*clock->place)) return 255;
    double left = memory.last_tick - int_of(*clock->place);
    return MIN(MAX(255 * left / (memory.last_tick - clock->first_number), 0), 255);
}

// After a walk of the variables.
static int coordinate(int variable) {
    const MemoryVariable *v = &memory.variables[variable];
    int64_t number = is_awake[v->root] ? v->number : v->first_number;
    return variable && number == (int16_t)number ? number : NOWHERE;
}

static void read_state(Reading *reading) {
    walk.effort = 0;
    catch_up();
    walk_all(FOR_KEY);
    uint64_t *totals = walk.totals, census = census_take(&walk.effort);
    *reading = (Reading){.key = totals[BOARD] + totals[POSE] + totals[AMBIENT] + totals[SILENT],
                         .pose = totals[POSE],
                         .board = totals[BOARD],
                         .hidden = totals[HIDDEN],
                         .unseen = census,
                         .gauge = gauge(),
                         .has_lost_a_life = has_lost_a_life(),
                         .x = coordinate(memory.across),
                         .y = coordinate(memory.down),
                         .effort = walk.effort / LEAVES_AN_EFFORT};
}

static int list_facts(int64_t *facts) {
    facts_begin(facts);
    walk_all(FOR_FACTS);
    return facts_count();
}

Sensor memory_sensor = {read_state, list_facts};

// The game must stand at the level's start, and go on from there by steps that are taken anew.
Memory *sensor_open(Value game, Snapshot *snapshot) {
    start.game = game, start.snapshot = snapshot;
    return roots_open() ? &memory : NULL;
}

// Call it after changing a role. A root that sleeps is taken to be as at the start.
void sensor_apply(void) { read_start(); }

// Experiments write to much that play never does. Only states that are reached anew can be read.
void sensor_sleep(void) { memset(is_awake, 0, sizeof is_awake); }

// For each variable, how its hash, its value as an int and its size differ from the level's start.
void sensor_read_all(int64_t (*changes)[MOST_VARIABLES]) {
    catch_up(), read_variables();
    for (int i = 0; i < memory.count; i++) {
        const MemoryVariable *v = &memory.variables[i];
        bool is_number = v->leaves == 1 && v->number != NO_NUMBER && v->first_number != NO_NUMBER;
        changes[0][i] = v->sum - v->first_sum;
        changes[1][i] = is_number ? v->number - v->first_number : 0;
        changes[2][i] = v->leaves - v->first_leaves;
    }
}

// For experiments.
void sensor_write(int variable, int64_t number) {
    walk.written = variable, walk.number = number, walk.purpose = FOR_WRITING;
    walk_root(memory.variables[variable].root);
}
