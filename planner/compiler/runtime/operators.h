// Python's operators. The common cases are inline, and the rest are in the files named below.
#pragma once

#include "containers.h"

typedef enum {
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_TRUEDIV,
    OP_FLOORDIV,
    OP_MOD,
    OP_POW,
    OP_LSHIFT,
    OP_RSHIFT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_MATMUL,
    OP_LT,
    OP_LE,
    OP_GT,
    OP_GE,
    OP_EQ,
    OP_NE,
    OPERATORS,
} Operator;

// Any bool, int or float of Python or NumPy. `real` is set for all, and `whole` for all but floats.
typedef struct {
    ClassId type;
    bool is_float;
    int64_t whole;
    double real;
} Number;

// number.c
Value new_int(int64_t n);
Value box_float(ClassId type, double x);
Value new_number(ClassId type, int64_t whole, double real);
int64_t wide_int_of(Value v);
bool fits_type(int64_t n, ClassId type);
ClassId promote(ClassId a, ClassId b);
Value number_binary(Operator op, Number a, Number b);
Value number_compare(Operator op, Number a, Number b);
Value index_slowly(Value v);

// conversion.c
Value int_slowly(Value v);
Value to_float(Value v);
Value negative(Value v);
Value positive(Value v);
Value inverted(Value v);
Value absolute(Value v);
Value number_round(Value v, Value direction);
Value number_sign(Value v);
Value math_function(Value which, Value v);
Value math_distance(Value a, Value b);

// arithmetic.c
Value operator_name(Operator op, int form);
Value by_special_methods(Operator op, Value a, Value b);
Value binary_slowly(Operator op, Value a, Value b);
Value in_place_slowly(Operator op, Value a, Value b);
enum { FORM_METHOD, FORM_REFLECTED, FORM_IN_PLACE, FORMS };

// comparison.c
Value compare_slowly(Operator op, Value a, Value b);
bool test_slowly(Operator op, Value a, Value b);
bool truth_slowly(Value v);
bool is_identical(Value a, Value b);

// subscript.c
int64_t length_of(Value v);
bool contains(Value container, Value item);
Value get_item_slowly(Value v, Value index);
void set_item_slowly(Value v, Value index, Value item);
void delete_item(Value v, Value index);

INLINE bool both_ints(Value a, Value b) { return a & b & 1; }
INLINE bool is_short_float(Value v) { return tag_of(v) == TAG_FLOAT; }

INLINE double short_float_of(Value v) {
    double x;
    v -= TAG_FLOAT;
    memcpy(&x, &v, sizeof x);
    return x;
}

// NaN is always an object, so that a word that equals itself is a value that does.
INLINE Value new_float(double x) {
    Value bits;
    memcpy(&bits, &x, sizeof bits);
    return tag_of(bits) || x != x ? box_float(CLASS_FLOAT, x) : bits + TAG_FLOAT;
}

INLINE bool as_number(Value v, Number *n) {
    if (is_int(v)) {
        *n = (Number){CLASS_INT, false, int_of(v), int_of(v)};
    } else if (is_short_float(v)) {
        *n = (Number){CLASS_FLOAT, true, 0, short_float_of(v)};
    } else if (is_kind(v, KIND_FLOAT)) {
        *n = (Number){class_id_of(v), true, 0, ((Float *)v)->number};
    } else if (tag_of(v) == TAG_SCALAR && class_id_of(v) <= CLASS_BOOL) {
        *n = (Number){class_id_of(v), false, payload_of(v), payload_of(v)};
    } else {
        return false;
    }
    return true;
}

// True for a Python float, or an int that a float holds exactly.
INLINE bool as_real(Value v, double *x) {
    if (is_short_float(v)) return *x = short_float_of(v), true;
    if (is_int(v)) return *x = int_of(v), fits_bits(v, 54);
    return is_exactly(v, CLASS_FLOAT) && (*x = ((Float *)v)->number, true);
}

INLINE bool truth(Value v) { return v == TRUE || (v != FALSE && v != NONE && truth_slowly(v)); }
INLINE Value index_value(Value v) { return LIKELY(is_int(v)) ? v : index_slowly(v); }
INLINE Value to_int(Value v) { return is_int(v) ? v : int_slowly(v); }
INLINE Value length_value(Value v) {
    return is_exactly(v, CLASS_LIST) ? as_list(v)->length : INT(length_of(v));
}

// Sets `result` if it is an int that fits a word.
INLINE bool int_binary(Operator op, Value a, Value b, Value *result) {
    switch (op) {
    case OP_ADD: return !__builtin_add_overflow(a, b - 1, result);
    case OP_SUB: return !__builtin_sub_overflow(a, b - 1, result);
    case OP_MUL: return !__builtin_mul_overflow(a - 1, int_of(b), result) && (*result |= 1);
    case OP_FLOORDIV: return a > 0 && b > 1 && (*result = INT(int_of(a) / int_of(b)));
    case OP_MOD: return a > 0 && b > 1 && (*result = INT(int_of(a) % int_of(b)));
    case OP_AND: return (*result = a & b);
    case OP_OR: return (*result = a | b);
    case OP_XOR: return (*result = (a ^ b) | 1);
    default: return false;
    }
}

INLINE Value binary(Operator op, Value a, Value b) {
    Value result;
    return LIKELY(both_ints(a, b) && int_binary(op, a, b, &result)) ? result
                                                                    : binary_slowly(op, a, b);
}

INLINE Value in_place(Operator op, Value a, Value b) {
    Value result;
    return LIKELY(both_ints(a, b) && int_binary(op, a, b, &result)) ? result
                                                                    : in_place_slowly(op, a, b);
}

#define ORDERED(op, a, b)                                                                          \
    ((op) == OP_LT   ? (a) < (b)                                                                   \
     : (op) == OP_LE ? (a) <= (b)                                                                  \
     : (op) == OP_GT ? (a) > (b)                                                                   \
     : (op) == OP_GE ? (a) >= (b)                                                                  \
     : (op) == OP_EQ ? (a) == (b)                                                                  \
                     : (a) != (b))

INLINE Value compare(Operator op, Value a, Value b) {
    return both_ints(a, b) ? BOOL(ORDERED(op, a, b)) : compare_slowly(op, a, b);
}

// The truth of a comparison.
INLINE bool test_compare(Operator op, Value a, Value b) {
    return LIKELY(both_ints(a, b)) ? ORDERED(op, a, b) : test_slowly(op, a, b);
}

// Whether equality between the two is that of their words.
INLINE bool compare_as_words(Value a, Value b) {
    if (is_object(a | b))
        return class_traits[header_of(a)->class_id] & class_traits[header_of(b)->class_id] &
               TRAIT_PLAIN_EQUALITY;
    return both_ints(a, b) || (is_pair(a) && is_pair(b));
}

INLINE bool differ_plainly(Value a, Value b) { return a != b && compare_as_words(a, b); }

// Whether any of the items equals a string. Most are strings too, which are equal only if one.
INLINE bool has_string(const Value *items, int64_t count, Value string) {
    for (int64_t i = 0; i < count; i++)
        if (items[i] == string ||
            (!is_exactly(items[i], CLASS_STR) && test_slowly(OP_EQ, items[i], string)))
            return true;
    return false;
}

// How containers compare their items.
INLINE bool same_or_equal(Value a, Value b) {
    return a == b || (!compare_as_words(a, b) && test_slowly(OP_EQ, a, b));
}

INLINE Value lesser(Value a, Value b) { return test_compare(OP_LT, b, a) ? b : a; }
INLINE Value greater(Value a, Value b) { return test_compare(OP_GT, b, a) ? b : a; }

INLINE bool is_in_list(Value v, Value index) {
    return is_exactly(v, CLASS_LIST) && is_int(index) &&
           (uint64_t)index < (uint64_t)as_list(v)->length;
}

INLINE Value get_item(Value v, Value index) {
    if (is_pair(v) && (index == INT(0) || index == INT(1)))
        return unpacked_item(v, 2, int_of(index));
    return is_in_list(v, index) ? list_items(v)[int_of(index)] : get_item_slowly(v, index);
}

INLINE void set_item(Value v, Value index, Value item) {
    is_in_list(v, index) ? put(list_items(v) + int_of(index), item)
                         : set_item_slowly(v, index, item);
}
