// Subscripts of arrays: single cells, and views by slices.
#include "runtime.h"

INLINE int64_t wrapped(int64_t n, int64_t size) {
    if (UNLIKELY((uint64_t)(n + size) >= 2 * (uint64_t)size)) raise_error(CLASS_INDEX_ERROR);
    return n < 0 ? n + size : n;
}

// The cell that a pair or an int names, or NULL if the index is of another sort.
INLINE char *single_cell(const Array *a, Value index) {
    if (is_pair(index) && a->ndim == 2)
        return cells_of(a) + wrapped(int_of(first_of(index)), a->shape[0]) * a->strides[0] +
               wrapped(int_of(second_of(index)), a->shape[1]) * a->strides[1];
    if (is_int(index) && a->ndim == 1)
        return cells_of(a) + wrapped(int_of(index), a->shape[0]) * a->strides[0];
    return NULL;
}

static bool is_whole_index(Value v) {
    ClassId type = class_id_of(v);
    return !is_object(v) && (type == CLASS_INT || (type >= CLASS_INT8 && type <= CLASS_INT64));
}

INLINE bool add_axis(Array *view, int64_t size, int64_t stride) {
    if (view->ndim == MOST_DIMENSIONS) return false;
    view->shape[view->ndim] = size;
    view->strides[view->ndim++] = size > 1 ? stride : 0;
    return true;
}

// Applies ints, slices and None. False for any other index.
static bool narrow(const Array *a, Value index, Array *view) {
    int64_t count = 1;
    Value spare[2],
        *parts = kind_of(index) == KIND_TUPLE ? sequence_items(index, &count, spare) : &index;
    int axis = 0;
    *view = (Array){a->header, a->buffer, a->offset, a->dtype, 0, a->is_read_only, 0, {0}, {0}};
    for (int i = 0; i < count; i++) {
        Value part = unwrapped(parts[i]);
        if (part == NONE) {
            if (!add_axis(view, 1, 0)) return false;
        } else if (axis < a->ndim && is_kind(part, KIND_SLICE)) {
            Selection picked = select_slice(part, a->shape[axis]);
            if (picked.count) view->offset += picked.start * a->strides[axis];
            int64_t step = picked.count > 1 ? picked.step : 1;
            if (!add_axis(view, picked.count, step * a->strides[axis++])) return false;
        } else if (axis < a->ndim && is_whole_index(part)) {
            view->offset += wrapped(int_of(index_value(part)), a->shape[axis]) * a->strides[axis];
            axis++;
        } else {
            return false;
        }
    }
    for (; axis < a->ndim; axis++)
        if (!add_axis(view, a->shape[axis], a->strides[axis])) return false;
    return true;
}

static Value item_by_arrays(Value v, Value index) {
    if (is_kind(index, KIND_ARRAY))
        return as_array(index)->dtype == CLASS_BOOL8 ? array_masked(v, index)
                                                     : array_take(v, 0, index);
    if (!is_kind(index, KIND_TUPLE) || words_of(index) != 2) return 0;
    return array_take(v, items_of(index)[0], items_of(index)[1]);
}

Value array_item(Value v, Value index) {
    Array *a = as_array(v);
    char *cell = single_cell(a, index);
    if (cell)
        return a->dtype == CLASS_INT8 ? SCALAR(CLASS_INT8, *(int8_t *)cell)
                                      : read_cell(cell, a->dtype);
    Array *view = as_array(allocate(KIND_ARRAY, CLASS_ARRAY, words_of(v)));
    if (narrow(a, index, view))
        return view->ndim ? (Value)view : read_cell(cells_of(view), a->dtype);
    Value found = item_by_arrays(v, index);
    return found ? found : HOST("getitem", v, index);
}

static bool set_cell(const Array *a, char *cell, Value item) {
    if (a->dtype == CLASS_OBJECT) return put((Value *)cell, item), true;
    open_bytes(a->buffer);
    return write_cell(cell, a->dtype, item);
}

static bool assign(Array *view, Value item) {
    if (!view->ndim) return set_cell(view, cells_of(view), item);
    if (!is_plain_array((Value)view)) return false;
    Value cell;
    Grid to = grid_of((Value)view), from = {(char *)&cell, 1, 1, 0, 0, to.dtype};
    if (kind_of(item) == KIND_LIST) item = array_from_nested(item, classes[to.dtype]);
    if (is_plain_array(item) && as_array(item)->ndim <= view->ndim) {
        bool may_overlap = as_array(item)->buffer == view->buffer;
        from = grid_of(may_overlap ? array_cast(item, dtype_class(item), FALSE) : item);
    } else if (!write_cell(from.data, to.dtype, item)) {
        return false;
    }
    if (!broadcast(&from, to.rows, to.columns)) return false;
    open_bytes(view->buffer);
    copy_grid(to, from);
    return true;
}

static bool set_natively(Value v, Value index, Value item) {
    Array *a = as_array(v), view;
    char *cell = single_cell(a, index);
    if (cell) return set_cell(a, cell, item);
    return narrow(a, index, &view) ? assign(&view, item) : array_set_masked(v, index, item);
}

void array_set_item(Value v, Value index, Value item) {
    if (as_array(v)->is_read_only || !set_natively(v, index, item)) HOST("setitem", v, index, item);
}
