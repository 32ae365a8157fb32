// A hash of 128 bits of all that a step can read.
//
// An object from before the proof counts by its address, and by those of its words that have
// changed. Any other counts by its contents, and by the order in which it is met, so that sharing
// is told from copying. On the way, what the rules leave out is taken out of the game itself.
#include "runtime.h"

typedef struct {
    Value object;
    uint32_t round, number, count;
} Meeting;

enum { MOST_OBJECTS = 1 << 17, MEETINGS = 2 * MOST_OBJECTS, MOST_PLACES = 1 << 16 };
enum { FIRST_SLOT = offsetof(Instance, slots) / sizeof(Value), UUID_SIZE = 36 };

static struct {
    Key key;
    Value *fixed_below; // What lies lower counts by its address.
    uint32_t round, count, dropped_count;
    Value met[MOST_OBJECTS], dropped[MOST_PLACES]; // The latter are lists that were summarised.
    Meeting meetings[MEETINGS];
} walk;

// The slots that are forgotten in the state whose moves are being tried.
static struct {
    bool is_open;
    int count;
    Value *places[MOST_PLACES];
} forgotten;

INLINE void add_word(uint64_t word) {
    uint64_t *halves = walk.key.halves;
    halves[0] = mix(halves[0], word) + word;
    halves[1] = mix(word + 0x9e3779b97f4a7c15, halves[1]) + halves[0];
}

static uint64_t hash_memory(const char *data, int64_t size) {
    uint64_t sum = size, word;
    for (int64_t i = 0; i < size; i += sizeof word) {
        memcpy(&word, data + i, sizeof word);
        sum += mix(mix(size - i < 8 ? word << (8 - (size - i)) * 8 : word, 0) + i, 1);
    }
    failure.fuel -= size / 32;
    return sum;
}

uint64_t hash_bytes(const Bytes *bytes, const char *data) {
    return hash_memory(data, (bytes->header.words - 1) * sizeof(Value));
}

static Meeting *meeting_with(Value v) {
    for (uint64_t i = (uint64_t)v / 16;; i++) {
        Meeting *meeting = &walk.meetings[i % MEETINGS];
        if (meeting->round != walk.round || meeting->object == v) return meeting;
    }
}

static void add_number(Value v) {
    Meeting *meeting = meeting_with(v);
    if (meeting->round != walk.round) {
        if (walk.count == MOST_OBJECTS) refuse("a state with so many objects");
        *meeting = (Meeting){v, walk.round, walk.count, 0};
        walk.met[walk.count++] = v;
    }
    meeting->count++;
    add_word((uint64_t)meeting->number << 8 | 0xfe);
}

// The name that library/standins.py gives a sprite, where the engine gives a random one.
static bool is_serial_name(Value v) {
    static const char middle[] = "-0000-4000-8000-";
    return is_kind(v, KIND_STRING) && as_string(v)->size == UUID_SIZE &&
           !memcmp(as_string(v)->text + 8, middle, sizeof middle - 1);
}

static void add_place(Value *place);

static void add_places(Value *places, int64_t count) {
    add_word(count);
    for (int64_t i = 0; i < count; i++) add_place(places + i);
}

static void add_words(Value v, int64_t from) {
    for (int64_t i = from; i < words_of(v); i++) add_word(items_of(v)[i]);
}

// Coordinates may have kept two ints from being one word.
static Value settled_pair(Value v) {
    if (!is_exactly(v, CLASS_TUPLE) || words_of(v) != 2) return v;
    for (Value *item = items_of(v); item < items_of(v) + 2; item++)
        if (is_coordinate(*item)) put(item, settled(*item));
    Value first = items_of(v)[0], second = items_of(v)[1];
    return fits_pair(first, second) ? pack_pair(first, second) : v;
}

static void add_place(Value *place) {
    if (*place && is_object(*place) && (Value *)*place >= walk.fixed_below)
        put(place, is_coordinate(*place) ? settled(*place) : settled_pair(*place));
    Value v = *place;
    if (!v || !is_object(v)) return add_word(v);
    if ((Value *)v < walk.fixed_below) return is_serial_name(v) ? add_number(v) : add_word(v);
    if (kind_of(v) > KIND_BIG && kind_of(v) != KIND_TUPLE) return add_number(v);
    add_word(*(Value *)v << 8 | 0xf6);
    descend();
    kind_of(v) == KIND_TUPLE ? add_places(items_of(v), words_of(v)) : add_words(v, 0);
    ascend();
}

static void summarise(Value *place, int variable) {
    if (!*place) return;
    if (is_coordinate(*place)) put(place, settled(*place));
    if (is_int(*place) && *place > INT(0)) return put(place, new_unknown(POSITIVE_INT, variable));
    if (!is_exactly(*place, CLASS_LIST) || (Value *)*place < walk.fixed_below) return;
    if (walk.dropped_count == MOST_PLACES) demand(variable);
    walk.dropped[walk.dropped_count++] = *place, walk.dropped[walk.dropped_count++] = variable;
    put(place, new_unknown(UNREAD_LIST, variable));
}

static void leave_out(Value *place, int variable) {
    if (rules->details[variable] == SUMMARISED) summarise(place, variable);
    if (rules->details[variable] != FORGOTTEN) return;
    put(place, 0);
    if (forgotten.is_open && forgotten.count < MOST_PLACES)
        forgotten.places[forgotten.count++] = place;
}

// Its identity is left out, since a step that could see it is refused.
static void add_instance(Value v) {
    add_place(&as_instance(v)->extra);
    for (int slot = FIRST_SLOT; slot <= words_of(v); slot++) {
        leave_out((Value *)v + slot, variable_at(v, slot));
        add_place((Value *)v + slot);
    }
}

static void add_dict(Value v) {
    add_place(&as_dict(v)->extra), add_word(length_of(v));
    for (int64_t i = 0; i < int_of(as_dict(v)->used); i++) {
        Value *item = items_of(as_dict(v)->entries) + 3 * i;
        if (item[1]) add_place(item + 1), add_place(item + 2);
    }
}

// If no step has depended on the order of a set, its plain members are summed.
static void add_set(Value v) {
    if (!rules->details[SET_ORDER]) return add_places(items_of(v), words_of(v));
    Value table = as_set(v)->table;
    Key sum = {{0}};
    for (Value *key = items_of(table); key < items_of(table) + words_of(table); key++) {
        if (!*key || *key == REMOVED_KEY) continue;
        if (is_object(*key)) put(key, is_coordinate(*key) ? settled(*key) : settled_pair(*key));
        if (is_object(*key) && (!is_kind(*key, KIND_STRING) || is_serial_name(*key)))
            add_place(key);
        else
            sum.halves[0] += mix(*key, 1), sum.halves[1] += mix(*key, 2);
    }
    add_word(sum.halves[0]), add_word(sum.halves[1]);
}

// The second word of a function or a generator is the address of its code.
static void add_callable(Value v) {
    if (kind_of(v) == KIND_GENERATOR) add_place(items_of(v));
    add_word(items_of(v)[1]), add_places(items_of(v) + 2, words_of(v) - 2);
}

static void add_contents(Value v) {
    add_word(header_of(v)->kind | class_id_of(v) << 16);
    switch (kind_of(v)) {
    case KIND_STRING:
    case KIND_BYTES: return;
    case KIND_ARRAY: return add_place(&as_array(v)->buffer), add_words(v, 2);
    case KIND_LIST: return add_places(list_items(v), list_length(v)), add_place(&as_list(v)->extra);
    case KIND_DICT: return add_dict(v);
    case KIND_SET: return add_set(v);
    case KIND_INSTANCE: return add_instance(v);
    case KIND_FUNCTION:
    case KIND_GENERATOR: return add_callable(v);
    default: return add_places(items_of(v), words_of(v));
    }
}

// The cells that lie outside the only view of a buffer can never be read again.
static void add_cells(Value v) {
    Array *a = as_array(v);
    bool is_ours = (Value *)a->buffer >= walk.fixed_below && is_kind(a->buffer, KIND_BYTES);
    add_word(a->dtype | a->ndim << 8 | a->is_read_only << 16);
    if (is_ours && is_plain_array(v) && meeting_with(a->buffer)->count == 1) {
        Grid grid = grid_of(v);
        int64_t size = cell_count(grid) * item_size(a->dtype);
        return add_word(hash_memory(dense_cells(grid, a->dtype), size));
    }
    add_word(a->offset);
    if (is_ours) add_word(hash_bytes((Bytes *)a->buffer, data_of(a->buffer)));
}

static void begin(Value *fixed_below) {
    walk.key = (Key){{1, 2}}, walk.fixed_below = fixed_below;
    walk.round++, walk.count = walk.dropped_count = 0;
}

// A list that is summarised in one place must not be readable from another.
static Key finish(void) {
    for (uint32_t i = 0; i < walk.count; i++) add_contents(walk.met[i]);
    for (uint32_t i = 0; i < walk.count; i++)
        if (is_kind(walk.met[i], KIND_ARRAY)) add_cells(walk.met[i]);
    for (uint32_t i = 0; i < walk.dropped_count; i += 2)
        if (meeting_with(walk.dropped[i])->round == walk.round) demand(walk.dropped[i + 1]);
    failure.fuel -= 8 * walk.count;
    return walk.key;
}

static void add_change(Value *place, Value original) {
    Bytes *bytes = (Bytes *)((Value)place - 1);
    Value now = (Value)place & 1 ? (Value)hash_bytes(bytes, bytes->data) : *place;
    if (now == original) return;
    add_word((Value)place);
    (Value) place & 1 ? add_word(now) : add_place(place);
}

// With `lists_forgotten`, the game must stand at a snapshot, from which `changes_key` then counts.
Key state_key(bool lists_forgotten) {
    watch_changes();
    begin(heap.history);
    if ((forgotten.is_open = lists_forgotten)) forgotten.count = 0;
    for (Watched *each = watched.items; each < watched.items + watched.count; each++) {
        leave_out(each->place, each->variable);
        add_change(each->place, each->original);
    }
    return finish();
}

// Far quicker. Steps from one state that have the same key have led to the same state.
Key changes_key(Mark since) {
    forgotten.is_open = false;
    for (int i = 0; i < forgotten.count; i++) put(forgotten.places[i], 0);
    begin(since.top);
    for (Write *write = since.journal, *end = heap.journal; write < end; write++) {
        Bytes *bytes = (Bytes *)(write->address - 1);
        if (write->address >= (Value)since.top) continue;
        if (write->address & 1)
            add_word(write->address), add_word(hash_bytes(bytes, bytes->data));
        else if (*(Value *)write->address != write->before)
            add_word(write->address), add_place((Value *)write->address);
    }
    return finish();
}
