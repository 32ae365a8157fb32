// arcengine's sprites and camera, without the copies that its own code makes. Each function gives
// NotImplemented for an object that is at all unusual, and the engine's own code then runs.
#pragma once

#include "array.h"
#include "game.h"

// The first slots of a sprite and of a camera, in the order of layout.py.
typedef struct {
    Header header;
    Value identity, extra;
    Value pixels, name, x, y, layer, rotation, mirror_ud, mirror_lr, scale, blocking, interaction,
        tags;
} Sprite;

typedef struct {
    Header header;
    Value identity, extra;
    Value x, y, width, height, background, letter_box, interfaces;
} Camera;

// The values of the engine's enums.
enum { NOT_BLOCKED = 1, BOUNDING_BOX, PIXEL_PERFECT };
enum { TANGIBLE = 1, INTANGIBLE, INVISIBLE, REMOVED };

// A sprite as it shows: its pixels turned and mirrored, and still to be enlarged by `scale`.
typedef struct {
    Grid grid;
    int32_t x, y, width, height, scale;
} Pose;

INLINE Sprite *as_sprite(Value v) { return (Sprite *)v; }
INLINE bool is_sprite(Value v) { return has_trait(v, TRAIT_SPRITE); }

// The value of a member of one of the engine's enums, or 0 for anything else.
INLINE int mode_of(Value v, int trait) {
    return v && has_trait(v, trait) ? int_of(as_instance(v)->slots[ENUM_VALUE]) : 0;
}

INLINE int interaction_of(Value v) { return mode_of(as_sprite(v)->interaction, TRAIT_INTERACTION); }

INLINE Grid flipped_rows(Grid g) {
    g.data = cell_at(g, g.rows - 1, 0);
    g.row_stride = -g.row_stride;
    return g;
}

INLINE Grid flipped_columns(Grid g) { return transposed(flipped_rows(transposed(g))); }
INLINE bool is_flag(Value v) { return v == TRUE || v == FALSE; }
INLINE bool is_near(Value v) { return is_int(v) && fits_bits(v, 24); }

// Whether it is a sprite with a table of pixels, and a usual rotation, mirrors and scale.
INLINE bool has_plain_shape(Value v) {
    Sprite *s = as_sprite(v);
    if (!is_sprite(v) || !s->pixels || !is_kind(s->pixels, KIND_ARRAY)) return false;
    Value turn = s->rotation;
    return as_array(s->pixels)->ndim == 2 && is_flag(s->mirror_ud) && is_flag(s->mirror_lr) &&
           (turn == INT(0) || turn == INT(90) || turn == INT(180) || turn == INT(270)) &&
           is_int(s->scale) && s->scale >= INT(1) && s->scale <= INT(FRAME_SIZE);
}

// False for a sprite that is at all unusual.
INLINE bool read_pose(Value v, Pose *pose) {
    Sprite *s = as_sprite(v);
    if (!has_plain_shape(v) || !is_near(s->x) || !is_near(s->y)) return false;
    Grid g = grid_of(s->pixels);
    if (g.dtype != CLASS_INT8 && g.dtype != CLASS_INT64) return false;
    if (s->rotation == INT(90)) g = transposed(flipped_rows(g));
    if (s->rotation == INT(180)) g = flipped_rows(flipped_columns(g));
    if (s->rotation == INT(270)) g = transposed(flipped_columns(g));
    if (s->mirror_ud == TRUE) g = flipped_rows(g);
    if (s->mirror_lr == TRUE) g = flipped_columns(g);
    int scale = int_of(s->scale);
    *pose = (Pose){g, int_of(s->x), int_of(s->y), g.columns * scale, g.rows * scale, scale};
    return true;
}

// sprite.c
Value sprite_clone(Value v, Value cls);
Value sprite_extent(Value v, Value axis);
Value sprite_is_visible(Value v);
Value sprites_collide(Value a, Value b, Value ignore_mode);
Value sprite_at(Value sprites, Value x, Value y, Value tag, Value ignore_collidable);
Value sprites_from_top(Value sprites);
Value sprites_with_tag(Value sprites, Value tag);
Value sprites_with_name(Value sprites, Value name);

// camera.c
Value camera_view(Value camera, Value sprites);
Value camera_frame(Value camera, Value sprites);
