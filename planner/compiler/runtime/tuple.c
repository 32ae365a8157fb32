// Tuples, ranges and slices, and what an index means.
#include "runtime.h"

static Value new_row(Kind kind, ClassId class_id, int64_t count, const Value *items) {
    Value made = allocate(kind, class_id, count);
    for (int64_t i = 0; i < count; i++) items_of(made)[i] = items[i];
    return made;
}

Value new_tuple(int64_t count, const Value *items) {
    if (count == 2 && fits_pair(items[0], items[1])) return pack_pair(items[0], items[1]);
    return new_row(KIND_TUPLE, CLASS_TUPLE, count, items);
}

Value new_store(int64_t count, const Value *items) {
    return new_row(KIND_STORE, CLASS_OBJECT, count, items);
}

Value tuple_from(Value iterable) {
    if (class_id_of(iterable) == CLASS_TUPLE) return iterable;
    Value list = is_exactly(iterable, CLASS_LIST) ? iterable : list_from(iterable);
    return new_tuple(list_length(list), list_items(list));
}

Value new_named_tuple(Value cls, Value list) {
    return new_row(KIND_TUPLE, int_of(((Class *)cls)->id), list_length(list), list_items(list));
}

// For an object that was only just made.
Value with_class(Value made, Value cls) {
    header_of(made)->class_id = int_of(((Class *)cls)->id);
    return made;
}

Value new_slice(Value start, Value stop, Value step) {
    return new_row(KIND_SLICE, CLASS_SLICE, 3, (Value[]){start, stop, step});
}

Value new_range(Value start, Value stop, Value step) {
    Value parts[] = {index_value(start), index_value(stop), index_value(step)};
    if (parts[2] == INT(0)) raise_error(CLASS_VALUE_ERROR);
    return new_row(KIND_RANGE, CLASS_RANGE, 3, parts);
}

Value span_part(Value span, Value which) { return items_of(span)[int_of(which)]; }

static int64_t count_steps(int64_t start, int64_t stop, int64_t step) {
    if (step == 1) return MAX(stop - start, 0);
    if (step > 0) return start < stop ? (stop - start - 1) / step + 1 : 0;
    return start > stop ? (start - stop - 1) / -step + 1 : 0;
}

int64_t range_length(Value v) {
    Span *range = (Span *)v;
    return count_steps(int_of(range->start), int_of(range->stop), int_of(range->step));
}

INLINE int64_t clamp_bound(Value v, int64_t length, bool backwards, int64_t otherwise) {
    if (v == NONE) return otherwise;
    int64_t n = int_of(index_value(v));
    return n < 0 ? MAX(n + length, -backwards) : MIN(n, length - backwards);
}

Selection select_slice(Value v, int64_t length) {
    Span *slice = (Span *)v;
    int64_t step = slice->step == NONE ? 1 : int_of(index_value(slice->step));
    if (!step) raise_error(CLASS_VALUE_ERROR);
    bool backwards = step < 0;
    int64_t start = clamp_bound(slice->start, length, backwards, backwards ? length - 1 : 0);
    int64_t stop = clamp_bound(slice->stop, length, backwards, backwards ? -1 : length);
    return (Selection){start, step, count_steps(start, stop, step)};
}

int64_t checked_position(Value index, int64_t length) {
    int64_t n = int_of(index_value(index));
    if (n < -length || n >= length) raise_error(CLASS_INDEX_ERROR);
    return n < 0 ? n + length : n;
}
