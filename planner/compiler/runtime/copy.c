// `copy.copy` and `copy.deepcopy`.
#include "runtime.h"

static bool is_atom(Value v) {
    Kind kind = kind_of(v);
    return !is_object(v) || kind <= KIND_STRING || kind == KIND_RANGE || kind >= KIND_FUNCTION ||
           has_trait(v, TRAIT_ENUM) || is_unknown(v);
}

static Value copy_instance(Value v) {
    if (special_method(v, NAME("__getstate__")) || special_method(v, NAME("__reduce__")) ||
        special_method(v, NAME("__setstate__")) || special_method(v, NAME("__reduce_ex__")))
        refuse("copying an object that has its own way to be pickled");
    Value made = new_blank(type_of(v));
    memcpy(items_of(made), items_of(v), words_of(v) * sizeof(Value));
    as_instance(made)->identity = 0;
    if (as_instance(v)->extra) as_instance(made)->extra = dict_copy(as_instance(v)->extra);
    return made;
}

static Value with_class_and_extra(Value made, Value original) {
    set_extra(made, extra_of(original));
    return with_class(made, type_of(original));
}

// A foreign object that is not a constant is refused.
static Value atom(Value v) { return is_kind(v, KIND_FOREIGN) ? HOST("constant", v) : v; }

static Value copy_one_level(Value v) {
    switch (kind_of(v)) {
    case KIND_LIST: return with_class_and_extra(list_from(v), v);
    case KIND_DICT: return with_class_and_extra(dict_copy(v), v);
    case KIND_SET: return with_class(set_from(v), type_of(v));
    case KIND_ARRAY: return array_cast(v, dtype_class(v), TRUE);
    case KIND_INSTANCE: return copy_instance(v);
    default: refuse("copying an iterator or a view");
    }
}

Value shallow_copy(Value v) {
    if (is_atom(v) || kind_of(v) == KIND_TUPLE) return atom(v);
    Value method = special_method(v, NAME("__copy__"));
    return method ? CALL(method, v) : copy_one_level(v);
}

static Value copy_deeply(Value v, Value *memo);

// Replaces each value by its copy, in an object that was only just made.
static void copy_values(Value *values, int64_t count, Value *memo) {
    for (int64_t i = 0; i < count; i++)
        if (values[i]) values[i] = copy_deeply(values[i], memo);
}

static void copy_items(Value made, Value original, Value *memo) {
    dict_clear(made);
    FOR_EACH (key, original) {
        Value value = copy_deeply(dict_find(original, key), memo);
        dict_set(made, copy_deeply(key, memo), value);
    }
}

static void copy_contents(Value made, Value original, Value *memo) {
    switch (kind_of(made)) {
    case KIND_LIST: return copy_values(list_items(made), list_length(made), memo);
    case KIND_DICT: return copy_items(made, original, memo);
    case KIND_SET:
        set_clear(made);
        FOR_EACH (key, original) set_add(made, copy_deeply(key, memo));
        return;
    case KIND_ARRAY:
        if (as_array(made)->dtype != CLASS_OBJECT) return;
        return copy_values(items_of(as_array(made)->buffer), words_of(as_array(made)->buffer),
                           memo);
    default: return copy_values(items_of(made) + 1, words_of(made) - 1, memo);
    }
}

// `memo` is a dict from addresses to copies. Nothing moves during a step, so they stay valid.
static Value copy_deeply(Value v, Value *memo) {
    if (is_atom(v)) return atom(v);
    if (!*memo) *memo = new_dict();
    Value made = dict_find(*memo, INT(v));
    if (made) return made;
    Value identity = is_kind(v, KIND_INSTANCE) ? as_instance(v)->identity : 0;
    if (identity && (made = dict_find(*memo, identity))) return made; // The game has put it there.
    Value method = special_method(v, NAME("__deepcopy__"));
    descend();
    if (method) {
        dict_set(*memo, INT(v), made = CALL(method, v, *memo));
    } else if (kind_of(v) == KIND_TUPLE || kind_of(v) == KIND_METHOD) {
        made = allocate(kind_of(v), class_id_of(v), words_of(v));
        memcpy(items_of(made), items_of(v), words_of(v) * sizeof(Value));
        copy_values(items_of(made), words_of(made), memo);
    } else {
        dict_set(*memo, INT(v), made = copy_one_level(v));
        copy_contents(made, v, memo);
    }
    ascend();
    return made;
}

Value deep_copy(Value v, Value memo) {
    if (memo == NONE) memo = 0;
    if (memo && !is_exactly(memo, CLASS_DICT)) refuse("deepcopy with such a memo");
    return copy_deeply(v, &memo);
}
