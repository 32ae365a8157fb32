// Choosing cells by a mask, or by arrays of positions.
#include "runtime.h"

static bool have_one_shape(Value a, Value b) {
    Array *x = as_array(a), *y = as_array(b);
    return x->ndim == y->ndim && x->shape[0] == y->shape[0] &&
           (x->ndim == 1 || x->shape[1] == y->shape[1]);
}

static bool is_mask_for(Value mask, Value v) {
    return is_plain_array(v) && is_plain_array(mask) && as_array(mask)->dtype == CLASS_BOOL8 &&
           have_one_shape(mask, v);
}

INLINE void copy_cell(char *to, const char *from, int size) {
    if (size == 1)
        *to = *from;
    else
        memcpy(to, from, size);
}

// Runs the statement that follows for each true cell, by rows. Masks are often mostly false.
#define FOR_EACH_TRUE(flags, grid, row, column)                                                    \
    for (int row = 0; row < (grid).rows; row++)                                                    \
        for (int column = 0; (column = next_true((flags) + row * (grid).columns, column,           \
                                                 (grid).columns)) < (grid).columns;                \
             column++)

INLINE int next_true(const char *flags, int i, int count) {
    for (uint64_t eight; i < count; i += 8) {
        memcpy(&eight, flags + i, sizeof eight);
        if (eight) return i + __builtin_ctzll(eight) / 8;
    }
    return count;
}

Value array_masked(Value v, Value mask) {
    if (!is_mask_for(mask, v)) return 0;
    Grid from = grid_of(v);
    Value made = new_array(from.dtype, 1, 1, int_of(array_count_true(mask)));
    char *next = cells_of(as_array(made)), *flags = dense_cells(grid_of(mask), CLASS_BOOL8);
    int size = item_size(from.dtype);
    FOR_EACH_TRUE(flags, from, row, column) {
        copy_cell(next, cell_at(from, row, column), size);
        next += size;
    }
    return made;
}

bool array_set_masked(Value v, Value mask, Value item) {
    if (!is_mask_for(mask, v) || as_array(mask)->buffer == as_array(v)->buffer) return false;
    Grid to = grid_of(v);
    Value cell;
    char *next = (char *)&cell, *flags = dense_cells(grid_of(mask), CLASS_BOOL8);
    int size = item_size(to.dtype), step = 0;
    if (is_plain_array(item) && as_array(item)->ndim == 1 &&
        as_array(item)->buffer != as_array(v)->buffer) {
        if (array_size(item) != array_count_true(mask)) return false;
        next = dense_cells(grid_of(item), to.dtype), step = size;
    } else if (!write_cell(next, to.dtype, item)) {
        return false;
    }
    open_bytes(as_array(v)->buffer);
    FOR_EACH_TRUE(flags, to, row, column) {
        copy_cell(cell_at(to, row, column), next, size);
        next += step;
    }
    return true;
}

static bool has_rows_of_bytes(Value v) { return as_array(v)->strides[as_array(v)->ndim - 1] == 1; }

// `target[mask] = source[mask]`, which is how games draw.
void copy_masked(Value target, Value source, Value mask) {
    if (!is_mask_for(mask, target) || !is_mask_for(mask, source) ||
        as_array(target)->is_read_only || as_array(target)->dtype != CLASS_INT8 ||
        as_array(source)->dtype != CLASS_INT8 ||
        as_array(target)->buffer == as_array(source)->buffer || !has_rows_of_bytes(target) ||
        !has_rows_of_bytes(source) || !has_rows_of_bytes(mask))
        return set_item(target, mask, get_item(source, mask));
    Grid to = grid_of(target), from = grid_of(source), flags = grid_of(mask);
    open_bytes(as_array(target)->buffer);
    for (int row = 0; row < to.rows; row++)
        for (int i = 0; i < to.columns; i += LANES)
            blend(cell_at(to, row, i), load_lanes(cell_at(from, row, i)),
                  load_lanes(cell_at(flags, row, i)) != 0, to.columns - i);
}

static bool is_positions(Value v) {
    return is_plain_array(v) && as_array(v)->dtype >= CLASS_INT8 &&
           as_array(v)->dtype <= CLASS_INT64;
}

static int64_t checked(int64_t n, int64_t size) {
    if (n < -size || n >= size) raise_error(CLASS_INDEX_ERROR);
    return n < 0 ? n + size : n;
}

// `v[rows, columns]`, or `v[columns]` if `rows` is 0.
Value array_take(Value v, Value rows, Value columns) {
    if (!is_plain_array(v) || as_array(v)->ndim != 1 + !!rows || !is_positions(columns) ||
        (rows && !is_positions(rows)))
        return 0;
    Operand both[2];
    bool is_transposed;
    as_operand(rows ? rows : INT(0), both), as_operand(columns, both + 1);
    int ndim = align_operands(both, 2, &is_transposed);
    if (!ndim || is_transposed) return 0;
    Grid from = grid_of(v), shape = both[1].grid;
    int64_t *ys = dense_cells(both[0].grid, CLASS_INT64), *xs = dense_cells(shape, CLASS_INT64);
    Value made = new_array(from.dtype, ndim, shape.rows, shape.columns);
    int size = item_size(from.dtype);
    for (int64_t i = 0; i < cell_count(shape); i++)
        copy_cell(cells_of(as_array(made)) + i * size,
                  cell_at(from, checked(ys[i], from.rows), checked(xs[i], from.columns)), size);
    return made;
}

// A number is converted once, and then repeated.
static char *cells_as(Operand *operand, Value v, ClassId type) {
    if (!operand->ndim && !write_cell(operand->grid.data, operand->grid.dtype = type, v))
        return NULL;
    return dense_cells(operand->grid, type);
}

Value array_where(Value mask, Value a, Value b) {
    Operand all[3];
    bool is_transposed;
    if (!is_plain_array(mask) || !as_operand(mask, all) || !as_operand(a, all + 1) ||
        !as_operand(b, all + 2))
        return NOT_IMPLEMENTED;
    int ndim = align_operands(all, 3, &is_transposed);
    ClassId type = promote(all[1].type, all[2].type);
    if (type == CLASS_INT && (is_int(a) || is_int(b))) type = CLASS_INT64;
    if (!ndim || type > CLASS_FLOAT64) return NOT_IMPLEMENTED;
    char *restrict yes = cells_as(all + 1, a, type), *restrict no = cells_as(all + 2, b, type);
    if (!yes || !no) return NOT_IMPLEMENTED;
    Value made = new_array(type, ndim, all->grid.rows, all->grid.columns);
    char *flags = dense_cells(all->grid, CLASS_BOOL8), *restrict cells = cells_of(as_array(made));
    int64_t count = cell_count(all->grid), size = item_size(type);
    for (int64_t i = 0; size == 1 && i < count; i++)
        cells[i] = (yes[i] & -flags[i]) | (no[i] & ~-flags[i]);
    for (int64_t i = 0; size > 1 && i < count; i++)
        memcpy(cells + i * size, (flags[i] ? yes : no) + i * size, size);
    return is_transposed ? array_transpose(made) : made;
}

// A row for each true cell, stored by columns as NumPy's is.
Value array_argwhere(Value v) {
    if (!is_plain_array(v)) return NOT_IMPLEMENTED;
    Grid grid = grid_of(v);
    int64_t count = int_of(array_count_true(v)), ndim = as_array(v)->ndim;
    Value made = new_array(CLASS_INT64, 2, ndim, count);
    int64_t *next = (int64_t *)cells_of(as_array(made));
    char *flags = dense_cells(grid, CLASS_BOOL8);
    FOR_EACH_TRUE(flags, grid, row, column) {
        *next = row;
        next++ [(ndim - 1) * count] = column;
    }
    return array_transpose(made);
}
