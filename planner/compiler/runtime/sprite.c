// Where sprites are, and whether they touch.
#include "runtime.h"

enum { SPRITES_A_CALL = 8 };

// `np.array(pixels.tolist(), dtype=np.int8)`, which is how the engine clones them.
static Value colours_of(Value pixels) {
    if (!is_plain_array(pixels) || as_array(pixels)->ndim != 2 || !cell_count(grid_of(pixels)))
        return NOT_IMPLEMENTED;
    Grid grid = grid_of(pixels);
    const double *cells = grid.dtype == CLASS_INT8 ? NULL : dense_cells(grid, CLASS_FLOAT64);
    for (int64_t i = 0; cells && i < cell_count(grid); i++)
        if (!(cells[i] > INT8_MIN && cells[i] <= INT8_MAX)) return NOT_IMPLEMENTED;
    return array_cast(pixels, classes[CLASS_INT8], FALSE);
}

Value sprite_clone(Value v, Value cls) {
    Sprite *s = as_sprite(v);
    if (!has_plain_shape(v) || !is_near(s->x) || !is_near(s->y) || !s->name || s->name == NONE ||
        !is_int(s->layer) || !interaction_of(v) || !s->blocking || !s->tags ||
        !is_exactly(s->tags, CLASS_LIST))
        return NOT_IMPLEMENTED;
    Value pixels = colours_of(s->pixels), made = new_blank(cls);
    if (pixels == NOT_IMPLEMENTED) return pixels;
    memcpy(&as_sprite(made)->pixels, &s->pixels, sizeof(Sprite) - offsetof(Sprite, pixels));
    as_sprite(made)->pixels = pixels;
    as_sprite(made)->tags = list_from(s->tags);
    return made;
}

// The height if `axis` is 0, and the width if it is 1.
Value sprite_extent(Value v, Value axis) {
    Sprite *s = as_sprite(v);
    if (!has_plain_shape(v)) return NOT_IMPLEMENTED;
    bool is_turned = s->rotation == INT(90) || s->rotation == INT(270);
    return INT(as_array(s->pixels)->shape[int_of(axis) ^ is_turned] * int_of(s->scale));
}

Value sprite_is_visible(Value v) {
    int interaction = is_sprite(v) ? interaction_of(v) : 0;
    return interaction ? BOOL(interaction <= INTANGIBLE) : NOT_IMPLEMENTED;
}

INLINE bool is_solid_at(const Pose *pose, int x, int y) {
    x -= pose->x, y -= pose->y;
    const char *cell = pose->scale == 1 ? cell_at(pose->grid, y, x)
                                        : cell_at(pose->grid, y / pose->scale, x / pose->scale);
    return (pose->grid.dtype == CLASS_INT8 ? *(const int8_t *)cell : *(const int64_t *)cell) != -1;
}

INLINE int blocking_of(Value v) { return mode_of(as_sprite(v)->blocking, TRAIT_BLOCKING); }
INLINE bool is_collidable(int interaction) {
    return interaction == TANGIBLE || interaction == INVISIBLE;
}
INLINE bool has_modes(Value v) { return is_sprite(v) && interaction_of(v) && blocking_of(v); }

INLINE bool poses_touch(const Pose *a, const Pose *b, bool by_pixels) {
    if (a->x >= b->x + b->width || a->x + a->width <= b->x || a->y >= b->y + b->height ||
        a->y + a->height <= b->y)
        return false;
    if (!by_pixels) return true;
    int right = MIN(a->x + a->width, b->x + b->width),
        bottom = MIN(a->y + a->height, b->y + b->height);
    for (int y = MAX(a->y, b->y); y < bottom; y++)
        for (int x = MAX(a->x, b->x); x < right; x++)
            if (is_solid_at(a, x, y) && is_solid_at(b, x, y)) return true;
    return false;
}

// A quick test, which holds however the sprite is turned. False says nothing.
INLINE bool ends_before(Value v, Value x, Value y) {
    Sprite *s = as_sprite(v);
    if (s->scale != INT(1) || !s->pixels || !is_kind(s->pixels, KIND_ARRAY) ||
        !both_ints(s->x, s->y))
        return false;
    int64_t side = MAX(as_array(s->pixels)->shape[0], as_array(s->pixels)->shape[1]);
    return as_array(s->pixels)->ndim == 2 && MAX(x - s->x, y - s->y) >= 2 * side;
}

Value sprites_collide(Value a, Value b, Value ignore_mode) {
    if (a == b) return FALSE;
    if (!is_sprite(a) || !is_sprite(b) || !is_flag(ignore_mode)) return NOT_IMPLEMENTED;
    Sprite *first = as_sprite(a), *second = as_sprite(b);
    if (both_ints(first->x & first->y, second->x & second->y) && first->scale == second->scale &&
        (ends_before(a, second->x, second->y) | ends_before(b, first->x, first->y)))
        return FALSE;
    if (!has_modes(a) || !has_modes(b)) return NOT_IMPLEMENTED;
    if (ignore_mode == FALSE &&
        (!is_collidable(interaction_of(a)) || !is_collidable(interaction_of(b)) ||
         blocking_of(a) == NOT_BLOCKED || blocking_of(b) == NOT_BLOCKED))
        return FALSE;
    Pose one, other;
    if (!read_pose(a, &one) || !read_pose(b, &other)) return NOT_IMPLEMENTED;
    return BOOL(poses_touch(&one, &other,
                            blocking_of(a) == PIXEL_PERFECT || blocking_of(b) == PIXEL_PERFECT));
}

INLINE bool has_tag(Value sprite, Value tag) {
    Value tags = bound(as_sprite(sprite)->tags, CLASS_ATTRIBUTE_ERROR);
    if (!is_exactly(tags, CLASS_LIST) || !is_exactly(tag, CLASS_STR)) return contains(tags, tag);
    return has_string(list_items(tags), list_length(tags), tag);
}

// The places along one axis at which a coordinate lies in a span.
static uint64_t places_within(Value v, int axis, int start, int size) {
    uint64_t places = 0;
    FOR_EACH_BIT (i, alike.along[axis])
        places |= (uint64_t)((uint64_t)(int_of(as_unknown(v)->table[i]) - start) < (uint64_t)size)
                  << i;
    return places;
}

// Keeps the clicks that hit the sprite or those that miss it, as the chosen one does.
static bool is_clicked(Value sprite, const Pose *pose, Value x, Value y) {
    uint64_t columns = places_within(x, ALONG_X, pose->x, pose->width), hits[FRAME_SIZE] = {0};
    uint64_t rows = columns ? places_within(y, ALONG_Y, pose->y, pose->height) : 0;
    if (!rows) return false;
    FOR_EACH_BIT (row, rows) {
        hits[row] = columns & alike.rows[row];
        FOR_EACH_BIT (i, blocking_of(sprite) == PIXEL_PERFECT ? hits[row] : 0)
            hits[row] ^=
                (uint64_t)!is_solid_at(pose, int_of(value_at(x, i)), int_of(value_at(y, row))) << i;
    }
    bool is_hit = hits[alike.chosen[ALONG_Y]] >> alike.chosen[ALONG_X] & 1;
    for (int row = 0; row < FRAME_SIZE && !is_hit; row++) hits[row] = ~hits[row];
    keep_clicks(hits);
    return is_hit;
}

static bool is_whole_along(Value v, int axis) {
    if (!is_unknown(v) || as_unknown(v)->sort != INT(axis)) return false;
    FOR_EACH_BIT (i, alike.along[axis]) {
        if (!is_near(value_at(v, i))) return false;
    }
    return true;
}

// `sprite_at` for many clicks at once. The engine's own code would part them at every edge.
static Value clicked_sprite(Value sprites, Value x, Value y, Value tag, Value ignore_collidable) {
    if (!is_whole_along(x, ALONG_X) || !is_whole_along(y, ALONG_Y))
        return sprite_at(sprites, settled(x), settled(y), tag, ignore_collidable);
    if (!is_flag(ignore_collidable) || !is_exactly(sprites, CLASS_LIST)) return NOT_IMPLEMENTED;
    FOR_EACH (v, sprites) {
        Pose pose;
        if (!has_modes(v) || !read_pose(v, &pose)) return NOT_IMPLEMENTED;
        if (ignore_collidable == FALSE && !is_collidable(interaction_of(v))) continue;
        if ((tag == NONE || has_tag(v, tag)) && is_clicked(v, &pose, x, y)) return v;
    }
    return NONE;
}

// A step's effort must grow with the sprites that it looks through.
INLINE void charge_for(Value sprites) { failure.fuel -= list_length(sprites) / SPRITES_A_CALL; }

// The first of `sprites` that covers the point.
Value sprite_at(Value sprites, Value x, Value y, Value tag, Value ignore_collidable) {
    if (is_unknown(x) || is_unknown(y))
        return clicked_sprite(sprites, x, y, tag, ignore_collidable);
    if (class_id_of(x) == CLASS_INT64) x = to_int(x);
    if (class_id_of(y) == CLASS_INT64) y = to_int(y);
    if (!is_near(x) || !is_near(y) || !is_flag(ignore_collidable)) return NOT_IMPLEMENTED;
    if (!is_exactly(sprites, CLASS_LIST)) return NOT_IMPLEMENTED;
    charge_for(sprites);
    for (int64_t i = 0; i < list_length(sprites); i++) {
        Value v = list_items(sprites)[i];
        Pose pose;
        if (!is_sprite(v) || !both_ints(as_sprite(v)->x, as_sprite(v)->y)) return NOT_IMPLEMENTED;
        if (MIN(x - as_sprite(v)->x, y - as_sprite(v)->y) < 0 || ends_before(v, x, y)) continue;
        if (!has_modes(v) || !read_pose(v, &pose)) return NOT_IMPLEMENTED;
        if (int_of(x) >= pose.x + pose.width || int_of(y) >= pose.y + pose.height) continue;
        if (ignore_collidable == FALSE && !is_collidable(interaction_of(v))) continue;
        if (blocking_of(v) == PIXEL_PERFECT && !is_solid_at(&pose, int_of(x), int_of(y))) continue;
        if (tag == NONE || has_tag(v, tag)) return v;
    }
    return NONE;
}

// Sorted by layer, the highest first. There are few layers, so it makes one pass for each.
Value sprites_from_top(Value sprites) {
    if (!is_exactly(sprites, CLASS_LIST)) return NOT_IMPLEMENTED;
    Value *first = list_items(sprites), *end = first + list_length(sprites);
    for (Value *v = first; v < end; v++)
        if (!is_sprite(*v) || !is_int(as_sprite(*v)->layer)) return NOT_IMPLEMENTED;
    charge_for(sprites);
    Value sorted = new_list(end - first, first), *next = list_items(sorted);
    for (Value layer = INT64_MAX, below; next < list_items(sorted) + (end - first); layer = below) {
        below = INT64_MIN;
        for (Value *v = first; v < end; v++) {
            if (as_sprite(*v)->layer == layer) *next++ = *v;
            if (as_sprite(*v)->layer < layer) below = MAX(below, as_sprite(*v)->layer);
        }
    }
    return sorted;
}

// Room for every item of a list, of which none counts yet.
static List *room_for(Value list) {
    charge_for(list);
    List *made = as_list(new_list(list_length(list), list_items(list)));
    made->length = INT(0);
    return made;
}

// Frees the room that was not needed. Nothing may have been allocated since `room_for`.
static Value trimmed(List *list, int64_t count) {
    header_of(list->store)->words = count;
    heap.top = items_of(list->store) + count;
    list->length = INT(count);
    return (Value)list;
}

Value sprites_with_tag(Value sprites, Value tag) {
    if (!is_exactly(sprites, CLASS_LIST) || !is_exactly(tag, CLASS_STR)) return NOT_IMPLEMENTED;
    List *found = room_for(sprites);
    Value *first = items_of(found->store), *kept = first;
    for (Value *v = first, *end = first + list_length(sprites); v < end; v++) {
        Value tags = is_sprite(*v) ? as_sprite(*v)->tags : NONE;
        if (!tags || !is_exactly(tags, CLASS_LIST)) return NOT_IMPLEMENTED;
        bool has = false;
        for (Value *t = list_items(tags), *last = t + list_length(tags); t < last; t++) {
            if (!is_exactly(*t, CLASS_STR)) return NOT_IMPLEMENTED;
            has |= *t == tag;
        }
        *kept = *v, kept += has;
    }
    return trimmed(found, kept - first);
}

Value sprites_with_name(Value sprites, Value name) {
    if (!is_exactly(sprites, CLASS_LIST) || !is_exactly(name, CLASS_STR)) return NOT_IMPLEMENTED;
    List *found = room_for(sprites);
    Value *first = items_of(found->store), *kept = first;
    for (Value *v = first, *end = first + list_length(sprites); v < end; v++) {
        Value own = is_sprite(*v) ? as_sprite(*v)->name : NONE;
        if (!own || !is_exactly(own, CLASS_STR)) return NOT_IMPLEMENTED;
        *kept = *v, kept += own == name;
    }
    return trimmed(found, kept - first);
}
