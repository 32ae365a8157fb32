// Runs many clicks at once. A coordinate is a table of the values that they would give, and
// arithmetic goes through the table. Wherever the game needs one answer, as at a branch, it gets
// that of the chosen click, and the clicks that would give another are left for a later run.
#include "runtime.h"

Clicks alike;

static int axis_of(Value v) { return int_of(as_unknown(v)->sort); }

void keep_clicks(const uint64_t *rows) {
    alike.along[ALONG_X] = 0;
    FOR_EACH_BIT (y, alike.along[ALONG_Y]) {
        alike.along[ALONG_X] |= alike.rows[y] &= rows[y];
        if (!alike.rows[y]) alike.along[ALONG_Y] ^= (uint64_t)1 << y;
    }
}

// There must be some. The first is chosen.
void begin_clicks(const uint64_t *rows) {
    memcpy(alike.rows, rows, sizeof alike.rows);
    alike.along[ALONG_Y] = UINT64_MAX;
    keep_clicks(rows);
    alike.chosen[ALONG_Y] = __builtin_ctzll(alike.along[ALONG_Y]);
    alike.chosen[ALONG_X] = __builtin_ctzll(rows[alike.chosen[ALONG_Y]]);
}

static void keep_places(int axis, uint64_t places) {
    uint64_t rows[FRAME_SIZE];
    if (places == alike.along[axis]) return;
    FOR_EACH_BIT (y, alike.along[ALONG_Y]) rows[y] = axis == ALONG_X ? places : -(places >> y & 1);
    keep_clicks(rows);
}

Value new_coordinate(int axis) {
    Value made = new_unknown(axis, 0);
    for (int i = 0; i < FRAME_SIZE; i++) as_unknown(made)->table[i] = INT(i);
    return made;
}

Value value_at(Value v, int place) { return is_unknown(v) ? as_unknown(v)->table[place] : v; }

Value settle_coordinate(Value v) {
    const Value *table = as_unknown(v)->table, chosen = table[alike.chosen[axis_of(v)]];
    uint64_t same = 0;
    FOR_EACH_BIT (i, alike.along[axis_of(v)]) same |= (uint64_t)(table[i] == chosen) << i;
    keep_places(axis_of(v), same);
    return chosen;
}

static Value plain_if_constant(Value v) {
    const Value *table = as_unknown(v)->table, chosen = table[alike.chosen[axis_of(v)]];
    FOR_EACH_BIT (i, alike.along[axis_of(v)]) {
        if (table[i] != chosen) return v;
    }
    return chosen;
}

// An exception may be only some of the clicks'.
#define REFUSING_EXCEPTIONS(statement)                                                             \
    Handler handler;                                                                               \
    enter_handler(&handler, false);                                                                \
    if (CAUGHT(handler)) refuse("arithmetic that fails on a click's coordinate");                  \
    statement;                                                                                     \
    leave_handler(&handler)

static void fill_unary(Unknown *made, Value (*function)(Value), Value v) {
    FOR_EACH_BIT (i, alike.along[axis_of(v)]) made->table[i] = function(value_at(v, i));
}

Value coordinate_unary(Value (*function)(Value), Value v) {
    Value made = new_unknown(axis_of(v), 0);
    REFUSING_EXCEPTIONS(fill_unary(as_unknown(made), function, v));
    return plain_if_constant(made);
}

static void fill_binary(Unknown *made, Operator op, Value a, Value b) {
    FOR_EACH_BIT (i, alike.along[int_of(made->sort)])
        made->table[i] = binary(op, value_at(a, i), value_at(b, i));
}

static NOINLINE Value calculate(int axis, Operator op, Value a, Value b) {
    Value made = new_unknown(axis, 0);
    REFUSING_EXCEPTIONS(fill_binary(as_unknown(made), op, a, b));
    return plain_if_constant(made);
}

static Value decide(int axis, Operator op, Value a, Value b) {
    Value answer = compare(op, value_at(a, alike.chosen[axis]), value_at(b, alike.chosen[axis]));
    uint64_t same = 0;
    FOR_EACH_BIT (i, alike.along[axis])
        same |= (uint64_t)(compare(op, value_at(a, i), value_at(b, i)) == answer) << i;
    keep_places(axis, same);
    return answer;
}

static bool is_numeric(Value v) { return is_unknown(v) || as_number(v, &(Number){0}); }

// At least one of the two is a coordinate.
Value coordinate_binary(Operator op, Value a, Value b) {
    if (!is_numeric(a) || !is_numeric(b))
        return op >= OP_LT ? compare(op, settled(a), settled(b))
                           : binary(op, settled(a), settled(b));
    if (is_unknown(a) && is_unknown(b) && axis_of(a) != axis_of(b)) b = settled(b);
    return (op >= OP_LT ? decide : calculate)(axis_of(is_unknown(a) ? a : b), op, a, b);
}
