// Connected components, by joining the runs of one colour in each row to those above.
#include "clicks.h"

typedef struct {
    int16_t start, length, root;
} Run;

static int root_of(Run *runs, int i) {
    while (runs[i].root != i) i = runs[i].root = runs[runs[i].root].root;
    return i;
}

// A bit for each cell of a row that differs from the one to its left.
static uint64_t borders(const int8_t *row) {
    uint64_t bits = 0, previous = (uint8_t)~row[0];
    for (int i = 0; i < FRAME_SIZE; i += 8) {
        const uint64_t low = 0x7f7f7f7f7f7f7f7f;
        uint64_t eight;
        memcpy(&eight, row + i, sizeof eight);
        uint64_t differ = eight ^ (eight << 8 | previous),
                 tops = (((differ & low) + low) | differ) & ~low;
        bits |= (tops >> 7) * 0x0102040810204080 >> 56 << i;
        previous = eight >> 56;
    }
    return bits;
}

static void join_rows(Run *runs, const int8_t *cells, int above, int first, int end, bool corners) {
    for (int i = first; i < end; i++) {
        int left = runs[i].start - FRAME_SIZE - corners,
            right = left + runs[i].length + 2 * corners;
        while (above < first && runs[above].start + runs[above].length <= left) above++;
        for (int upper = above; upper < first && runs[upper].start < right; upper++) {
            if (cells[runs[i].start] != cells[runs[upper].start]) continue;
            int a = root_of(runs, i), b = root_of(runs, upper);
            runs[MAX(a, b)].root = MIN(a, b);
        }
    }
}

static int find_runs(const int8_t *cells, bool corners, Run *runs) {
    int count = 0;
    for (int y = 0, above = 0; y < FRAME_SIZE; y++) {
        int first = count;
        for (uint64_t bits = borders(cells + y * FRAME_SIZE); bits; count++) {
            int x = __builtin_ctzll(bits);
            bits &= bits - 1;
            runs[count] =
                (Run){y * FRAME_SIZE + x, (bits ? __builtin_ctzll(bits) : FRAME_SIZE) - x, count};
        }
        join_rows(runs, cells, above, first, count, corners);
        above = first;
    }
    return count;
}

static int distance_from_middle(const Object *o, int x, int y) {
    return llabs(y * 2 - o->top - o->bottom) + llabs(x * 2 - o->left - o->right);
}

static void widen_box(Object *o, int x, int y, int length) {
    o->area += length, o->bottom = y;
    o->left = MIN(o->left, x), o->right = MAX(o->right, x + length - 1);
}

// Once its box is known.
static void add_to_shape(Object *o, int x, int y, int length) {
    int nearest = MIN(MAX((o->left + o->right) / 2, x), x + length - 1);
    if (distance_from_middle(o, nearest, y) < distance_from_middle(o, o->x, o->y))
        o->x = nearest, o->y = y;
    o->kind = mix(o->kind, (y - o->top) << 16 | (x - o->left) << 8 | length) >> 24;
}

// Returns how many there are. A cell's label is its object, or -1 where `shown` is 0.
int find_objects(const int8_t *frame, const int8_t *shown, bool corners, Object *objects,
                 int16_t *labels) {
    int8_t cells[FRAME_CELLS];
    Run runs[FRAME_CELLS];
    for (int i = 0; i < FRAME_CELLS; i++) cells[i] = (frame[i] & 15) | ~shown[i];
    int found = 0, count = find_runs(cells, corners, runs);
    for (Run *run = runs; run < runs + count; run++) {
        Run *root = &runs[root_of(runs, run - runs)];
        int colour = cells[run->start], x = run->start % FRAME_SIZE, y = run->start / FRAME_SIZE;
        int label = colour < 0 ? -1 : root == run ? found++ : labels[root->start];
        for (int i = 0; i < run->length; i++) labels[run->start + i] = label;
        if (label < 0) continue;
        if (root == run) objects[label] = (Object){colour, 0, x, y, x, y, x, y, colour};
        widen_box(&objects[label], x, y, run->length);
    }
    for (Run *run = runs; run < runs + count; run++)
        if (labels[run->start] >= 0)
            add_to_shape(&objects[labels[run->start]], run->start % FRAME_SIZE,
                         run->start / FRAME_SIZE, run->length);
    return found;
}
