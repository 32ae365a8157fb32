// Lengths, membership and subscripts, for each kind of value.
#include "runtime.h"

int64_t length_of(Value v) {
    switch (kind_of(v)) {
    case KIND_STRING: return as_string(v)->length;
    case KIND_TUPLE: return is_pair(v) ? 2 : words_of(v);
    case KIND_LIST:
    case KIND_DICT:
    case KIND_SET: return int_of(items_of(v)[0]);
    case KIND_VIEW: return length_of(((Iterator *)v)->source);
    case KIND_RANGE: return range_length(v);
    case KIND_ARRAY:
        return as_array(v)->ndim ? as_array(v)->shape[0] : raise_error(CLASS_TYPE_ERROR);
    case KIND_INSTANCE: {
        Value method = special_method(v, NAME("__len__"));
        if (!method && !has_trait(v, TRAIT_ENUM)) raise_error(CLASS_TYPE_ERROR);
        int64_t length = int_of(index_value(method ? CALL(method, v) : HOST("len", v)));
        return length < 0 ? raise_error(CLASS_VALUE_ERROR) : length;
    }
    case KIND_CLASS:
    case KIND_FOREIGN: return int_of(HOST("len", v));
    default: raise_error(CLASS_TYPE_ERROR);
    }
}

static bool range_contains(Value range, Value item) {
    int64_t offset = int_of(item) - int_of(((Span *)range)->start),
            step = int_of(((Span *)range)->step);
    return offset % step == 0 && offset / step >= 0 && offset / step < range_length(range);
}

static bool search(Value container, Value wanted) {
    FOR_EACH (item, container) {
        if (same_or_equal(item, wanted)) return true;
    }
    return false;
}

static NOINLINE bool contains_by_kind(Value container, Value item) {
    switch (kind_of(container)) {
    case KIND_TUPLE: return sequence_find(container, item) != INT(-1);
    case KIND_DICT: return dict_find(container, item);
    case KIND_STRING: return string_contains(container, unwrapped(item)) == TRUE;
    case KIND_RANGE:
        return is_int(item) ? range_contains(container, item) : search(container, item);
    case KIND_VIEW:
        if (is_exactly(container, CLASS_KEYS))
            return dict_find(((Iterator *)container)->source, item);
        return search(container, item);
    case KIND_ARRAY: {
        Value equal = compare(OP_EQ, container, item), found = array_count_true(equal);
        return found == NOT_IMPLEMENTED ? HOST("contains", container, item) == TRUE
                                        : found != INT(0);
    }
    case KIND_INSTANCE: {
        Value method = special_method(container, NAME("__contains__"));
        if (method) return truth(CALL(method, container, item));
        if (!has_trait(container, TRAIT_ENUM)) return search(container, item);
        return HOST("contains", container, item) == TRUE;
    }
    case KIND_CLASS:
    case KIND_FOREIGN: return HOST("contains", container, item) == TRUE;
    default: return search(container, item);
    }
}

bool contains(Value container, Value item) {
    if (is_kind(container, KIND_SET)) return set_has(container, item) == TRUE;
    if (is_kind(container, KIND_LIST) && is_exactly(item, CLASS_STR))
        return has_string(list_items(container), list_length(container), item);
    if (is_kind(container, KIND_LIST)) return sequence_find(container, item) != INT(-1);
    return contains_by_kind(container, item);
}

static Value dict_item(Value dict, Value key) {
    Value found = dict_find(dict, key);
    if (found) return found;
    Value method = special_method(dict, NAME("__missing__"));
    return method ? CALL(method, dict, key) : raise_key_error(key);
}

INLINE int8_t *colour_at(Value v, Value index) {
    return is_pair(index) ? colour_cell(v, first_of(index), second_of(index)) : NULL;
}

static NOINLINE Value item_by_kind(Value v, Value index) {
    switch (kind_of(v)) {
    case KIND_TUPLE:
        if (is_object(v) && is_int(index) && (uint64_t)int_of(index) < (uint64_t)words_of(v))
            return items_of(v)[int_of(index)];
        return sequence_item(v, index);
    case KIND_LIST: return sequence_item(v, index);
    case KIND_DICT: return dict_item(v, index);
    case KIND_STRING: return string_item(v, index);
    case KIND_INSTANCE: {
        Value method = special_method(v, NAME("__getitem__"));
        if (method) return CALL(method, v, index);
        return has_trait(v, TRAIT_ENUM) ? HOST("getitem", v, index) : raise_error(CLASS_TYPE_ERROR);
    }
    case KIND_RANGE:
        if (!is_int(index)) return HOST("getitem", v, index);
        return INT(int_of(((Span *)v)->start) +
                   int_of(((Span *)v)->step) * checked_position(index, range_length(v)));
    case KIND_SET:
    case KIND_VIEW: raise_error(CLASS_TYPE_ERROR);
    default:
        return is_int(v) || v == NONE ? raise_error(CLASS_TYPE_ERROR) : HOST("getitem", v, index);
    }
}

Value get_item_slowly(Value v, Value index) {
    int8_t *cell = colour_at(v, index);
    if (cell) return SCALAR(CLASS_INT8, *cell);
    return is_kind(v, KIND_ARRAY) ? array_item(v, index) : item_by_kind(v, index);
}

static Value method_for_writing(Value v, Value name) {
    if (is_kind(v, KIND_FOREIGN)) HOST("constant", v), refuse("writing to such an array or object");
    return bound(special_method(v, name), CLASS_TYPE_ERROR);
}

static bool is_list_slice(Value v, Value index) {
    return is_kind(index, KIND_SLICE) && !is_exactly(v, CLASS_DEQUE);
}

static NOINLINE void set_item_by_kind(Value v, Value index, Value item) {
    switch (kind_of(v)) {
    case KIND_ARRAY: return array_set_item(v, index, item);
    case KIND_DICT: return dict_set(v, index, item);
    case KIND_LIST:
        if (is_list_slice(v, index)) return list_set_slice(v, index, item);
        return put(list_items(v) + checked_position(index, list_length(v)), item);
    default: CALL(method_for_writing(v, NAME("__setitem__")), v, index, item);
    }
}

// So that the common case needs no stack frame.
static NOINLINE void open_and_set(Value v, int8_t *cell, int8_t colour) {
    open_bytes(as_array(v)->buffer);
    *cell = colour;
}

void set_item_slowly(Value v, Value index, Value item) {
    int8_t *cell = colour_at(v, index);
    if (tag_of(item) == TAG_SCALAR && cell && class_id_of(item) == CLASS_INT8)
        item = INT(payload_of(item));
    if (!cell || !is_int(item) || !fits_bits(item, 9) || as_array(v)->is_read_only)
        return set_item_by_kind(v, index, item);
    if (!is_open(as_array(v)->buffer)) return open_and_set(v, cell, int_of(item));
    *cell = int_of(item);
}

void delete_item(Value v, Value index) {
    switch (kind_of(v)) {
    case KIND_ARRAY: raise_error(CLASS_VALUE_ERROR);
    case KIND_LIST:
        return is_list_slice(v, index) ? list_delete_slice(v, index) : (void)list_pop(v, index);
    case KIND_DICT:
        if (!dict_pop(v, index, 0) && !special_method(v, NAME("__delitem__")))
            raise_key_error(index);
        return; // Of the dicts, only a Counter has that method, and it forgives a missing key.
    default: CALL(method_for_writing(v, NAME("__delitem__")), v, index);
    }
}
