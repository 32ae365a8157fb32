// Operators on arrays, cell by cell. Both sides are made dense and of one of four types, so that
// each operator is one flat loop, which the C compiler vectorises.
#include "runtime.h"

// Broadcasts the operands to one shape, and returns its dimensions, or 0 if they do not match.
// NumPy stores a result by columns if its operands are, so then they are all transposed.
int align_operands(Operand *operands, int count, bool *is_transposed) {
    int ndim = 0, rows = 1, columns = 1, orders = 0;
    for (Operand *each = operands; each < operands + count; each++) {
        ndim = MAX(ndim, each->ndim);
        rows = each->grid.rows == 1 ? rows : each->grid.rows;
        columns = each->grid.columns == 1 ? columns : each->grid.columns;
        if (each->ndim == 2) orders |= 1 << (1 + grid_order(each->grid));
    }
    *is_transposed = (orders & 5) == 1;
    for (Operand *each = operands; each < operands + count; each++) {
        if (!broadcast(&each->grid, rows, columns)) return 0;
        if (*is_transposed) each->grid = transposed(each->grid);
    }
    return ndim;
}

// `b` is a single cell if `is_scalar`.
#define LOOP(type, expression)                                                                     \
    if (is_scalar) {                                                                               \
        const Cell y = *b;                                                                         \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const Cell x = a[i];                                                                   \
            ((type *)out)[i] = expression;                                                         \
        }                                                                                          \
    } else {                                                                                       \
        for (int64_t i = 0; i < count; i++) {                                                      \
            const Cell x = a[i], y = b[i];                                                         \
            ((type *)out)[i] = expression;                                                         \
        }                                                                                          \
    }                                                                                              \
    return;

#define WHOLE_CASES                                                                                \
    case OP_AND: LOOP(Cell, x &y)                                                                  \
    case OP_OR: LOOP(Cell, x | y)                                                                  \
    case OP_XOR: LOOP(Cell, x ^ y)                                                                 \
    case OP_FLOORDIV: LOOP(Cell, x / y - (x % y < 0))                                              \
    case OP_MOD: LOOP(Cell, x % y + (x % y < 0 ? y : 0))

#define REAL_CASES                                                                                 \
    case OP_TRUEDIV: LOOP(Cell, x / y)

#define KERNEL(name, type, OWN_CASES)                                                              \
    static void name(Operator op, void *restrict out, const type *a, const type *b, int64_t count, \
                     bool is_scalar) {                                                             \
        typedef type Cell;                                                                         \
        switch (op) {                                                                              \
            OWN_CASES                                                                              \
        case OP_ADD: LOOP(Cell, x + y)                                                             \
        case OP_SUB: LOOP(Cell, x - y)                                                             \
        case OP_MUL: LOOP(Cell, x * y)                                                             \
        case OP_LT: LOOP(int8_t, x < y)                                                            \
        case OP_LE: LOOP(int8_t, x <= y)                                                           \
        case OP_GT: LOOP(int8_t, x > y)                                                            \
        case OP_GE: LOOP(int8_t, x >= y)                                                           \
        case OP_EQ: LOOP(int8_t, x == y)                                                           \
        default: LOOP(int8_t, x != y)                                                              \
        }                                                                                          \
    }

KERNEL(apply_int8, int8_t, WHOLE_CASES)
KERNEL(apply_int64, int64_t, WHOLE_CASES)
KERNEL(apply_float32, float, REAL_CASES)
KERNEL(apply_float64, double, REAL_CASES)

static bool has_kernel(Operator op, ClassId type, const Operand *right) {
    switch (op) {
    case OP_ADD ... OP_TRUEDIV: return type != CLASS_BOOL8;
    case OP_FLOORDIV:
    case OP_MOD:
        return type != CLASS_BOOL8 && !is_float_type(type) && !right->ndim && right->cell > 0;
    case OP_AND ... OP_XOR: return !is_float_type(type);
    default: return op >= OP_LT;
    }
}

// The cells of an operand as `working`. NULL for a number that `type` cannot hold.
static void *prepare(Operand *operand, Value v, ClassId type, ClassId working, bool may_be_scalar) {
    if (operand->ndim) return dense_cells(operand->grid, working);
    if (operand->type == CLASS_INT && !fits_type(operand->cell, type)) return NULL;
    if (!write_cell(operand->grid.data, operand->grid.dtype = working, v)) return NULL;
    return may_be_scalar ? operand->grid.data : dense_cells(operand->grid, working);
}

Value array_binary(Operator op, Value a, Value b) {
    Operand both[2];
    bool is_transposed;
    if (op == OP_POW && b == INT(2) && is_plain_array(a)) return array_binary(OP_MUL, a, a);
    if (!as_operand(a, both) || !as_operand(b, both + 1)) return 0;
    int ndim = align_operands(both, 2, &is_transposed);
    ClassId type = promote(both[0].type, both[1].type);
    if (!ndim || !has_kernel(op, type, both + 1)) return 0;
    if (op == OP_TRUEDIV && !is_float_type(type)) type = CLASS_FLOAT64;
    ClassId working = is_float_type(type) ? type : type <= CLASS_INT8 ? CLASS_INT8 : CLASS_INT64;
    void *left = prepare(both, a, type, working, false),
         *right = prepare(both + 1, b, type, working, true);
    if (!left || !right) return 0;
    ClassId answer = op >= OP_LT || type == CLASS_BOOL8 ? CLASS_BOOL8 : working;
    Value made = new_array(answer, ndim, both->grid.rows, both->grid.columns);
    void *out = cells_of(as_array(made));
    int64_t count = cell_count(both->grid);
    switch (working) {
    case CLASS_INT8: apply_int8(op, out, left, right, count, !both[1].ndim); break;
    case CLASS_INT64: apply_int64(op, out, left, right, count, !both[1].ndim); break;
    case CLASS_FLOAT32: apply_float32(op, out, left, right, count, !both[1].ndim); break;
    default: apply_float64(op, out, left, right, count, !both[1].ndim);
    }
    if (op < OP_LT && answer != type) made = array_cast(made, classes[type], FALSE);
    return is_transposed ? array_transpose(made) : made;
}

Value array_in_place(Operator op, Value a, Value b) {
    Value result = array_binary(op, a, b);
    if (!result || as_array(result)->dtype != as_array(a)->dtype ||
        !same_or_equal(array_shape(result), array_shape(a)))
        return host_call(operator_name(op, FORM_IN_PLACE), 2, (Value[]){a, b}, 0);
    array_set_item(a, new_slice(NONE, NONE, NONE), result);
    return a;
}
