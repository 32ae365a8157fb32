// Cells of each dtype: reading, writing, converting and copying them.
#include "runtime.h"

#include <math.h>
#include <stdlib.h>

// Expands to a `case` for each numeric dtype, with the C type of its cells.
#define EACH_WHOLE_TYPE(CASE)                                                                      \
    CASE(CLASS_INT8, int8_t)                                                                       \
    CASE(CLASS_UINT8, uint8_t)                                                                     \
    CASE(CLASS_INT16, int16_t)                                                                     \
    CASE(CLASS_UINT16, uint16_t)                                                                   \
    CASE(CLASS_INT32, int32_t)                                                                     \
    CASE(CLASS_UINT32, uint32_t)                                                                   \
    CASE(CLASS_INT64, int64_t)

Value read_cell(const char *cell, ClassId dtype) {
    switch (dtype) {
    case CLASS_BOOL8:
    case CLASS_INT8: return SCALAR(dtype, *(const int8_t *)cell);
    case CLASS_UINT8: return SCALAR(dtype, *(const uint8_t *)cell);
    case CLASS_INT16: return SCALAR(dtype, *(const int16_t *)cell);
    case CLASS_UINT16: return SCALAR(dtype, *(const uint16_t *)cell);
    case CLASS_INT32: return SCALAR(dtype, *(const int32_t *)cell);
    case CLASS_UINT32: return SCALAR(dtype, *(const uint32_t *)cell);
    case CLASS_FLOAT32: return box_float(dtype, *(const float *)cell);
    case CLASS_FLOAT64: return box_float(dtype, *(const double *)cell);
    case CLASS_OBJECT: return *(const Value *)cell;
    default: {
        Value small = new_number(dtype, *(const int64_t *)cell, 0);
        return small ? small : HOST("int64", new_int(*(const int64_t *)cell));
    }
    }
}

// False if the value is no number, or would not fit.
bool write_cell(char *cell, ClassId dtype, Value v) {
    Number n;
    if (!as_number(unwrapped(v), &n)) return false;
    if (dtype == CLASS_BOOL8) return *cell = n.real != 0, true;
    if (n.type == CLASS_FLOAT && !is_float_type(dtype) && fabs(n.real) < 0x1p31)
        n.whole = n.real, n.is_float = false;
    if (is_float_type(dtype) ? !n.is_float && !fits_bits(n.whole, 24)
                             : n.is_float || !fits_type(n.whole, dtype))
        return false;
    switch (dtype) {
#define CASE(id, type)                                                                             \
    case id: return *(type *)cell = n.whole, true;
        EACH_WHOLE_TYPE(CASE)
#undef CASE
    case CLASS_FLOAT32: return *(float *)cell = n.real, true;
    default: return *(double *)cell = n.real, true;
    }
}

// Conversions go through a row of int64 or of double. The loop with a fixed stride is vectorised.
enum { CHUNK = 64 };
typedef union {
    int64_t whole[CHUNK];
    double real[CHUNK];
} Chunk;

#define READ(to, type)                                                                             \
    if (stride == sizeof(type))                                                                    \
        for (int i = 0; i < count; i++) (to)[i] = ((const type *)from)[i];                         \
    else                                                                                           \
        for (int i = 0; i < count; i++) (to)[i] = *(const type *)(from + i * stride);              \
    return;

static void read_chunk(Chunk *restrict chunk, const char *from, int stride, int count,
                       ClassId dtype) {
    switch (dtype) {
    case CLASS_BOOL8:
#define CASE(id, type)                                                                             \
    case id: READ(chunk->whole, type)
        EACH_WHOLE_TYPE(CASE)
#undef CASE
    case CLASS_FLOAT32: READ(chunk->real, float)
    default: READ(chunk->real, double)
    }
}

#define WRITE(from, type)                                                                          \
    if (stride == sizeof(type))                                                                    \
        for (int i = 0; i < count; i++) ((type *)to)[i] = (from)[i];                               \
    else                                                                                           \
        for (int i = 0; i < count; i++) *(type *)(to + i * stride) = (from)[i];                    \
    return;

static void write_chunk(const Chunk *restrict chunk, char *to, int stride, int count,
                        ClassId dtype) {
    switch (dtype) {
    case CLASS_BOOL8: WRITE(chunk->whole, bool)
#define CASE(id, type)                                                                             \
    case id: WRITE(chunk->whole, type)
        EACH_WHOLE_TYPE(CASE)
#undef CASE
    case CLASS_FLOAT32: WRITE(chunk->real, float)
    default: WRITE(chunk->real, double)
    }
}

static int64_t whole_of_real(double x, ClassId dtype) {
    if (dtype == CLASS_BOOL8) return x != 0;
    if (!(x > -128 && x < 128 && (x >= 0 || dtype == CLASS_INT8 || dtype == CLASS_INT64)) &&
        !(fabs(x) < 0x1p31 && fits_type(x, dtype)))
        refuse("casting a float that is out of range");
    return x;
}

static void convert_row(Grid to, Grid from, int row) {
    Chunk chunk;
    for (int start = 0; start < to.columns; start += CHUNK) {
        int count = MIN(CHUNK, to.columns - start);
        read_chunk(&chunk, cell_at(from, row, start), from.column_stride, count, from.dtype);
        if (is_float_type(to.dtype) && !is_float_type(from.dtype))
            for (int i = 0; i < count; i++) chunk.real[i] = chunk.whole[i];
        if (is_float_type(from.dtype) && !is_float_type(to.dtype))
            for (int i = 0; i < count; i++) chunk.whole[i] = whole_of_real(chunk.real[i], to.dtype);
        write_chunk(&chunk, cell_at(to, row, start), to.column_stride, count, to.dtype);
    }
}

#define COPY_ROW(type)                                                                             \
    if (from_stride == 0 && to_stride == sizeof(type)) {                                           \
        type cell = *(const type *)from;                                                           \
        for (int i = 0; i < count; i++) ((type *)to)[i] = cell;                                    \
    } else {                                                                                       \
        for (int i = 0; i < count; i++)                                                            \
            *(type *)(to + i * to_stride) = *(const type *)(from + i * from_stride);               \
    }                                                                                              \
    return;

// Rows are short, and two moves that may overlap are quicker than a call.
#define COPY_ENDS(width)                                                                           \
    if (count >= width)                                                                            \
        return memcpy(to, from, width),                                                            \
               (void)memcpy(to + count - width, from + count - width, width);

INLINE void copy_bytes(char *to, const char *from, size_t count) {
    if (count > 64) return (void)memmove(to, from, count);
    COPY_ENDS(32) COPY_ENDS(16) COPY_ENDS(8) COPY_ENDS(4) COPY_ENDS(2) COPY_ENDS(1)
}

INLINE void copy_row(char *to, int to_stride, const char *from, int from_stride, int count,
                     int size) {
    if (to_stride == size && from_stride == size) return copy_bytes(to, from, (size_t)count * size);
    switch (size) {
    case 1: COPY_ROW(int8_t)
    case 2: COPY_ROW(int16_t)
    case 4: COPY_ROW(int32_t)
    default: COPY_ROW(int64_t)
    }
}

// By far the commonest case: rows of single bytes that lie side by side.
INLINE void copy_colours(Grid to, Grid from) {
    for (; to.rows--; to.data += to.row_stride, from.data += from.row_stride)
        copy_bytes(to.data, from.data, to.columns);
}

// The two have one shape, and do not overlap.
void copy_grid(Grid to, Grid from) {
    if (!cell_count(to)) return;
    bool is_uniform = from.row_stride == 0 && from.column_stride == 0;
    if (is_dense(to) && to.columns > 1 && (is_uniform || is_dense(from)))
        to.columns *= to.rows, to.rows = 1;
    if (to.columns == 1) to = transposed(to), from = transposed(from);
    if (to.dtype == CLASS_INT8 && from.dtype == CLASS_INT8 && to.column_stride == 1 &&
        from.column_stride == 1)
        return copy_colours(to, from);
    for (int row = 0; row < to.rows; row++) {
        if (to.dtype != from.dtype)
            convert_row(to, from, row);
        else
            copy_row(cell_at(to, row, 0), to.column_stride, cell_at(from, row, 0),
                     from.column_stride, to.columns, item_size(to.dtype));
    }
}

// The cells, row after row, as `dtype`. They are the grid's own where that is possible.
void *dense_cells(Grid g, ClassId dtype) {
    if (g.dtype == CLASS_BOOL8 && dtype == CLASS_INT8) g.dtype = dtype;
    if (g.dtype == dtype && is_dense(g)) return g.data;
    int size = item_size(dtype), width = g.columns * size;
    char *cells = scratch(cell_count(g) * size + 16);
    if (g.dtype == dtype && g.column_stride == size && width <= 16)
        for (int row = 0; row < g.rows; row++) memcpy(cells + row * width, cell_at(g, row, 0), 16);
    else
        copy_grid((Grid){cells, g.rows, g.columns, width, size, dtype}, g);
    return cells;
}

bool as_operand(Value v, Operand *operand) {
    Number n;
    if (is_plain_array(v)) {
        *operand = (Operand){grid_of(v), as_array(v)->ndim, as_array(v)->dtype, 0};
        return true;
    }
    if (!as_number(v, &n) || !fits_bits(n.whole, 24)) return false;
    Grid grid = {(char *)&operand->cell, 1, 1, 0, 0, n.is_float ? CLASS_FLOAT64 : CLASS_INT64};
    *operand = (Operand){grid, 0, n.type, n.whole};
    if (n.is_float) memcpy(&operand->cell, &n.real, sizeof n.real);
    return true;
}

bool broadcast(Grid *g, int rows, int columns) {
    if (g->rows == 1) g->rows = rows, g->row_stride = 0;
    if (g->columns == 1) g->columns = columns, g->column_stride = 0;
    return g->rows == rows && g->columns == columns;
}

// 1 if it is stored by rows, -1 if by columns, and 0 if that makes no difference.
int grid_order(Grid g) {
    if (g.rows < 2 || g.columns < 2 || !g.row_stride || !g.column_stride) return 0;
    return abs(g.row_stride) < abs(g.column_stride) ? -1 : 1;
}
