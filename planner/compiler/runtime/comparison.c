// Comparisons and truth.
#include "runtime.h"

static Value compare_sequences(Operator op, Value a, Value b) {
    int64_t count, other_count, i = 0;
    Value spare[4], *left = sequence_items(a, &count, spare);
    Value *right = sequence_items(b, &other_count, spare + 2);
    if (op >= OP_EQ && count != other_count && is_kind(a, KIND_LIST)) return BOOL(op == OP_NE);
    descend();
    while (i < count && i < other_count && same_or_equal(left[i], right[i])) i++;
    ascend();
    if (i == count || i == other_count) return BOOL(ORDERED(op, count, other_count));
    return op >= OP_EQ ? BOOL(op == OP_NE) : compare(op, left[i], right[i]);
}

static Value compare_sets(Operator op, Value a, Value b) {
    if (op == OP_NE) return BOOL(compare_sets(OP_EQ, a, b) == FALSE);
    if (!ORDERED(op, length_of(a), length_of(b))) return FALSE;
    return BOOL(op == OP_GT || op == OP_GE ? is_subset(b, a) : is_subset(a, b));
}

static bool is_set_like(Value v) {
    return is_kind(v, KIND_SET) || is_exactly(v, CLASS_KEYS) || is_exactly(v, CLASS_ITEMS);
}

static bool is_numpy_scalar(Value v) { return class_id_of(v) < CLASS_OBJECT; }

// Whether the rule for a value is known only to the host.
static bool is_for_host(Value v, Value other) {
    Kind kind = kind_of(v);
    if (is_kind(other, KIND_INSTANCE) && kind != KIND_ARRAY && kind != KIND_FOREIGN) return false;
    return kind == KIND_ARRAY || kind == KIND_BIG || kind == KIND_FOREIGN || is_numpy_scalar(v) ||
           ((kind == KIND_RANGE || kind == KIND_SLICE) && kind == kind_of(other));
}

static bool equal_by_default(Value a, Value b) {
    if (kind_of(a) != kind_of(b)) return false;
    if (kind_of(a) == KIND_METHOD)
        return ((Method *)a)->self == ((Method *)b)->self &&
               ((Method *)a)->function == ((Method *)b)->function;
    if (kind_of(a) != KIND_DICT) return a == b;
    descend();
    bool equal = dicts_equal(a, b);
    ascend();
    return equal;
}

static Value compare_by_kind(Operator op, Value a, Value b) {
    Kind kind = kind_of(a);
    if (kind == kind_of(b) && kind == KIND_STRING) return BOOL(ORDERED(op, string_order(a, b), 0));
    if (kind == kind_of(b) && (kind == KIND_TUPLE || kind == KIND_LIST) &&
        is_exactly(a, CLASS_DEQUE) == is_exactly(b, CLASS_DEQUE))
        return compare_sequences(op, a, b);
    if (is_set_like(a) && is_set_like(b)) return compare_sets(op, a, b);
    if (is_for_host(a, b) || is_for_host(b, a)) return 0;
    return op >= OP_EQ ? BOOL(equal_by_default(a, b) == (op == OP_EQ))
                       : raise_error(CLASS_TYPE_ERROR);
}

Value compare_slowly(Operator op, Value a, Value b) {
    Number x, y;
    Value result;
    if (op >= OP_EQ && compare_as_words(a, b)) return BOOL(ORDERED(op, a, b));
    note_operands(op, a, b);
    if (as_number(a, &x) && as_number(b, &y)) {
        result = number_compare(op, x, y);
    } else if (is_kind(a, KIND_ARRAY) || is_kind(b, KIND_ARRAY)) {
        result = array_binary(op, a, b);
    } else if ((result = by_special_methods(op, a, b)) == NOT_IMPLEMENTED) {
        if (unwrapped(a) != a || unwrapped(b) != b) return compare(op, unwrapped(a), unwrapped(b));
        result = compare_by_kind(op, a, b);
    }
    return result ? result : host_call(operator_name(op, FORM_METHOD), 2, (Value[]){a, b}, 0);
}

INLINE bool as_whole(Value v, int64_t *n) {
    if (is_int(v)) return *n = int_of(v), true;
    return tag_of(v) == TAG_SCALAR && class_id_of(v) <= CLASS_BOOL && (*n = payload_of(v), true);
}

bool test_slowly(Operator op, Value a, Value b) {
    int64_t m, n;
    double x, y;
    if (op >= OP_EQ && compare_as_words(a, b)) return (a == b) == (op == OP_EQ);
    if (as_whole(a, &m) && as_whole(b, &n)) return ORDERED(op, m, n);
    if (as_real(a, &x) && as_real(b, &y)) return ORDERED(op, x, y);
    return truth(compare_slowly(op, a, b));
}

static bool truth_of_object(Value v) {
    if (is_unknown(v)) return unknown_truth(v);
    Value method = special_method(v, NAME("__bool__"));
    if (method) {
        Value answer = CALL(method, v);
        return class_id_of(answer) == CLASS_BOOL ? answer == TRUE : raise_error(CLASS_TYPE_ERROR);
    }
    switch (kind_of(v)) {
    case KIND_FLOAT: return ((Float *)v)->number != 0;
    case KIND_STRING:
    case KIND_TUPLE ... KIND_RANGE: return length_of(v);
    case KIND_ARRAY:
        if (is_plain_array(v) && cell_count(grid_of(v)) == 1)
            return truth(read_cell(cells_of(as_array(v)), as_array(v)->dtype));
        return HOST("truth", v) == TRUE;
    case KIND_FOREIGN: return HOST("truth", v) == TRUE;
    case KIND_INSTANCE:
        if (has_trait(v, TRAIT_ENUM)) return HOST("truth", v) == TRUE;
        return !special_method(v, NAME("__len__")) || length_of(v);
    default: return true;
    }
}

bool truth_slowly(Value v) {
    if (is_int(v)) return v != INT(0);
    if (tag_of(v) == TAG_SCALAR) return payload_of(v) || v == NOT_IMPLEMENTED;
    if (!is_object(v)) return is_pair(v) || short_float_of(v) != 0;
    if (header_of(v)->class_id == CLASS_LIST) return list_length(v);
    return has_trait(v, TRAIT_ALWAYS_TRUE) || truth_of_object(v);
}

// Whether equal numbers, strings or tuples are one object is an accident in CPython.
bool is_identical(Value a, Value b) {
    if (known(a) != known(b)) return false;
    bool is_numpy_int = is_numpy_scalar(a) && !is_object(a) && class_id_of(a) != CLASS_BOOL8;
    if (is_int(a) ? int_of(a) < -5 || int_of(a) > 256
                  : is_pair(a) || is_short_float(a) || is_kind(a, KIND_STRING) || is_numpy_int)
        refuse("`is` between equal numbers, strings or tuples");
    return true;
}
