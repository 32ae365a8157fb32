// Hashes of arrays and sprites, from which engine access makes its facts.
#include "runtime.h"

// Of the shape and the cells of an array, wherever they lie.
Value array_hash(Value v) {
    if (!is_plain_array(v)) return NOT_IMPLEMENTED;
    Grid grid = grid_of(v);
    const char *cells = dense_cells(grid, grid.dtype);
    int64_t size = cell_count(grid) * item_size(grid.dtype);
    uint64_t sum = mix(grid.rows, grid.columns), word;
    for (int64_t i = 0; i < size; i += 8) {
        memcpy(&word, cells + i, sizeof word);
        sum += mix(size - i < 8 ? word << (8 - (size - i)) * 8 : word, i);
    }
    return INT(sum >> 2);
}

// Most sprites keep the pixels that they were copied with, so those are hashed only once.
static Value pixels_hash(Value pixels) {
    static Value hashes[1024][2];
    Value buffer = as_array(pixels)->buffer, *entry = hashes[(uint64_t)pixels / 8 % 1021];
    if (!is_permanent(pixels) || !is_kind(buffer, KIND_BYTES) || ((Bytes *)buffer)->epoch)
        return array_hash(pixels);
    if (entry[0] != pixels) entry[0] = pixels, entry[1] = array_hash(pixels);
    return entry[1];
}

// As in hashing.py.
Value sprite_facts(Value sprites, Value variables) {
    if (!is_exactly(sprites, CLASS_LIST)) return NOT_IMPLEMENTED;
    Value unknown = dict_find(variables, NONE),
          facts = sequence_repeat(new_list(1, &unknown), 2 * list_length(sprites));
    Value *next = list_items(facts);
    FOR_EACH (v, sprites) {
        Sprite *s = as_sprite(v);
        if (!is_sprite(v) || !both_ints(s->x, s->y) || !is_int(s->rotation & s->scale) ||
            !s->name || !s->pixels || !is_plain_array(s->pixels))
            return NOT_IMPLEMENTED;
        Value pair = dict_get(variables, s->name, unknown);
        uint64_t shape = mix(pixels_hash(s->pixels),
                             s->rotation * 4 + (s->mirror_ud == TRUE) * 2 + (s->mirror_lr == TRUE));
        *next++ = unpacked_item(pair, 2, 0) | INT((uint32_t)mix(shape, s->x * 4099 + s->y));
        *next++ =
            unpacked_item(pair, 2, 1) | INT((uint32_t)mix(shape, s->scale * 8 + interaction_of(v)));
    }
    return facts;
}
