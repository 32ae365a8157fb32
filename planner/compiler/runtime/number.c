// Arithmetic on single numbers, with NumPy's rules for its own types. A result of 0 leaves the
// case to the host: an overflow, a division by zero, or an operator that is rare on such numbers.
#include "runtime.h"

#include <math.h>

Value new_int(int64_t n) {
    if (fits_bits(n, 63)) return INT(n);
    Value made = allocate(KIND_BIG, CLASS_INT, 1);
    ((Big *)made)->digits[0] = n;
    return made;
}

// Of an int that is known to fit 64 bits.
int64_t wide_int_of(Value v) { return is_int(v) ? int_of(v) : ((Big *)v)->digits[0]; }

Value box_float(ClassId type, double x) {
    Value made = allocate(KIND_FLOAT, type, 1);
    ((Float *)made)->number = x;
    return made;
}

bool fits_type(int64_t n, ClassId type) {
    switch (type) {
    case CLASS_BOOL8: return n == 0 || n == 1;
    case CLASS_INT8: return n == (int8_t)n;
    case CLASS_UINT8: return n == (uint8_t)n;
    case CLASS_INT16: return n == (int16_t)n;
    case CLASS_UINT16: return n == (uint16_t)n;
    case CLASS_INT32: return n == (int32_t)n;
    case CLASS_UINT32: return n == (uint32_t)n;
    case CLASS_INT: return true;
    default: return fits_bits(n, 53);
    }
}

Value new_number(ClassId type, int64_t whole, double real) {
    switch (type) {
    case CLASS_INT: return new_int(whole);
    case CLASS_FLOAT: return new_float(real);
    case CLASS_FLOAT32: return box_float(type, (float)real);
    case CLASS_FLOAT64: return box_float(type, real);
    default: return fits_type(whole, type) ? SCALAR(type, whole) : 0;
    }
}

static bool is_python(ClassId type) { return type >= CLASS_BOOL; }
static bool is_unsigned(ClassId t) {
    return t == CLASS_UINT8 || t == CLASS_UINT16 || t == CLASS_UINT32;
}

// The type of a result. Python's own numbers adapt to a NumPy type of their sort.
ClassId promote(ClassId a, ClassId b) {
    ClassId low = MIN(a, b), high = MAX(a, b);
    if (is_python(low)) return MAX(high, CLASS_INT);
    if (high == CLASS_FLOAT) return low >= CLASS_FLOAT32 ? low : CLASS_FLOAT64;
    if (high == CLASS_INT) return low == CLASS_BOOL8 ? CLASS_INT64 : low;
    if (high == CLASS_BOOL) return low;
    if (high == CLASS_FLOAT32 && low >= CLASS_INT32 && low != high) return CLASS_FLOAT64;
    // In the order of the enum, an unsigned type is followed by the signed one that holds it.
    return is_unsigned(high) && low != CLASS_BOOL8 && !is_unsigned(low) ? high + 1 : high;
}

static bool whole_power(int64_t base, int64_t exponent, int64_t *result) {
    if (exponent < 0 || exponent > 62) return false;
    for (*result = 1; exponent > 0; exponent--)
        if (__builtin_mul_overflow(*result, base, result)) return false;
    return true;
}

static bool whole_binary(Operator op, int64_t a, int64_t b, int64_t *result) {
    switch (op) {
    case OP_ADD: return *result = a + b, true;
    case OP_SUB: return *result = a - b, true;
    case OP_MUL: return !__builtin_mul_overflow(a, b, result);
    case OP_FLOORDIV: return b && (*result = a / b - (a % b && (a < 0) != (b < 0)), true);
    case OP_MOD: return b && (*result = a % b + (a % b && (a < 0) != (b < 0) ? b : 0), true);
    case OP_POW: return whole_power(a, b, result);
    case OP_LSHIFT: return b >= 0 && b < 63 && !__builtin_mul_overflow(a, (int64_t)1 << b, result);
    case OP_RSHIFT: return b >= 0 && (*result = a >> MIN(b, 63), true);
    case OP_AND: return *result = a & b, true;
    case OP_OR: return *result = a | b, true;
    case OP_XOR: return *result = a ^ b, true;
    default: return false;
    }
}

static double real_remainder(double a, double b) {
    if (a > 0 && a < b) return a;
    double rest = a == 0 ? 0 : fmod(a, b);
    return rest == 0 ? copysign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

static double real_quotient(double a, double b) {
    double rest = fmod(a, b), quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0));
    return quotient == 0 ? copysign(0, a / b)
                         : floor(quotient) + (quotient - floor(quotient) > 0.5);
}

static bool real_binary(Operator op, ClassId type, double a, double b, double *result) {
    bool is_plain = type != CLASS_FLOAT32 && isfinite(a) && isfinite(b);
    switch (op) {
    case OP_ADD: return *result = a + b, true;
    case OP_SUB: return *result = a - b, true;
    case OP_MUL: return *result = a * b, true;
    case OP_TRUEDIV: return b != 0 && (*result = a / b, true);
    case OP_MOD: return is_plain && b != 0 && (*result = real_remainder(a, b), true);
    case OP_FLOORDIV: return is_plain && b != 0 && isfinite(*result = real_quotient(a, b));
    case OP_POW: return is_plain && type == CLASS_FLOAT && isfinite(*result = pow(a, b));
    default: return false;
    }
}

static bool holds(ClassId type, Number n) {
    return n.is_float || fits_type(n.whole, type == CLASS_FLOAT ? CLASS_FLOAT64 : type);
}

static double real_as(ClassId type, Number n) {
    return type == CLASS_FLOAT32 ? (float)n.real : n.real;
}

Value number_binary(Operator op, Number a, Number b) {
    ClassId type = promote(a.type, b.type);
    bool is_logic = op >= OP_AND && op <= OP_XOR;
    int64_t whole;
    double real;
    if (!holds(type, a) || !holds(type, b) || (type == CLASS_BOOL8 && !is_logic)) return 0;
    if (!a.is_float && !b.is_float) {
        if (op != OP_TRUEDIV) {
            if (!whole_binary(op, a.whole, b.whole, &whole)) return 0;
            bool both_bools = a.type == CLASS_BOOL && b.type == CLASS_BOOL;
            return is_logic && both_bools ? BOOL(whole) : new_number(type, whole, 0);
        }
        type = type == CLASS_INT ? CLASS_FLOAT : CLASS_FLOAT64;
        if (!holds(type, a) || !holds(type, b)) return 0;
    }
    return real_binary(op, type, real_as(type, a), real_as(type, b), &real)
               ? new_number(type, 0, real)
               : 0;
}

Value number_compare(Operator op, Number a, Number b) {
    ClassId answer = is_python(a.type) && is_python(b.type) ? CLASS_BOOL : CLASS_BOOL8;
    if (!a.is_float && !b.is_float) return SCALAR(answer, ORDERED(op, a.whole, b.whole));
    ClassId type = promote(a.type, b.type);
    if (!holds(type, a) || !holds(type, b) || (a.type == CLASS_FLOAT && b.type == CLASS_FLOAT32))
        return 0;
    return SCALAR(answer, ORDERED(op, real_as(type, a), real_as(type, b)));
}

// What `__index__` gives.
Value index_slowly(Value v) {
    Number n;
    if (as_number(unwrapped(v), &n) && !n.is_float && n.type != CLASS_BOOL8) return INT(n.whole);
    if (is_unknown(v)) return index_value(settled(v));
    Value method = special_method(v, NAME("__index__"));
    if (!method && kind_of(v) >= KIND_TUPLE && kind_of(v) != KIND_FOREIGN)
        raise_error(CLASS_TYPE_ERROR);
    Value index = method ? CALL(method, v) : HOST("index", v);
    return is_int(index) ? index : refuse("an index of more than 63 bits");
}
