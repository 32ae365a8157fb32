// Sums and counts over whole arrays. Those of floats are NumPy's, since their order matters.
#include "runtime.h"

Value array_count_true(Value v) {
    if (!is_plain_array(v)) return NOT_IMPLEMENTED;
    Grid grid = grid_of(v);
    const char *cells = dense_cells(grid, grid.dtype == CLASS_INT8 ? CLASS_INT8 : CLASS_BOOL8);
    int32_t found = 0;
    for (int64_t i = 0, count = cell_count(grid); i < count; i++) found += cells[i] != 0;
    return INT(found);
}

// `which` is -1 for the minimum, 0 for the sum and 1 for the maximum.
Value array_reduce(Value v, Value which) {
    if (!is_plain_array(v) || is_float_type(as_array(v)->dtype)) return NOT_IMPLEMENTED;
    Grid grid = grid_of(v);
    if (!cell_count(grid)) return NOT_IMPLEMENTED;
    const int64_t *cells = dense_cells(grid, CLASS_INT64);
    int64_t least = cells[0], most = cells[0], sum = 0;
    for (int64_t i = 0, count = cell_count(grid); i < count; i++)
        least = MIN(least, cells[i]), most = MAX(most, cells[i]), sum += cells[i];
    bool sums_unsigned =
        grid.dtype == CLASS_UINT8 || grid.dtype == CLASS_UINT16 || grid.dtype == CLASS_UINT32;
    Value result = which != INT(0) ? new_number(grid.dtype, which < 0 ? least : most, 0)
                   : sums_unsigned ? 0
                                   : new_number(CLASS_INT64, sum, 0);
    return result ? result : NOT_IMPLEMENTED;
}

// Of colours.
Value array_unique(Value v) {
    if (!is_plain_array(v) || as_array(v)->dtype != CLASS_INT8) return NOT_IMPLEMENTED;
    Grid grid = grid_of(v);
    const int8_t *cells = dense_cells(grid, CLASS_INT8);
    bool seen[256] = {0};
    int8_t found[256];
    int count = 0;
    for (int64_t i = 0; i < cell_count(grid); i++) seen[cells[i] + 128] = true;
    for (int i = 0; i < 256; i++)
        if (seen[i]) found[count++] = i - 128;
    Value made = new_array(CLASS_INT8, 1, 1, count);
    memcpy(cells_of(as_array(made)), found, count);
    return made;
}
