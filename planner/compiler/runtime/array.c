// Making arrays, and their shapes.
#include "runtime.h"

enum { BYTES_A_CALL = 128 }; // Filling so many takes about as long as a call.
enum { ARRAY_WORDS = sizeof(Array) / sizeof(Value) - 1 };

// With one dimension, `rows` is 1. The cells are not cleared, unless they are objects.
Value new_array(ClassId dtype, int ndim, int64_t rows, int64_t columns) {
    int size = item_size(dtype);
    if ((rows | columns) >> 28 || rows * columns >> 28) refuse("so large an array");
    failure.fuel -= rows * columns * size / BYTES_A_CALL;
    bool of_objects = dtype == CLASS_OBJECT;
    Value buffer = of_objects ? allocate_zeroed(KIND_STORE, CLASS_OBJECT, rows * columns)
                              : new_bytes(rows * columns * size);
    Array *made = as_array(allocate(KIND_ARRAY, CLASS_ARRAY, ARRAY_WORDS));
    int offset = of_objects ? sizeof(Row) : sizeof(Bytes);
    if (ndim == 1)
        *made = (Array){made->header, buffer, offset, dtype, 1, 0, 0, {columns}, {size}};
    else
        *made = (Array){made->header,          buffer, offset, dtype, 2, 0, 0, {rows, columns},
                        {columns * size, size}};
    return (Value)made;
}

Value new_view_of(Value v) {
    Array *made = as_array(allocate(KIND_ARRAY, CLASS_ARRAY, ARRAY_WORDS));
    *made = *as_array(v);
    return (Value)made;
}

Value array_transpose(Value v) {
    Array *from = as_array(v), *made = as_array(new_view_of(v));
    for (int i = 0; i < from->ndim; i++) {
        made->shape[i] = from->shape[from->ndim - 1 - i];
        made->strides[i] = from->strides[from->ndim - 1 - i];
    }
    return (Value)made;
}

Value array_shape(Value v) {
    Value sizes[MOST_DIMENSIONS];
    for (int i = 0; i < MOST_DIMENSIONS; i++) sizes[i] = INT(as_array(v)->shape[i]);
    return new_tuple(as_array(v)->ndim, sizes);
}

Value array_size(Value v) {
    int64_t size = 1;
    for (int i = 0; i < as_array(v)->ndim; i++) size *= as_array(v)->shape[i];
    return INT(size);
}

// -1 for anything that is not an array.
Value array_ndim(Value v) { return INT(is_kind(v, KIND_ARRAY) ? as_array(v)->ndim : -1); }
Value dtype_class(Value v) { return classes[as_array(v)->dtype]; }

bool is_stored_by_columns(Value v) { return as_array(v)->ndim == 2 && grid_order(grid_of(v)) < 0; }

// `np.int8(v)` and its like.
Value scalar_from(Value cls, Value v) {
    Value cell;
    ClassId type = int_of(((Class *)cls)->id);
    return write_cell((char *)&cell, type, v) ? read_cell((char *)&cell, type) : NOT_IMPLEMENTED;
}

void array_freeze(Value v) {
    Array frozen = *as_array(v);
    frozen.is_read_only = true;
    put(items_of(v) + 1, items_of((Value)&frozen)[1]);
}

// What a `dtype=` argument means, or -1 for a type that only NumPy has.
static int dtype_from(Value v) {
    if (!is_kind(v, KIND_CLASS) && !is_kind(v = HOST("scalar type", v), KIND_CLASS)) return -1;
    int id = int_of(((Class *)v)->id);
    if (id <= CLASS_OBJECT) return id;
    return id == CLASS_BOOL    ? CLASS_BOOL8
           : id == CLASS_INT   ? CLASS_INT64
           : id == CLASS_FLOAT ? CLASS_FLOAT64
                               : -1;
}

// The number of dimensions, or 0 if it is not a shape of one or two.
static int read_shape(Value shape, int64_t sizes[2]) {
    int64_t count = 1;
    Value spare[2], *items = &shape;
    if (kind_of(shape) == KIND_TUPLE || kind_of(shape) == KIND_LIST)
        items = sequence_items(shape, &count, spare);
    if (count < 1 || count > 2) return 0;
    sizes[0] = 1;
    for (int i = 0; i < count; i++) {
        ClassId type = class_id_of(items[i]);
        if (!is_int(items[i]) && (type < CLASS_INT8 || type > CLASS_INT64)) return 0;
        sizes[2 - count + i] = int_of(index_value(items[i]));
    }
    return count;
}

static int natural_dtype(Value number) {
    Number n;
    return as_number(number, &n) ? dtype_from(classes[n.type]) : -1;
}

Value array_full(Value shape, Value fill, Value dtype) {
    int64_t sizes[2];
    int ndim = read_shape(shape, sizes),
        type = dtype == NONE ? natural_dtype(fill) : dtype_from(dtype);
    if (!ndim || type < 0 || sizes[0] < 0 || sizes[1] < 0) return NOT_IMPLEMENTED;
    Value cell = fill;
    if (type == CLASS_OBJECT ? fill != NONE && !is_int(fill)
                             : !write_cell((char *)&cell, type, fill))
        return NOT_IMPLEMENTED;
    Value made = new_array(type, ndim, sizes[0], sizes[1]);
    copy_grid(grid_of(made), (Grid){(char *)&cell, sizes[0], sizes[1], 0, 0, type});
    return made;
}

static bool is_sequence(Value v) { return kind_of(v) == KIND_TUPLE || is_exactly(v, CLASS_LIST); }

// Without a dtype, all cells must be of the first one's type.
static bool write_row(Grid grid, int row, Value sequence, bool is_typed) {
    int64_t count;
    Value spare[2];
    if (!is_sequence(sequence)) return false;
    Value *items = sequence_items(sequence, &count, spare);
    for (int i = 0; i < count && count == grid.columns; i++) {
        if (grid.dtype == CLASS_INT8 && is_typed && is_int(items[i]) && fits_bits(items[i], 9))
            *cell_at(grid, row, i) = int_of(items[i]);
        else if ((!is_typed && natural_dtype(items[i]) != (int)grid.dtype) ||
                 !write_cell(cell_at(grid, row, i), grid.dtype, items[i]))
            return false;
    }
    return count == grid.columns;
}

Value array_from_nested(Value nested, Value dtype) {
    if (!is_sequence(nested) || !length_of(nested)) return NOT_IMPLEMENTED;
    Value first = get_item(nested, INT(0));
    bool is_flat = !is_sequence(first);
    if (!is_flat && !length_of(first) && dtype == NONE) return NOT_IMPLEMENTED;
    int type = dtype == NONE ? natural_dtype(is_flat ? first : get_item(first, INT(0)))
                             : dtype_from(dtype);
    if (type < 0 || type == CLASS_OBJECT) return NOT_IMPLEMENTED;
    int64_t rows = is_flat ? 1 : length_of(nested);
    Value made = new_array(type, 2 - is_flat, rows, length_of(is_flat ? nested : first));
    for (int row = 0; row < rows; row++)
        if (!write_row(grid_of(made), row, is_flat ? nested : get_item(nested, INT(row)),
                       dtype != NONE))
            return NOT_IMPLEMENTED;
    return made;
}

static Value python_number(const char *cell, ClassId dtype) {
    Value v = read_cell(cell, dtype);
    return dtype == CLASS_BOOL8 ? BOOL(*cell) : is_float_type(dtype) ? to_float(v) : to_int(v);
}

Value array_to_list(Value v) {
    if (!is_plain_array(v)) return NOT_IMPLEMENTED;
    Grid grid = grid_of(v);
    Value rows = new_list(0, NULL), *cells = scratch(grid.columns * sizeof(Value));
    for (int row = 0; row < grid.rows; row++) {
        for (int i = 0; i < grid.columns; i++)
            cells[i] = python_number(cell_at(grid, row, i), grid.dtype);
        list_append(rows, new_list(grid.columns, cells));
    }
    return as_array(v)->ndim == 1 ? list_items(rows)[0] : rows;
}

// A copy. With `keep_order`, one that is stored by columns stays so.
Value array_cast(Value v, Value dtype, Value keep_order) {
    int type = dtype_from(dtype), ndim = as_array(v)->ndim;
    if (type < 0 || ndim < 1 || ndim > 2 ||
        (type == CLASS_OBJECT) != (as_array(v)->dtype == CLASS_OBJECT))
        return HOST("astype", v, dtype, keep_order == TRUE ? NAME("K") : NAME("C"));
    Grid from = grid_of(v);
    if (keep_order == TRUE && grid_order(from) < 0)
        return array_transpose(array_cast(array_transpose(v), dtype, FALSE));
    Value made = new_array(type, ndim, from.rows, from.columns);
    copy_grid(grid_of(made), from);
    return made;
}

// A view, where the cells lie in order.
Value array_reshape(Value v, Value shape) {
    int64_t sizes[2];
    int ndim = read_shape(shape, sizes);
    if (!ndim || !is_plain_array(v) || !is_dense(grid_of(v))) return NOT_IMPLEMENTED;
    int64_t count = cell_count(grid_of(v)), size = item_size(as_array(v)->dtype);
    for (int i = 0; i < 2; i++)
        if (sizes[i] == -1 && sizes[1 - i] > 0) sizes[i] = count / sizes[1 - i];
    if (MIN(sizes[0], sizes[1]) < 1 || MAX(sizes[0], sizes[1]) > count ||
        sizes[0] * sizes[1] != count)
        return NOT_IMPLEMENTED;
    Array *made = as_array(new_view_of(v));
    made->ndim = ndim;
    made->shape[0] = sizes[2 - ndim], made->shape[1] = ndim == 2 ? sizes[1] : 0;
    made->strides[0] = ndim == 2 ? sizes[1] * size : size, made->strides[1] = ndim == 2 ? size : 0;
    return (Value)made;
}

Value array_repeat(Value v, Value times, Value axis) {
    if (!is_plain_array(v) || as_array(v)->ndim != 2 || !is_int(times) || times < 0 ||
        times > INT(4096) || (axis != INT(0) && axis != INT(1)))
        return NOT_IMPLEMENTED;
    Grid from = grid_of(v);
    int down = axis == INT(0) ? int_of(times) : 1, across = axis == INT(1) ? int_of(times) : 1;
    Value made =
        new_array(from.dtype, 2, (int64_t)from.rows * down, (int64_t)from.columns * across);
    Grid all = grid_of(made);
    for (int i = 0; i < int_of(times); i++) {
        char *start = axis == INT(0) ? cell_at(all, i, 0) : cell_at(all, 0, i);
        copy_grid((Grid){start, from.rows, from.columns, all.row_stride * down,
                         all.column_stride * across, from.dtype},
                  from);
    }
    return made;
}
