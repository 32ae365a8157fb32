// Binary operators on anything but two small ints.
#include "runtime.h"

Value operator_name(Operator op, int form) {
    static const char *const stems[OPERATORS] = {
        "add", "sub", "mul",    "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and",
        "or",  "xor", "matmul", "lt",      "le",       "gt",  "ge",  "eq",     "ne"};
    static const char *const prefixes[FORMS] = {"__", "__r", "__i"};
    static const Operator mirrored[] = {OP_GT, OP_GE, OP_LT, OP_LE, OP_EQ, OP_NE};
    static Value names[OPERATORS][FORMS];
    if (op >= OP_LT && form == FORM_REFLECTED) op = mirrored[op - OP_LT], form = FORM_METHOD;
    if (!names[op][form]) {
        Value parts[] = {new_string(prefixes[form], strlen(prefixes[form])),
                         new_string(stems[op], strlen(stems[op])), NAME("__")};
        names[op][form] = string_concatenate(3, parts);
    }
    return names[op][form];
}

static Value try_method(Operator op, int form, Value self, Value other) {
    Value method = special_method(self, operator_name(op, form));
    if (method) return CALL(method, self, other);
    Value equal = op == OP_NE ? try_method(OP_EQ, form, self, other) : NOT_IMPLEMENTED;
    return equal == NOT_IMPLEMENTED ? equal : BOOL(!truth(equal));
}

// What the operands' own methods say, or NotImplemented.
Value by_special_methods(Operator op, Value a, Value b) {
    ClassId left = class_id_of(a), right = class_id_of(b);
    if (left < BUILT_IN_CLASSES && right < BUILT_IN_CLASSES) return NOT_IMPLEMENTED;
    if (is_unknown(a) || is_unknown(b)) return unknown_binary(op, a, b);
    if (is_kind(a, KIND_ARRAY)) return NOT_IMPLEMENTED;
    Value name = operator_name(op, FORM_REFLECTED);
    bool reflected_first = left != right && is_subclass(right, left) &&
                           (op >= OP_LT || special_method(a, name) != special_method(b, name));
    Value result = reflected_first ? try_method(op, FORM_REFLECTED, b, a) : NOT_IMPLEMENTED;
    if (result == NOT_IMPLEMENTED) result = try_method(op, FORM_METHOD, a, b);
    if (result == NOT_IMPLEMENTED && !reflected_first && (left != right || op >= OP_LT))
        result = try_method(op, FORM_REFLECTED, b, a);
    return result;
}

static Value set_binary(Operator op, Value a, Value b) {
    switch (op) {
    case OP_OR: return set_union(a, b);
    case OP_AND: return set_intersection(a, b);
    case OP_SUB: return set_difference(a, b);
    case OP_XOR: return set_symmetric_difference(a, b);
    default: raise_error(CLASS_TYPE_ERROR);
    }
}

// With a dict's keys or items on either side.
static Value view_binary(Operator op, Value a, Value b) {
    if (op == OP_AND) {
        if (!is_kind(a, KIND_VIEW)) return view_binary(op, b, a);
        if (is_exactly(b, CLASS_SET) && length_of(a) <= length_of(b)) return set_intersection(b, a);
        if (is_kind(b, KIND_VIEW) && length_of(b) > length_of(a)) return view_binary(op, b, a);
        Value made = new_set();
        FOR_EACH (key, b) {
            if (contains(a, key)) set_add(made, key);
        }
        return made;
    }
    if (op != OP_SUB && op != OP_OR) refuse("such an operator on a dict's keys");
    Value made = set_from(is_exactly(a, CLASS_KEYS) ? ((Iterator *)a)->source : a);
    op == OP_SUB ? set_difference_update(made, b) : set_update(made, b);
    return made;
}

static bool is_sequence(Value v) {
    return (kind_of(v) == KIND_LIST && !is_exactly(v, CLASS_DEQUE)) || kind_of(v) == KIND_TUPLE;
}

// 0 if it is not an operation on containers.
static Value container_binary(Operator op, Value a, Value b) {
    Kind left = kind_of(a), right = kind_of(b);
    if (op == OP_ADD && left == right && is_sequence(a) && is_sequence(b))
        return sequence_concatenate(a, b);
    if (op == OP_ADD && left == right && left == KIND_STRING)
        return string_concatenate(2, (Value[]){a, b});
    if (op == OP_MUL && is_sequence(a) && right == KIND_SCALAR)
        return sequence_repeat(a, int_of(index_value(b)));
    if (op == OP_MUL && is_sequence(b) && is_int(a)) return sequence_repeat(b, int_of(a));
    if (left == KIND_SET && right == KIND_SET) return set_binary(op, a, b);
    if (left == KIND_VIEW || right == KIND_VIEW) return view_binary(op, a, b);
    if (op != OP_OR || !is_exactly(a, CLASS_DICT) || !is_exactly(b, CLASS_DICT)) return 0;
    Value made = dict_copy(a);
    dict_merge(made, b);
    return made;
}

static NOINLINE Value binary_in_general(Operator op, Value a, Value b) {
    Number x, y;
    Value result;
    note_operands(op, a, b);
    if (as_number(a, &x) && as_number(b, &y)) {
        result = number_binary(op, x, y);
    } else if (is_kind(a, KIND_ARRAY) || is_kind(b, KIND_ARRAY)) {
        result = array_binary(op, a, b);
    } else if ((result = by_special_methods(op, a, b)) == NOT_IMPLEMENTED) {
        bool may_be_flag = op >= OP_AND && op <= OP_XOR;
        if (!may_be_flag && op != OP_MOD && (unwrapped(a) != a || unwrapped(b) != b))
            return binary(op, unwrapped(a), unwrapped(b));
        result = container_binary(op, a, b);
    }
    return result ? result : host_call(operator_name(op, FORM_METHOD), 2, (Value[]){a, b}, 0);
}

Value binary_slowly(Operator op, Value a, Value b) {
    double x, y;
    if (op <= OP_TRUEDIV && as_real(a, &x) && as_real(b, &y)) {
        if (op == OP_TRUEDIV && y != 0) return new_float(x / y);
        if (op != OP_TRUEDIV && !both_ints(a, b))
            return new_float(op == OP_ADD ? x + y : op == OP_SUB ? x - y : x * y);
    }
    return binary_in_general(op, a, b);
}

static bool set_in_place(Operator op, Value a, Value b) {
    if (!is_kind(b, KIND_SET) || is_subclass(class_id_of(a), CLASS_FROZENSET)) return false;
    switch (op) {
    case OP_OR: return set_update(a, b), true;
    case OP_AND: return set_take_table(a, set_intersection(a, b)), true;
    case OP_SUB: return set_difference_update(a, b), true;
    case OP_XOR: return set_symmetric_update(a, b), true;
    default: return false;
    }
}

static void list_in_place(Operator op, Value a, Value b) {
    if (op == OP_ADD && is_exactly(a, CLASS_DEQUE))
        return (void)CALL(get_named(a, NAME("extend")), b);
    if (op == OP_ADD && !is_kind(b, KIND_ARRAY)) return list_extend(a, b);
    if (op != OP_MUL) refuse("such an operator on a list");
    list_set_slice(a, new_slice(NONE, NONE, NONE), sequence_repeat(a, int_of(index_value(b))));
}

Value in_place_slowly(Operator op, Value a, Value b) {
    if (!is_object(a) || is_kind(a, KIND_FLOAT) || is_unknown(a)) return binary_slowly(op, a, b);
    Value method = special_method(a, operator_name(op, FORM_IN_PLACE));
    Value result = method ? CALL(method, a, b) : NOT_IMPLEMENTED;
    if (result != NOT_IMPLEMENTED) return result;
    switch (kind_of(a)) {
    case KIND_ARRAY: return array_in_place(op, a, b);
    case KIND_LIST: return list_in_place(op, a, b), a;
    case KIND_SET: return set_in_place(op, a, b) ? a : binary_slowly(op, a, b);
    case KIND_DICT:
        if (op != OP_OR || !is_exactly(a, CLASS_DICT)) refuse("such an operator on a dict");
        return dict_merge(a, b), a;
    default: return binary_slowly(op, a, b);
    }
}
