// Drawing sprites by layer, and enlarging the camera's view to a frame.
#include "runtime.h"

// Rows are as long as a frame's, and one more lets the last be blended whole.
typedef struct {
    int8_t cells[FRAME_SIZE + 1][FRAME_SIZE];
    int32_t x, y, width, height;
} Canvas;

typedef struct {
    Value layer, sprite;
} Layered;

// `count` cells of one row of a pose, from `column` on, both counted after enlarging.
static void read_row(const Pose *pose, int row, int column, int count, int8_t *spare) {
    Grid g = pose->grid;
    const char *cells = cell_at(g, pose->scale == 1 ? row : row / pose->scale, 0);
    if (g.dtype == CLASS_INT64 && pose->scale == 1 && g.column_stride == sizeof(int64_t)) {
        const int64_t *wide = (const int64_t *)cells + column;
        for (int i = 0; i < count; i++) spare[i] = wide[i] < 0 ? -1 : wide[i];
        return;
    }
    int at = column / pose->scale, left = pose->scale - column % pose->scale;
    for (int i = 0; i < count; i++, left--) {
        if (!left) at++, left = pose->scale;
        const char *cell = cells + at * g.column_stride;
        spare[i] = g.dtype == CLASS_INT8 ? *cell : MAX(*(const int64_t *)cell, -1);
    }
}

// A wide cell that is no colour would be drawn, whatever its lowest byte says.
static bool has_only_colours(Grid g) {
    if (g.dtype == CLASS_INT8) return true;
    const int64_t *cells = dense_cells(g, CLASS_INT64);
    bool too_large = false;
    for (int64_t i = 0, count = cell_count(g); i < count; i++) too_large |= cells[i] > INT8_MAX;
    return !too_large;
}

INLINE void blend_row(int8_t *to, const int8_t *from, int count) {
    for (int i = 0; i < count; i += LANES) {
        Lanes lanes = load_lanes(from + i);
        blend(to + i, lanes, lanes >= 0, count - i);
    }
}

static void paint(Canvas *canvas, const Pose *pose) {
    int x = pose->x - canvas->x, y = pose->y - canvas->y;
    int left = MAX(x, 0), count = MIN(x + pose->width, canvas->width) - left;
    int top = MAX(y, 0), bottom = MIN(y + pose->height, canvas->height);
    if (count <= 0) return;
    Grid g = pose->grid;
    if (pose->scale == 1 && g.dtype == CLASS_INT8 && (g.column_stride == 1 || g.columns == 1)) {
        for (int i = 0; i < count; i += LANES) {
            const char *from = cell_at(g, top - y, left - x + i);
            for (int row = top; row < bottom; row++, from += g.row_stride) {
                Lanes lanes = load_lanes(from);
                blend(canvas->cells[row] + left + i, lanes, lanes >= 0, count - i);
            }
        }
        return;
    }
    int8_t spare[FRAME_SIZE + LANES] = {0};
    for (int row = top; row < bottom; row++) {
        if (row == top || pose->scale == 1 || (row - y) % pose->scale == 0)
            read_row(pose, row - y, left - x, count, spare);
        blend_row(canvas->cells[row] + left, spare, count);
    }
}

// Returns how many sprites are visible, or -1 if one of them is unusual.
static int64_t list_visible(Value sprites, Layered *visible) {
    int64_t count = 0;
    for (Value *each = list_items(sprites), *end = each + list_length(sprites); each < end;
         each++) {
        int interaction = is_sprite(*each) ? interaction_of(*each) : 0;
        if (!interaction || !is_int(as_sprite(*each)->layer)) return -1;
        if (interaction <= INTANGIBLE) visible[count++] = (Layered){as_sprite(*each)->layer, *each};
    }
    return count;
}

// There are few layers, so one pass for each is quicker than sorting.
static bool paint_all(Canvas *canvas, Value sprites) {
    Layered *visible = scratch(list_length(sprites) * sizeof(Layered));
    int64_t count = list_visible(sprites, visible);
    for (Value layer = INT64_MIN, next; count > 0; layer = next) {
        int64_t kept = 0;
        next = INT64_MAX;
        for (int64_t i = 0; i < count; i++) {
            Pose pose;
            if (visible[i].layer != layer) {
                next = MIN(next, visible[i].layer);
                visible[kept++] = visible[i];
            } else if (read_pose(visible[i].sprite, &pose) && has_only_colours(pose.grid)) {
                paint(canvas, &pose);
            } else {
                return false;
            }
        }
        count = kept;
    }
    return count == 0;
}

static bool is_within(Value v, int64_t least, int64_t most) {
    return is_int(v) && v >= INT(least) && v <= INT(most);
}

static bool draw(Value v, Value sprites, Canvas *canvas) {
    const int far = 1 << 22;
    Camera *camera = (Camera *)v;
    if (!has_trait(v, TRAIT_CAMERA) || !is_exactly(sprites, CLASS_LIST) ||
        !is_within(camera->x, -far, far) || !is_within(camera->y, -far, far) ||
        !is_within(camera->width, 1, FRAME_SIZE) || !is_within(camera->height, 1, FRAME_SIZE) ||
        !is_within(camera->background, INT8_MIN, INT8_MAX) ||
        !is_within(camera->letter_box, INT8_MIN, INT8_MAX))
        return false;
    canvas->x = int_of(camera->x), canvas->y = int_of(camera->y);
    canvas->width = int_of(camera->width), canvas->height = int_of(camera->height);
    memset(canvas->cells, int_of(camera->background), (canvas->height + 1) * FRAME_SIZE);
    return paint_all(canvas, sprites);
}

// `Camera._raw_render`.
Value camera_view(Value camera, Value sprites) {
    Canvas canvas;
    if (!draw(camera, sprites, &canvas)) return NOT_IMPLEMENTED;
    Value made = new_array(CLASS_INT8, 2, canvas.height, canvas.width);
    copy_grid(grid_of(made),
              (Grid){(char *)canvas.cells, canvas.height, canvas.width, FRAME_SIZE, 1, CLASS_INT8});
    return made;
}

INLINE void repeat_cells(int8_t *restrict to, const int8_t *restrict from, int scale) {
    for (int i = 0; i < FRAME_SIZE / scale; i++)
        for (int copy = 0; copy < scale; copy++) to[i * scale + copy] = from[i];
}

// It may write past the end, by less than a row.
static void enlarge_row(int8_t *to, const int8_t *from, int count, int scale) {
    if (scale == 1) return (void)memcpy(to, from, FRAME_SIZE);
    if (scale == 2) return repeat_cells(to, from, 2);
    if (scale == 4) return repeat_cells(to, from, 4);
    for (int i = 0; i < count; i++)
        for (int done = 0; done < scale; done += 8) {
            uint64_t eight = (uint8_t)from[i] * 0x0101010101010101u;
            memcpy(to + i * scale + done, &eight, sizeof eight);
        }
}

// `Camera.render`, short of the overlays.
Value camera_frame(Value camera, Value sprites) {
    Canvas canvas;
    if (!draw(camera, sprites, &canvas)) return NOT_IMPLEMENTED;
    Value made = new_array(CLASS_INT8, 2, FRAME_SIZE, FRAME_SIZE);
    int8_t (*frame)[FRAME_SIZE] = (void *)cells_of(as_array(made));
    if (canvas.width == FRAME_SIZE && canvas.height == FRAME_SIZE)
        return memcpy(frame, canvas.cells, FRAME_CELLS), made;
    int scale = FRAME_SIZE / MAX(canvas.width, canvas.height);
    int left = (FRAME_SIZE - canvas.width * scale) / 2,
        top = (FRAME_SIZE - canvas.height * scale) / 2;
    memset(frame, int_of(((Camera *)camera)->letter_box), FRAME_CELLS);
    int8_t wide[FRAME_SIZE][2 * FRAME_SIZE + LANES], edge[FRAME_SIZE];
    memset(edge, frame[0][0], FRAME_SIZE);
    for (int row = 0; row < canvas.height; row++) {
        memcpy(wide[row], edge, FRAME_SIZE);
        enlarge_row(wide[row] + left, canvas.cells[row], canvas.width, scale);
        memcpy(wide[row] + left + canvas.width * scale, edge, FRAME_SIZE);
    }
    for (int row = 0; row < canvas.height; row++)
        for (int copy = 0; copy < scale; copy++) memcpy(frame[top++], wide[row], FRAME_SIZE);
    return made;
}
