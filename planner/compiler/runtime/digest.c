// Hashes of a game's state that do not depend on where its objects lie.
#include "runtime.h"

// Two hashes run side by side, which makes 128 bits.
typedef struct {
    uint64_t halves[2];
    Value numbers; // A dict from the address of each object met to the order of meeting.
    Value pending;
} Digest;

static void add_word(Digest *digest, uint64_t word) {
    digest->halves[0] = mix(digest->halves[0], word) + word;
    digest->halves[1] = mix(word + 0x9e3779b97f4a7c15, digest->halves[1]) + digest->halves[0];
}

static void add_contents(Digest *digest, Value v);

// A mutable object counts by its number, so that sharing is told from copying.
static void add_value(Digest *digest, Value v) {
    Kind kind = v ? kind_of(v) : KIND_SCALAR;
    if (!v || !is_object(v) || kind == KIND_STRING || kind >= KIND_CLASS)
        return add_word(digest, v);
    if (kind <= KIND_BIG || kind == KIND_TUPLE || kind == KIND_RANGE)
        return add_contents(digest, v);
    Value number = dict_find(digest->numbers, INT(v));
    if (!number) {
        dict_set(digest->numbers, INT(v), number = INT(list_length(digest->pending)));
        list_append(digest->pending, v);
    }
    add_word(digest, (uint64_t)number << 8 | 0xfe);
}

static void add_values(Digest *digest, const Value *values, int64_t count) {
    add_word(digest, count);
    for (int64_t i = 0; i < count; i++) add_value(digest, values[i]);
}

static void add_words(Digest *digest, Value v, int64_t from) {
    for (int64_t i = from; i < words_of(v); i++) add_word(digest, items_of(v)[i]);
}

static void add_contents(Digest *digest, Value v) {
    add_word(digest, header_of(v)->kind | class_id_of(v) << 16);
    descend();
    switch (kind_of(v)) {
    case KIND_FLOAT:
    case KIND_BIG: add_words(digest, v, 0); break;
    case KIND_BYTES: add_words(digest, v, 1); break;
    case KIND_ARRAY: add_value(digest, as_array(v)->buffer), add_words(digest, v, 1); break;
    case KIND_LIST:
        add_values(digest, list_items(v), list_length(v)), add_value(digest, extra_of(v));
        break;
    case KIND_DICT:
        add_value(digest, extra_of(v)), add_word(digest, length_of(v));
        for (int64_t i = 0; i < int_of(as_dict(v)->used); i++) {
            Value *item = items_of(as_dict(v)->entries) + 3 * i;
            if (item[1]) add_values(digest, item + 1, 2);
        }
        break;
    case KIND_FUNCTION:
        add_value(digest, ((Function *)v)->identity),
            add_word(digest, (Value)((Function *)v)->code);
        add_values(digest, items_of(v) + 2, words_of(v) - 2);
        break;
    case KIND_GENERATOR:
        add_value(digest, ((Generator *)v)->function),
            add_values(digest, items_of(v) + 2, words_of(v) - 2);
        break;
    default: add_values(digest, items_of(v), words_of(v));
    }
    ascend();
}

// Of all that `root` reaches. Equal hashes mean states that behave alike for ever, in one machine.
Value exact_hash(Value root) {
    Digest digest = {{1, 2}, new_dict(), new_list(0, NULL)};
    add_value(&digest, root);
    for (int64_t i = 0; i < list_length(digest.pending); i++)
        add_contents(&digest, list_items(digest.pending)[i]);
    return new_pair(INT((int64_t)digest.halves[0] >> 1), INT((int64_t)digest.halves[1] >> 1));
}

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
    static Value known[1024][2];
    Value buffer = as_array(pixels)->buffer, *entry = known[(uint64_t)pixels / 8 % 1021];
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
