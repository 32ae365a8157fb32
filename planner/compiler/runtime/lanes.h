// Sixteen cells of a row at once. Reads and writes may pass the end of a row, which the heap's
// margins allow for, but what lies there is written back as it was.
#pragma once

#include "value.h"

enum { LANES = 16 };
typedef int8_t Lanes __attribute__((vector_size(LANES)));

INLINE Lanes load_lanes(const void *cells) {
    Lanes lanes;
    memcpy(&lanes, cells, sizeof lanes);
    return lanes;
}

// Writes those of the first `count` lanes that are all ones in `chosen`.
INLINE void blend(void *cells, Lanes lanes, Lanes chosen, int count) {
    const Lanes numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    chosen &= numbers < (int8_t)MIN(count, LANES);
    lanes = (lanes & chosen) | (load_lanes(cells) & ~chosen);
    memcpy(cells, &lanes, sizeof lanes);
}
