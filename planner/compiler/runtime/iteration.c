// Looping over each kind of value, and unpacking.
//
// A position is a Python int. For a dict, a set or a deque its upper half holds a stamp of how the
// loop found it, since Python raises if that changes.
#include "runtime.h"

enum { LENGTH_BITS = 16, LENGTH_MASK = (1 << LENGTH_BITS) - 1 };

// The members of an enum.
static Value items_of_class(Value cls) { return look_up(cls, NAME("<members>"), 0)->member->value; }

Value iterable_slowly(Value v) {
    if (is_pair(v) || is_exactly(v, CLASS_TUPLE)) return v;
    Value method = special_method(v, NAME("__iter__"));
    if (method) return CALL(method, v);
    switch (kind_of(v = unwrapped(v))) {
    case KIND_STRING:
    case KIND_TUPLE ... KIND_RANGE:
    case KIND_ITERATOR:
    case KIND_GENERATOR: return v;
    case KIND_ARRAY: return as_array(v)->ndim ? v : raise_error(CLASS_TYPE_ERROR);
    case KIND_INSTANCE:
        if (special_method(v, NAME("__getitem__"))) refuse("looping by __getitem__");
        return has_trait(v, TRAIT_ENUM) ? HOST("tuple", v) : raise_error(CLASS_TYPE_ERROR);
    case KIND_CLASS: return items_of_class(v);
    case KIND_FOREIGN: return HOST("tuple", v);
    default: raise_error(CLASS_TYPE_ERROR);
    }
}

static bool keeps_length(Value source) {
    Kind kind = kind_of(source);
    return (kind >= KIND_DICT && kind <= KIND_VIEW) || is_exactly(source, CLASS_DEQUE);
}

Value first_position_slowly(Value source) {
    if (UNLIKELY(rules)) check_order(source);
    return first_position_unchecked(source);
}

// The lowest bits of the length, and above them a mark of the last key of a dict.
static int64_t stamp_of(Value source) {
    Value dict = is_kind(source, KIND_VIEW) ? ((Iterator *)source)->source : source;
    int64_t used = is_kind(dict, KIND_DICT) ? int_of(as_dict(dict)->used) : 0;
    uint64_t mark = used ? used + int_of(items_of(as_dict(dict)->entries)[3 * used - 3]) * 31 : 0;
    return (length_of(source) & LENGTH_MASK) | mark % 8191 << LENGTH_BITS;
}

Value first_position_unchecked(Value source) {
    return keeps_length(source) ? INT(stamp_of(source) << 32) : INT(0);
}

static Value next_of_dict(Value dict, ClassId view, uint32_t *i) {
    for (; *i < int_of(as_dict(dict)->used); ++*i) {
        Value *entry = items_of(as_dict(dict)->entries) + 3 * *i, key = entry[1], value = entry[2];
        if (key)
            return view == CLASS_ITEMS ? new_pair(key, value) : view == CLASS_KEYS ? key : value;
    }
    return 0;
}

static Value next_of_set(Value set, uint32_t *i) {
    for (Value table = as_set(set)->table; *i < words_of(table); ++*i) {
        Value key = items_of(table)[*i];
        if (key && key != REMOVED_KEY) return key;
    }
    return 0;
}

static Value next_of_iterator(Iterator *iterator) {
    if (!iterator->source) return 0;
    Value position = iterator->position, item = next_item(iterator->source, &position);
    put(&iterator->position, position);
    if (!item) put(&iterator->source, 0);
    return item;
}

static Value next_of_generator(Generator *generator) {
    if (generator->locals[0] == INT(-1)) return 0;
    descend();
    Value item = generator->resume((Function *)generator->function, generator->locals);
    ascend();
    return item;
}

static Value next_by_method(Value v) {
    Value method = bound(special_method(v, NAME("__next__")), CLASS_TYPE_ERROR);
    Handler handler;
    enter_handler(&handler, false);
    if (CAUGHT(handler)) {
        if (is_subclass(class_id_of(failure.exception), CLASS_STOP_ITERATION)) return 0;
        raise_exception(failure.exception);
    }
    Value item = CALL(method, v);
    leave_handler(&handler);
    return item;
}

static Value item_at(Value source, uint32_t *i) {
    Span *range = (Span *)source;
    switch (kind_of(source)) {
    case KIND_TUPLE:
        if (is_pair(source)) return *i < 2 ? unpacked_item(source, 2, *i) : 0;
        return *i < words_of(source) ? items_of(source)[*i] : 0;
    case KIND_LIST: return *i < list_length(source) ? list_items(source)[*i] : 0;
    case KIND_DICT: return next_of_dict(source, CLASS_KEYS, i);
    case KIND_VIEW: return next_of_dict(((Iterator *)source)->source, class_id_of(source), i);
    case KIND_SET: return next_of_set(source, i);
    case KIND_RANGE:
        return *i < range_length(source) ? INT(int_of(range->start) + *i * int_of(range->step)) : 0;
    case KIND_STRING:
    case KIND_ARRAY: return *i < length_of(source) ? get_item(source, INT(*i)) : 0;
    case KIND_ITERATOR: return next_of_iterator((Iterator *)source);
    case KIND_GENERATOR: return next_of_generator((Generator *)source);
    default: return next_by_method(source);
    }
}

Value next_slowly(Value source, Value *position) {
    int64_t stamp = int_of(*position) >> 32;
    uint32_t i = int_of(*position);
    if (is_kind(source, KIND_TUPLE))
        return *position += 2, i < words_of(source) ? items_of(source)[i] : 0;
    if (is_kind(source, KIND_GENERATOR)) return next_of_generator((Generator *)source);
    if (is_exactly(source, CLASS_SET) && stamp == (int_of(as_set(source)->length) & LENGTH_MASK)) {
        Value key = next_of_set(source, &i);
        return *position = INT(stamp << 32 | (uint32_t)(i + 1)), key;
    }
    int64_t change = keeps_length(source) ? stamp ^ stamp_of(source) : 0;
    if (change & LENGTH_MASK) raise_error(CLASS_RUNTIME_ERROR);
    if (change) refuse("changing the keys of a dict during a loop over it");
    Value item = item_at(source, &i);
    *position = INT(stamp << 32 | (uint32_t)(i + 1));
    return item;
}

static bool is_iterator(Value v) {
    return kind_of(v) == KIND_ITERATOR || kind_of(v) == KIND_GENERATOR ||
           kind_of(v) == KIND_INSTANCE;
}

Value new_iterator(Value v) {
    Value source = iterable_of(v);
    if (is_iterator(source)) return source;
    Iterator *made = (Iterator *)allocate(KIND_ITERATOR, CLASS_GENERATOR, 2);
    made->source = source;
    made->position = first_position(source);
    return (Value)made;
}

Value next_or(Value iterator, Value otherwise) {
    if (!is_iterator(iterator)) return HOST("next", iterator);
    Value position = INT(0), item = next_slowly(iterator, &position);
    return item ? item : otherwise;
}

Value unpack_slowly(Value v, int64_t count) {
    Value *items = scratch(count * sizeof(Value));
    int64_t found = 0;
    FOR_EACH (item, v) {
        if (found == count) raise_error(CLASS_VALUE_ERROR);
        items[found++] = item;
    }
    return found == count ? new_tuple(count, items) : raise_error(CLASS_VALUE_ERROR);
}

// For `a, *b, c = v`: a list of the items, with those in the middle gathered in a list.
Value unpack_starred(Value v, Value before, Value after) {
    Value all = list_from(v);
    int64_t stop = list_length(all) - int_of(after);
    if (stop < int_of(before)) raise_error(CLASS_VALUE_ERROR);
    Value middle = new_slice(before, INT(stop), NONE), gathered = sequence_item(all, middle);
    list_set_slice(all, middle, new_list(1, &gathered));
    return all;
}
