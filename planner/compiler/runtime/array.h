// NumPy's arrays. The runtime has code for the common operations on up to two dimensions. A
// function that returns 0 or NotImplemented leaves the case to NumPy itself, through the host.
#pragma once

#include "operators.h"

enum { MOST_DIMENSIONS = 4 };

// A view of a buffer, which is a Bytes, or a store if the cells are objects. The offset counts
// bytes from the buffer's header, and the strides are in bytes too.
typedef struct {
    Header header;
    Value buffer;
    int32_t offset;
    uint8_t dtype, ndim, is_read_only, unused;
    int32_t shape[MOST_DIMENSIONS], strides[MOST_DIMENSIONS];
} Array;

// An array or a number seen as rows and columns. A stride of 0 repeats a cell.
typedef struct {
    char *data;
    int32_t rows, columns, row_stride, column_stride;
    ClassId dtype;
} Grid;

// One side of an operator. A number's grid points at `cell`, and `type` may be one of Python's.
typedef struct {
    Grid grid;
    int ndim;
    ClassId type;
    Value cell;
} Operand;

INLINE Array *as_array(Value v) { return (Array *)v; }
INLINE char *cells_of(const Array *a) { return (char *)a->buffer + a->offset; }
INLINE bool is_float_type(ClassId t) { return t == CLASS_FLOAT32 || t == CLASS_FLOAT64; }
INLINE int64_t cell_count(Grid g) { return (int64_t)g.rows * g.columns; }

// The cell that two ints name in a table of colours, or NULL for any other case.
INLINE int8_t *colour_cell(Value v, Value row, Value column) {
    if (!both_ints(row, column) || !is_kind(v, KIND_ARRAY)) return NULL;
    Array *a = as_array(v);
    uint64_t y = int_of(row), x = int_of(column);
    if (a->dtype != CLASS_INT8 || a->ndim != 2 || y >= (uint32_t)a->shape[0] ||
        x >= (uint32_t)a->shape[1])
        return NULL;
    return (int8_t *)cells_of(a) + (int)y * a->strides[0] + (int)x * a->strides[1];
}

// `v[row, column] = item`. Many games paint their frames cell by cell.
INLINE void set_item_at(Value v, Value row, Value column, Value item) {
    int8_t *cell = colour_cell(v, row, column);
    if (LIKELY(cell && is_int(item) && fits_bits(item, 9) && !as_array(v)->is_read_only &&
               is_open(as_array(v)->buffer)))
        *cell = int_of(item);
    else
        set_item_slowly(v, new_pair(row, column), item);
}

INLINE int item_size(ClassId dtype) {
    static const int8_t sizes[] = {1, 1, 1, 2, 2, 4, 4, 8, 4, 8, 8};
    return sizes[dtype];
}

INLINE char *cell_at(Grid g, int64_t row, int64_t column) {
    return g.data + row * g.row_stride + column * g.column_stride;
}

// Whether the runtime can compute with it.
INLINE bool is_plain_array(Value v) {
    return is_kind(v, KIND_ARRAY) && as_array(v)->dtype != CLASS_OBJECT &&
           (as_array(v)->ndim == 1 || as_array(v)->ndim == 2);
}

// Of an array of one or two dimensions.
INLINE Grid grid_of(Value v) {
    Array *a = as_array(v);
    if (a->ndim == 1) return (Grid){cells_of(a), 1, a->shape[0], 0, a->strides[0], a->dtype};
    return (Grid){cells_of(a), a->shape[0], a->shape[1], a->strides[0], a->strides[1], a->dtype};
}

INLINE Grid transposed(Grid g) {
    return (Grid){g.data, g.columns, g.rows, g.column_stride, g.row_stride, g.dtype};
}

INLINE bool is_dense(Grid g) {
    int size = item_size(g.dtype);
    return (g.column_stride == size || g.columns == 1) &&
           (g.rows == 1 || g.row_stride == g.columns * size);
}

// array.c
Value new_array(ClassId dtype, int ndim, int64_t rows, int64_t columns);
Value new_view_of(Value v);
void array_freeze(Value v);
Value array_transpose(Value v);
Value array_shape(Value v);
Value array_size(Value v);
Value array_ndim(Value v);
Value dtype_class(Value v);
bool is_stored_by_columns(Value v);
Value scalar_from(Value cls, Value v);
Value array_full(Value shape, Value fill, Value dtype);
Value array_from_nested(Value nested, Value dtype);
Value array_to_list(Value v);
Value array_cast(Value v, Value dtype, Value keep_order);
Value array_reshape(Value v, Value shape);
Value array_repeat(Value v, Value times, Value axis);

// grid.c
Value read_cell(const char *cell, ClassId dtype);
bool write_cell(char *cell, ClassId dtype, Value v);
void copy_grid(Grid to, Grid from);
void *dense_cells(Grid g, ClassId dtype);
bool as_operand(Value v, Operand *operand);
bool broadcast(Grid *g, int rows, int columns);
int grid_order(Grid g);

// array_index.c
Value array_item(Value v, Value index);
void array_set_item(Value v, Value index, Value item);

// array_mask.c
Value array_masked(Value v, Value mask);
bool array_set_masked(Value v, Value mask, Value item);
void copy_masked(Value target, Value source, Value mask);
Value array_take(Value v, Value rows, Value columns);
Value array_where(Value mask, Value a, Value b);
Value array_argwhere(Value v);

// array_math.c
int align_operands(Operand *operands, int count, bool *is_transposed);
Value array_binary(Operator op, Value a, Value b);
Value array_in_place(Operator op, Value a, Value b);

// array_reduce.c
Value array_count_true(Value v);
Value array_reduce(Value v, Value which);
Value array_unique(Value v);
