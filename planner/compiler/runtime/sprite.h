// arcengine's sprites and camera, without the copies that its own code makes. Each function gives
// NotImplemented for an object that is at all unusual, and the engine's own code then runs.
#pragma once

#include "array.h"

// The first slots of a sprite and of a camera, in the order of layout.py.
typedef struct {
    Header header;
    Value identity, extra;
    Value pixels, name, x, y, layer, rotation, mirror_ud, mirror_lr, scale, blocking, interaction, tags;
} Sprite;

typedef struct {
    Header header;
    Value identity, extra;
    Value x, y, width, height, background, letter_box, interfaces;
} Camera;

// The values of the engine's enums.
enum { NOT_BLOCKED = 1, BOUNDING_BOX, PIXEL_PERFECT };
enum { TANGIBLE = 1, INTANGIBLE, INVISIBLE, REMOVED };
enum { FRAME_SIZE = 64, FRAME_CELLS = FRAME_SIZE * FRAME_SIZE };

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

// sprite.c
bool read_pose(Value v, Pose *pose);
Value sprite_colours(Value pixels);
Value sprite_extent(Value v, Value axis);
Value sprites_collide(Value a, Value b, Value ignore_mode);
Value sprite_at(Value sprites, Value x, Value y, Value tag, Value ignore_collidable);
Value sprites_with_tag(Value sprites, Value tag);
Value sprites_with_name(Value sprites, Value name);

// camera.c
Value camera_view(Value camera, Value sprites);
Value camera_frame(Value camera, Value sprites);
