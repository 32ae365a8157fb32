// Lists, and what they have in common with tuples.
#include "runtime.h"

enum { MOST_MOVED = 24 };

Value new_list(int64_t count, const Value *items) {
    List *made = as_list(allocate(KIND_LIST, CLASS_LIST, 3));
    Value store = allocate(KIND_STORE, CLASS_OBJECT, count);
    if (count) memcpy(items_of(store), items, count * sizeof(Value));
    *made = (List){made->header, INT(count), store, NONE};
    return (Value)made;
}

static bool is_sequence(Value v) { return kind_of(v) == KIND_LIST || kind_of(v) == KIND_TUPLE; }

Value list_from(Value iterable) {
    if (is_sequence(iterable) && class_id_of(iterable) < BUILT_IN_CLASSES) {
        int64_t count;
        Value spare[2], *items = sequence_items(iterable, &count, spare);
        return new_list(count, items);
    }
    Value made = new_list(0, NULL);
    FOR_EACH (item, iterable) list_append(made, item);
    return made;
}

// A fresh copy of nested lists of constants.
Value list_from_literal(Value constant) {
    Value made = list_from(constant), *items = list_items(made);
    for (int64_t i = 0; i < list_length(made); i++)
        if (is_kind(items[i], KIND_LIST)) items[i] = list_from_literal(items[i]);
    return made;
}

static NOINLINE void renew_store(Value list, int64_t size) {
    Value store = allocate_zeroed(KIND_STORE, CLASS_OBJECT, size);
    memcpy(items_of(store), list_items(list), list_length(list) * sizeof(Value));
    put(&as_list(list)->store, store);
}

INLINE void reserve(Value list, int64_t count) {
    if (count > words_of(as_list(list)->store)) renew_store(list, count + count / 2 + 3);
}

void list_append(Value list, Value item) {
    int64_t length = list_length(list);
    reserve(list, length + 1);
    put(list_items(list) + length, item);
    put(&as_list(list)->length, INT(length + 1));
}

// Puts `count` new items in the place of the `removed` that begin at `start`.
static void splice(Value list, int64_t start, int64_t removed, int64_t count, const Value *added) {
    int64_t length = list_length(list), shift = count - removed;
    // A new store takes one entry in the journal, where each word that moves would take its own.
    if (shift && length - start > MOST_MOVED && list_items(list) < heap.young)
        renew_store(list, length + MAX(shift, 0) + 3);
    reserve(list, length + shift);
    Value *items = list_items(list);
    if (shift && items >= heap.young) {
        memmove(items + start + count, items + start + removed,
                (length - start - removed) * sizeof(Value));
        for (int64_t i = length + shift; i < length; i++) items[i] = 0;
    } else if (shift > 0)
        for (int64_t i = length; i-- > start + removed;) put(items + i + shift, items[i]);
    else if (shift < 0)
        for (int64_t i = start + count; i < length; i++)
            put(items + i, i - shift < length ? items[i - shift] : 0);
    for (int64_t i = 0; i < count; i++) put(items + start + i, added[i]);
    put(&as_list(list)->length, INT(length + shift));
}

void list_extend(Value list, Value iterable) {
    if (is_exactly(iterable, CLASS_LIST) || iterable == list)
        return splice(list, list_length(list), 0, list_length(iterable), list_items(iterable));
    FOR_EACH (item, iterable) list_append(list, item);
}

void list_insert(Value list, Value index, Value item) {
    int64_t length = list_length(list), n = int_of(index_value(index));
    splice(list, n < 0 ? MAX(n + length, 0) : MIN(n, length), 0, 1, &item);
}

Value list_pop(Value list, Value index) {
    int64_t position = checked_position(index, list_length(list));
    Value item = list_items(list)[position];
    splice(list, position, 1, 0, NULL);
    return item;
}

void list_clear(Value list) {
    if (!list_length(list)) return;
    put(&as_list(list)->store, new_store(0, NULL));
    put(&as_list(list)->length, INT(0));
}

void list_reverse(Value list) {
    Value *items = list_items(list);
    for (int64_t i = 0, j = list_length(list) - 1; i < j; i++, j--) {
        Value item = items[i];
        put(items + i, items[j]);
        put(items + j, item);
    }
}

void list_set_slice(Value list, Value slice, Value iterable) {
    Value added = list_from(iterable);
    Selection picked = select_slice(slice, list_length(list));
    if (picked.step == 1)
        return splice(list, picked.start, picked.count, list_length(added), list_items(added));
    if (picked.count != list_length(added)) raise_error(CLASS_VALUE_ERROR);
    for (int64_t i = 0; i < picked.count; i++)
        put(list_items(list) + picked.start + i * picked.step, list_items(added)[i]);
}

void list_delete_slice(Value list, Value slice) {
    Selection picked = select_slice(slice, list_length(list));
    if (picked.step == 1) return splice(list, picked.start, picked.count, 0, NULL);
    for (int64_t i = 0; i < picked.count; i++) {
        int64_t latest_first = picked.step < 0 ? i : picked.count - 1 - i;
        splice(list, picked.start + latest_first * picked.step, 1, 0, NULL);
    }
}

static Value new_like(Value sequence, int64_t count, const Value *items) {
    if (class_id_of(sequence) == CLASS_DEQUE) refuse("slicing, adding or repeating a deque");
    return kind_of(sequence) == KIND_LIST ? new_list(count, items) : new_tuple(count, items);
}

Value sequence_item(Value sequence, Value index) {
    int64_t count;
    Value spare[2], *items = sequence_items(sequence, &count, spare);
    if (!is_kind(index, KIND_SLICE)) return items[checked_position(index, count)];
    Selection picked = select_slice(index, count);
    if (picked.step == 1) return new_like(sequence, picked.count, items + picked.start);
    Value *chosen = scratch(picked.count * sizeof(Value));
    for (int64_t i = 0; i < picked.count; i++) chosen[i] = items[picked.start + i * picked.step];
    return new_like(sequence, picked.count, chosen);
}

// The position of the first equal item, or -1.
Value sequence_find(Value sequence, Value item) {
    int64_t count;
    Value spare[2], *items = sequence_items(sequence, &count, spare);
    for (int64_t i = 0; i < count; i++)
        if (same_or_equal(items[i], item)) return INT(i);
    return INT(-1);
}

Value sequence_concatenate(Value a, Value b) {
    int64_t count, more;
    Value spare[4], *first = sequence_items(a, &count, spare);
    Value *second = sequence_items(b, &more, spare + 2),
          *all = scratch((count + more) * sizeof(Value));
    memcpy(all, first, count * sizeof(Value));
    memcpy(all + count, second, more * sizeof(Value));
    return new_like(a, count + more, all);
}

Value sequence_repeat(Value sequence, int64_t times) {
    int64_t count;
    Value spare[2], *items = sequence_items(sequence, &count, spare);
    times = count ? MIN(MAX(times, 0), INT32_MAX) : 0;
    Value *all = scratch(count * times * sizeof(Value));
    for (int64_t turn = 0; turn < times; turn++)
        for (int64_t i = 0; i < count; i++) all[turn * count + i] = items[i];
    return new_like(sequence, count * times, all);
}

static Value *extra_place(Value v) {
    return is_kind(v, KIND_LIST) ? &as_list(v)->extra : &as_dict(v)->extra;
}

Value extra_of(Value container) { return *extra_place(container); }
void set_extra(Value container, Value v) { put(extra_place(container), v); }
