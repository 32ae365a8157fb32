// Unions, intersections and differences. Each walks the operand that CPython walks, since that
// decides the order of the result.
#include "runtime.h"

static bool has(Value set, Value key) { return set_has(set, key) == TRUE; }

static Value empty_like(Value set) {
    bool frozen = is_subclass(class_id_of(set), CLASS_FROZENSET);
    return with_class(new_set(), classes[frozen ? CLASS_FROZENSET : CLASS_SET]);
}

Value set_copy(Value set) {
    Value made = empty_like(set);
    set_update(made, set);
    return made;
}

Value set_union(Value set, Value iterable) {
    Value made = set_copy(set);
    if (iterable != set) set_update(made, iterable);
    return made;
}

Value set_intersection(Value set, Value iterable) {
    if (iterable == set) return set_copy(set);
    Value made = empty_like(set), walked = iterable;
    bool is_set = is_kind(iterable, KIND_SET);
    if (is_set && length_of(iterable) > length_of(set)) walked = set, set = iterable;
    FOR_EACH_IN_ANY_ORDER (key, walked) {
        if (!has(set, key)) continue;
        set_add(made, key);
        if (!is_set && length_of(made) >= length_of(set)) break;
    }
    return made;
}

void set_difference_update(Value set, Value iterable) {
    if (iterable == set) return set_clear(set);
    FOR_EACH_IN_ANY_ORDER (key, iterable) set_discard(set, key);
    set_drop_removed(set);
}

Value set_difference(Value set, Value iterable) {
    bool is_table = is_kind(iterable, KIND_SET) || is_exactly(iterable, CLASS_DICT);
    if (!is_table || length_of(set) >> 2 > length_of(iterable)) {
        Value made = set_copy(set);
        set_difference_update(made, iterable);
        return made;
    }
    Value made = empty_like(set);
    FOR_EACH_IN_ANY_ORDER (key, set) {
        if (!contains(iterable, key)) set_add(made, key);
    }
    return made;
}

void set_symmetric_update(Value set, Value iterable) {
    if (iterable == set) return set_clear(set);
    bool is_table = is_kind(iterable, KIND_SET) || is_exactly(iterable, CLASS_DICT);
    FOR_EACH_IN_ANY_ORDER (key, is_table ? iterable : set_from(iterable)) {
        if (set_discard(set, key) == FALSE) set_add(set, key);
    }
}

Value set_symmetric_difference(Value set, Value iterable) {
    Value made = empty_like(set);
    set_update(made, iterable);
    set_symmetric_update(made, set);
    return made;
}

// Of sets, or of a dict's keys or items.
bool is_subset(Value a, Value b) {
    if (length_of(a) > length_of(b)) return false;
    FOR_EACH_IN_ANY_ORDER (key, a) {
        if (!contains(b, key)) return false;
    }
    return true;
}
