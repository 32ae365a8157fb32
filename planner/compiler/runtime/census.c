// Hashes the objects in the lists and dicts that steps change, for a game that keeps no sprites.
//
// Such a game's memory is full of caches and flags, and of objects that are not in play. So only
// members count, by their ints and strings alone. Two that are alike may then change places.
#include "runtime.h"

enum { DEEPEST_CONTAINER = 3, MOST_MEMBERS = 4000 };

static uint64_t at_start[MOST_VARIABLES]; // By root.
static int room;
static int64_t effort;

// Each slot is mixed in alone, so that the products need not wait for one another.
static uint64_t hash_slots(Value v) {
    uint64_t sum = class_id_of(v);
    for (int slot = 2; slot <= words_of(v); slot++) {
        Value field = ((Value *)v)[slot];
        if (is_int(field)) sum += mix(field, slot);
        if (field && is_kind(field, KIND_STRING)) sum += mix((Value *)field - heap.base, slot);
    }
    return effort += words_of(v) / 8, sum;
}

// An old object that no step has written to can only be where it was, or gone.
uint64_t likeness_of(Value v) {
    return is_permanent(v) && !has_roots(v) ? (uint64_t)((Value *)v - heap.base) : hash_slots(v);
}

static uint64_t members_of(Value v, uint64_t path, int depth);

static uint64_t member(Value v, uint64_t path, uint64_t place, int depth) {
    if (!v || !is_object(v) || room-- <= 0) return 0;
    if (kind_of(v) != KIND_INSTANCE) return members_of(v, mix(path, place), depth - 1);
    return effort++, mix(path, likeness_of(v));
}

// The order of a list's objects is left out, since removing and adding one changes that.
static uint64_t members_of(Value v, uint64_t path, int depth) {
    uint64_t sum = 0;
    if (!v || !is_object(v) || !depth) return 0;
    if (kind_of(v) == KIND_LIST)
        for (int64_t i = 0; i < list_length(v); i++)
            sum += member(list_items(v)[i], path, i, depth);
    if (kind_of(v) == KIND_DICT)
        for (int64_t i = 0; i < int_of(as_dict(v)->used); i++) {
            Value *entry = items_of(as_dict(v)->entries) + 3 * i;
            if (entry[1]) sum += member(entry[2], mix(path, digest_of(entry[1], 2)), 0, depth);
        }
    return sum;
}

static uint64_t count_root(int root) {
    MemoryVariable *variable = &memory.variables[root];
    room = MOST_MEMBERS;
    bool counts = variable->place && !variable->is_history;
    return counts ? members_of(*variable->place, root, DEEPEST_CONTAINER) : 0;
}

// The game must stand at the level's start.
void census_begin(void) {
    for (int root = 1; root < memory.count && memory.takes_census; root++)
        at_start[root] = count_root(root);
}

uint64_t census_take(int64_t *spent) {
    uint64_t sum = effort = 0;
    for (int root = 1; root < memory.count && memory.takes_census; root++)
        if (is_awake[root]) sum += count_root(root) - at_start[root];
    return *spent += effort, sum;
}
