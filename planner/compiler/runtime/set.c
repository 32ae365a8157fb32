// The hash table of a set. Games loop over sets of positions, so each key must land where CPython
// puts it: the probing, the reuse of removed places and the sizes below are all CPython's.
#include "runtime.h"

enum { SMALLEST = 8, LINEAR_PROBES = 9, PERTURB_SHIFT = 5 };

static Value *places(Value set) { return items_of(as_set(set)->table); }
static uint64_t mask_of(Value set) { return words_of(as_set(set)->table) - 1; }
static int64_t count(Value set) { return int_of(as_set(set)->length); }
static bool is_key(Value v) { return v && v != REMOVED_KEY; }
static Value new_table(int64_t size) { return allocate_zeroed(KIND_STORE, CLASS_OBJECT, size); }

Value new_set(void) {
    Set *made = as_set(allocate(KIND_SET, CLASS_SET, 4));
    *made = (Set){made->header, INT(0), INT(0), INT(0), new_table(SMALLEST)};
    return (Value)made;
}

Value set_from(Value iterable) {
    Value made = new_set();
    set_update(made, iterable);
    return made;
}

// The very same table, unlike `set_copy`.
Value set_clone(Value v) {
    Set *made = as_set(allocate(KIND_SET, CLASS_SET, 4));
    *made = *as_set(v);
    made->table = new_store(mask_of(v) + 1, places(v));
    return (Value)made;
}

INLINE bool matches(Value there, Value key, int64_t hash) {
    if (there == key) return true;
    if (differ_plainly(there, key)) return false;
    return hash_of(there) == hash && same_or_equal(there, key);
}

// The place of `key`, or else the empty one that ends the search. With no key, nothing matches.
INLINE Value *probe(Value table, Value key, int64_t hash, Value **removed) {
    uint64_t mask = words_of(table) - 1, perturb = hash;
    for (uint64_t i = hash & mask;; i = (i * 5 + 1 + (perturb >>= PERTURB_SHIFT)) & mask) {
        Value *place = items_of(table) + i;
        for (int left = i + LINEAR_PROBES <= mask ? LINEAR_PROBES : 0; left >= 0; left--, place++) {
            if (!*place) return place;
            if (*place == REMOVED_KEY)
                *removed = place;
            else if (key && matches(*place, key, hash))
                return place;
        }
    }
}

INLINE Value *find(Value set, Value key) {
    Value *removed;
    if (is_exactly(key, CLASS_SET)) key = with_class(set_from(key), classes[CLASS_FROZENSET]);
    return probe(as_set(set)->table, key, hash_of(key), &removed);
}

static Value *empty_place(Value table, Value key) {
    Value *removed;
    return probe(table, 0, hash_of(key), &removed);
}

static void resize(Value set, int64_t least) {
    int64_t size = SMALLEST;
    while (size <= least) size *= 2;
    if (size == SMALLEST && mask_of(set) + 1 == SMALLEST &&
        as_set(set)->fill == as_set(set)->length)
        return;
    Value table = new_table(size);
    for (uint64_t i = 0; i <= mask_of(set); i++)
        if (is_key(places(set)[i])) *empty_place(table, places(set)[i]) = places(set)[i];
    put(&as_set(set)->table, table);
    put(&as_set(set)->fill, as_set(set)->length);
}

static void grow(Value set) { resize(set, count(set) * (count(set) > 50000 ? 2 : 4)); }

static bool would_crowd(Value set, int64_t more) {
    return (int_of(as_set(set)->fill) + more) * 5 >= (int64_t)mask_of(set) * 3;
}

static NOINLINE Value has_slowly(Value set, Value key) { return BOOL(*find(set, key)); }

// Most searches end in the first run of places, among words that need no call to compare.
Value set_has(Value set, Value key) {
    bool is_hashed = is_kind(key, KIND_STRING) && as_string(key)->hash != -1;
    if (!is_hashed && !is_pair(key) && !is_int(key)) return has_slowly(set, key);
    uint64_t i = (is_hashed ? as_string(key)->hash : hash_word(key)) & mask_of(set);
    Value *place = places(set) + i,
          *last = place + (i + LINEAR_PROBES <= mask_of(set)) * LINEAR_PROBES;
    for (; place <= last; place++) {
        if (!*place || *place == key) return BOOL(*place);
        if (*place == REMOVED_KEY || !compare_as_words(*place, key)) break;
    }
    return has_slowly(set, key);
}

void set_add(Value v, Value key) {
    Set *set = as_set(v);
    Value *removed = NULL, *place = probe(set->table, key, hash_of(key), &removed);
    if (*place) return;
    put(removed ? removed : place, key);
    put(&set->length, set->length + 2);
    if (removed) return;
    put(&set->fill, set->fill + 2);
    if (would_crowd(v, 0)) grow(v);
}

static Value take(Value set, Value *place) {
    Value key = *place;
    put(place, REMOVED_KEY);
    put(&as_set(set)->length, as_set(set)->length - 2);
    return key;
}

Value set_discard(Value set, Value key) {
    Value *place = find(set, key);
    return BOOL(*place && take(set, place));
}

Value set_pop(Value set) {
    if (!count(set)) raise_error(CLASS_KEY_ERROR);
    if (rules) check_order(set);
    uint64_t i = int_of(as_set(set)->finger) & mask_of(set);
    while (!is_key(places(set)[i])) i = (i + 1) & mask_of(set);
    put(&as_set(set)->finger, INT(i + 1));
    return take(set, places(set) + i);
}

void set_take_table(Value set, Value other) {
    put(&as_set(set)->table, as_set(other)->table);
    put(&as_set(set)->length, as_set(other)->length);
    put(&as_set(set)->fill, as_set(other)->fill);
}

void set_clear(Value set) {
    if (as_set(set)->fill != INT(0) || mask_of(set) >= SMALLEST) set_take_table(set, new_set());
}

void set_drop_removed(Value set) {
    if ((uint64_t)(int_of(as_set(set)->fill) - count(set)) > mask_of(set) / 4) grow(set);
}

static void merge_into_empty(Value set, Value other) {
    bool alike = mask_of(set) == mask_of(other) && as_set(other)->fill == as_set(other)->length;
    for (uint64_t i = 0; i <= mask_of(other); i++) {
        Value key = places(other)[i];
        if (is_key(key)) put(alike ? places(set) + i : empty_place(as_set(set)->table, key), key);
    }
    put(&as_set(set)->length, as_set(other)->length);
    put(&as_set(set)->fill, as_set(other)->length);
}

void set_update(Value set, Value iterable) {
    bool is_set = is_kind(iterable, KIND_SET);
    if (is_set && (iterable == set || !count(iterable))) return;
    if ((is_set || is_exactly(iterable, CLASS_DICT)) && would_crowd(set, length_of(iterable)))
        resize(set, (count(set) + length_of(iterable)) * 2);
    if (is_set && as_set(set)->fill == INT(0)) return merge_into_empty(set, iterable);
    FOR_EACH_IN_ANY_ORDER (key, iterable) set_add(set, key);
}
