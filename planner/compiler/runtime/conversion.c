// Functions of one number: signs, rounding, conversions, and the commonest of `math`.
// Those that the library calls as shortcuts return NotImplemented to leave a case to the host.
#include "runtime.h"

#include <math.h>
#include <stdlib.h>

// What `function` does with anything but a number.
static Value otherwise(Value (*function)(Value), Value v, Value method_name, Value operation) {
    if (is_unknown(v)) return unknown_unary(function, v);
    Value method = special_method(v, method_name);
    return method ? CALL(method, v) : host_call(operation, 1, &v, 0);
}

static bool is_modest(double x) { return fabs(x) < 0x1p61; }

Value int_slowly(Value v) {
    Number n;
    if (tag_of(v) == TAG_SCALAR && class_id_of(v) <= CLASS_BOOL) return INT(payload_of(v));
    if (is_short_float(v) && is_modest(short_float_of(v))) return INT((int64_t)short_float_of(v));
    if (as_number(v, &n) && is_modest(n.real)) return INT(n.is_float ? (int64_t)n.real : n.whole);
    return otherwise(int_slowly, v, NAME("__int__"), NAME("int"));
}

Value to_float(Value v) {
    Number n;
    if (as_number(v, &n)) return new_float(n.real);
    return otherwise(to_float, v, NAME("__float__"), NAME("float"));
}

static bool is_signed(Value v, Number *n) {
    return as_number(v, n) && n->type != CLASS_BOOL && n->type != CLASS_BOOL8;
}

Value negative(Value v) {
    Number n;
    Value result = is_signed(v, &n) ? new_number(n.type, -n.whole, -n.real) : 0;
    return result ? result : otherwise(negative, v, NAME("__neg__"), NAME("neg"));
}

Value positive(Value v) {
    Number n;
    return is_signed(v, &n) ? v : otherwise(positive, v, NAME("__pos__"), NAME("pos"));
}

Value inverted(Value v) {
    if (is_int(v)) return INT(~int_of(v));
    if (is_kind(v, KIND_ARRAY) ? as_array(v)->dtype == CLASS_BOOL8 : class_id_of(v) == CLASS_BOOL8)
        return binary(OP_XOR, v, TRUE);
    return otherwise(inverted, v, NAME("__invert__"), NAME("invert"));
}

Value absolute(Value v) {
    Number n;
    if (is_int(v)) return new_int(llabs(int_of(v)));
    if (is_short_float(v)) return v & INT64_MAX;
    Value result = is_signed(v, &n) ? new_number(n.type, llabs(n.whole), fabs(n.real)) : 0;
    return result ? result : otherwise(absolute, v, NAME("__abs__"), NAME("abs"));
}

// To an int: down if `direction` is -1, up if it is 1, and to the nearest if it is 0.
Value number_round(Value v, Value direction) {
    Number n;
    if (!as_number(v, &n) || n.type == CLASS_BOOL8 || !is_modest(n.real)) return NOT_IMPLEMENTED;
    if (!n.is_float) return INT(n.whole);
    double x = direction < 0 ? floor(n.real) : direction == INT(0) ? rint(n.real) : ceil(n.real);
    return INT((int64_t)x);
}

// `np.sign` of a whole number.
Value number_sign(Value v) {
    Number n;
    if (!is_signed(v, &n) || n.is_float) return NOT_IMPLEMENTED;
    return SCALAR(n.type == CLASS_INT ? CLASS_INT64 : n.type, (n.whole > 0) - (n.whole < 0));
}

// CPython calls the same C library for these.
Value math_function(Value which, Value v) {
    static double (*const functions[])(double) = {sqrt, sin, cos, tan, asin, acos, atan, exp};
    Number n;
    if (!as_number(v, &n)) return NOT_IMPLEMENTED;
    double result = functions[int_of(which)](n.real);
    return isfinite(result) ? new_float(result) : NOT_IMPLEMENTED;
}

// Where the squares add up exactly, a plain square root gives what CPython's careful one does.
static bool squares_exactly(double x) { return fabs(x) < 4096 && x * 16 == (int)(x * 16); }

// Between two points of the plane.
Value math_distance(Value a, Value b) {
    bool a_fits = is_pair(a) || (is_kind(a, KIND_TUPLE) && words_of(a) == 2);
    bool b_fits = is_pair(b) || (is_kind(b, KIND_TUPLE) && words_of(b) == 2);
    double sum = 0, from, to;
    for (int axis = 0; axis < 2; axis++) {
        if (!a_fits || !b_fits || !as_real(unpacked_item(a, 2, axis), &from) ||
            !as_real(unpacked_item(b, 2, axis), &to) || !squares_exactly(from - to))
            return NOT_IMPLEMENTED;
        sum += (from - to) * (from - to);
    }
    return new_float(sqrt(sum));
}
