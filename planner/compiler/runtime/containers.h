// Strings, tuples, lists, dicts and sets. Their counts are stored as Python ints, so that the
// collector can read every word of a container as a value.
#pragma once

#include "object.h"

// Every string is permanent and unique, so two are equal only if they are one. The text is UTF-8.
typedef struct {
    Header header;
    int64_t hash; // CPython's, or -1 until the host has been asked.
    int32_t size, length;
    char text[];
} String;

// Also a deque, whose `extra` is its maxlen. The store's unused places hold 0.
typedef struct {
    Header header;
    Value length, store, extra;
} List;

// `entries` has a hash, a key and a value for each of `used` items, in the order of insertion,
// and the key of a removed one is 0. `index` is a hash table of their positions, or 0 while there
// are few. `extra` is a defaultdict's factory.
typedef struct {
    Header header;
    Value length, used, entries, index, extra;
} Dict;

// The table is probed and resized as CPython's is, since that decides the order of iteration.
// `fill` also counts the removed keys that still take a place, and `finger` is where `pop` goes on.
typedef struct {
    Header header;
    Value length, fill, finger, table;
} Set;

// A range or a slice.
typedef struct {
    Header header;
    Value start, stop, step;
} Span;

// What `iter()` gives. A dict's view is the same without the position.
typedef struct {
    Header header;
    Value source, position;
} Iterator;

// The positions that a slice picks from a sequence.
typedef struct {
    int64_t start, step, count;
} Selection;

#define REMOVED_KEY SCALAR(CLASS_NONE, 1)

INLINE String *as_string(Value v) { return (String *)v; }
INLINE List *as_list(Value v) { return (List *)v; }
INLINE Dict *as_dict(Value v) { return (Dict *)v; }
INLINE Set *as_set(Value v) { return (Set *)v; }
INLINE int64_t list_length(Value v) { return int_of(as_list(v)->length); }
INLINE Value *list_items(Value v) { return items_of(as_list(v)->store); }
INLINE bool is_exactly(Value v, ClassId id) { return is_object(v) && header_of(v)->class_id == id; }

// A string from a C literal, made once.
#define NAME(literal)                                                                              \
    __extension__({                                                                                \
        static Value made;                                                                         \
        made ? made : (made = new_string(literal, sizeof(literal) - 1));                           \
    })

// string.c
Value new_string(const char *text, int64_t size);
void strings_close(void);
int64_t string_hash(Value v);
int string_order(Value a, Value b);
Value string_item(Value v, Value index);
Value string_of_int(Value v);
Value string_of_serial(Value v);
Value plain_string(Value v);
Value string_join(Value separator, Value list);
Value string_concatenate(int count, const Value *parts);
Value string_contains(Value v, Value part);
Value string_has_affix(Value v, Value affix, Value at_end);
Value string_split(Value v, Value separator);

// tuple.c
Value new_tuple(int64_t count, const Value *items);
Value new_store(int64_t count, const Value *items);
Value tuple_from(Value iterable);
Value new_named_tuple(Value cls, Value list);
Value with_class(Value made, Value cls);
Value new_slice(Value start, Value stop, Value step);
Value new_range(Value start, Value stop, Value step);
Value span_part(Value span, Value which);
int64_t range_length(Value range);
Selection select_slice(Value slice, int64_t length);
int64_t checked_position(Value index, int64_t length);

// The items of a list or a tuple. `spare` receives those of a pair.
INLINE Value *sequence_items(Value v, int64_t *count, Value spare[2]) {
    if (is_pair(v)) {
        spare[0] = first_of(v), spare[1] = second_of(v), *count = 2;
        return spare;
    }
    bool is_list = header_of(v)->kind == KIND_LIST;
    *count = is_list ? list_length(v) : words_of(v);
    return is_list ? list_items(v) : items_of(v);
}

INLINE Value new_pair(Value a, Value b) {
    if (fits_pair(a, b)) return pack_pair(a, b);
    return new_tuple(2, (Value[]){a, b});
}

// list.c
Value new_list(int64_t count, const Value *items);
Value list_from(Value iterable);
Value list_from_literal(Value constant);
void list_append(Value list, Value item);
void list_extend(Value list, Value iterable);
void list_insert(Value list, Value index, Value item);
Value list_pop(Value list, Value index);
void list_clear(Value list);
void list_reverse(Value list);
void list_set_slice(Value list, Value slice, Value iterable);
void list_delete_slice(Value list, Value slice);
Value sequence_item(Value sequence, Value index);
Value sequence_find(Value sequence, Value item);
Value sequence_concatenate(Value a, Value b);
Value sequence_repeat(Value sequence, int64_t times);
Value extra_of(Value container);
void set_extra(Value container, Value v);

// sort.c
void list_sort(Value list, Value key, Value reverse);
Value list_in_any_order(Value iterable);

// dict.c
Value new_dict(void);
Value dict_copy(Value dict);
Value dict_find(Value dict, Value key);
Value dict_get(Value dict, Value key, Value otherwise);
void dict_set(Value dict, Value key, Value item);
Value dict_pop(Value dict, Value key, Value otherwise);
Value dict_last_key(Value dict);
void dict_clear(Value dict);
void dict_merge(Value dict, Value other);
void dict_merge_keywords(Value dict, Value other);
bool dicts_equal(Value a, Value b);
Value new_view(Value dict, Value which);
int64_t dict_index_size(int64_t capacity);
void dict_fill_index(Value dict);

// set.c
Value new_set(void);
Value set_from(Value iterable);
Value set_clone(Value set);
Value set_has(Value set, Value key);
void set_add(Value set, Value key);
Value set_discard(Value set, Value key);
Value set_pop(Value set);
void set_clear(Value set);
void set_update(Value set, Value iterable);
void set_drop_removed(Value set);
void set_take_table(Value set, Value other);

// set_algebra.c
Value set_copy(Value set);
Value set_union(Value set, Value iterable);
Value set_intersection(Value set, Value iterable);
Value set_difference(Value set, Value iterable);
Value set_symmetric_difference(Value set, Value iterable);
void set_difference_update(Value set, Value iterable);
void set_symmetric_update(Value set, Value iterable);
bool is_subset(Value a, Value b);

// iteration.c
Value iterable_slowly(Value v);
Value first_position_slowly(Value source);
Value first_position_unchecked(Value source);
Value next_slowly(Value source, Value *position);
Value new_iterator(Value v);
Value next_or(Value iterator, Value otherwise);
Value unpack_slowly(Value v, int64_t count);
Value unpack_starred(Value v, Value before, Value after);

// A source for `next_item`.
INLINE Value iterable_of(Value v) { return is_exactly(v, CLASS_LIST) ? v : iterable_slowly(v); }

INLINE Value first_position(Value source) {
    return is_exactly(source, CLASS_LIST) ? INT(0) : first_position_slowly(source);
}

// Loops keep a source and a position. Returns 0 at the end.
INLINE Value next_item(Value source, Value *position) {
    if (LIKELY(is_exactly(source, CLASS_LIST))) {
        if (*position >= as_list(source)->length) return 0;
        *position += 2;
        return list_items(source)[int_of(*position) - 1];
    }
    Value moved = *position, item = next_slowly(source, &moved); // So it can stay in a register.
    *position = moved;
    return item;
}

#define FOR_EACH(item, iterable)                                                                   \
    for (Value source_ = iterable_of(iterable), position_ = first_position(source_), item;         \
         (item = next_item(source_, &position_));)

// Where a proof need not hear of it, since the order can only decide that of another set.
#define FOR_EACH_IN_ANY_ORDER(item, iterable)                                                      \
    for (Value source_ = iterable_of(iterable), position_ = first_position_unchecked(source_),     \
               item;                                                                               \
         (item = next_item(source_, &position_));)

// A pair or a tuple with the `count` items of `v`, for `unpacked_item`.
INLINE Value unpack(Value v, int64_t count) {
    if (count == 2 && is_pair(v)) return v;
    return is_kind(v, KIND_TUPLE) && words_of(v) == count ? v : unpack_slowly(v, count);
}

INLINE Value unpacked_item(Value v, int64_t count, int64_t i) {
    if (count == 2 && is_pair(v)) return i ? second_of(v) : first_of(v);
    return items_of(v)[i];
}

// copy.c
Value shallow_copy(Value v);
Value deep_copy(Value v, Value memo);
