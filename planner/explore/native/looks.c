#include "looks.h"

// The hash of a frame's cells where `shown` is all ones.
uint64_t look_through(const int8_t *frame, const int8_t *shown) {
    uint64_t sum = 0, cells[2], kept[2];
    for (uint64_t i = 0; i < FRAME_CELLS; i += sizeof cells) {
        memcpy(cells, frame + i, sizeof cells), memcpy(kept, shown + i, sizeof kept);
        sum += mix((cells[0] & kept[0]) + i * 0x9e3779b97f4a7c15,
                   (cells[1] & kept[1]) - i * 0xc2b2ae3d27d4eb4f);
    }
    return sum;
}

// After an action with a hidden effect, from the looks before it, after it and at the level's
// start. If it restores the first frame, the past is forgotten.
uint64_t memory_after(uint64_t memory, uint64_t before, uint64_t after, uint64_t start) {
    if (after == before) return memory;
    return memory && after == start ? 0 : mix(memory, before);
}
