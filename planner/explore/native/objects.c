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

static void join_rows(Run *runs, const int8_t *cells, int above, int first, int end) {
    for (int i = first; i < end && above < first;) {
        Run *run = &runs[i], *upper = &runs[above];
        if (cells[run->start] == cells[upper->start]) {
            int a = root_of(runs, i), b = root_of(runs, above);
            runs[MAX(a, b)].root = MIN(a, b);
        }
        int overhang = run->start + run->length - FRAME_SIZE - upper->start - upper->length;
        i += overhang <= 0, above += overhang >= 0;
    }
}

static int find_runs(const int8_t *cells, Run *runs) {
    int count = 0;
    for (int y = 0, above = 0; y < FRAME_SIZE; y++) {
        int first = count;
        for (uint64_t bits = borders(cells + y * FRAME_SIZE); bits; count++) {
            int x = __builtin_ctzll(bits);
            bits &= bits - 1;
            runs[count] =
                (Run){y * FRAME_SIZE + x, (bits ? __builtin_ctzll(bits) : FRAME_SIZE) - x, count};
        }
        join_rows(runs, cells, above, first, count);
        above = first;
    }
    return count;
}

static int distance_from_middle(const Object *object, int cell) {
    return abs(cell / FRAME_SIZE * 2 - object->top - object->bottom) +
           abs(cell % FRAME_SIZE * 2 - object->left - object->right);
}

static void add_run(Objects *objects, const Run *run, int label) {
    for (int i = 0; i < run->length; i++) objects->labels[run->start + i] = label;
    if (label < 0) return;
    Object *object = &objects->items[label];
    int x = run->start % FRAME_SIZE;
    object->area += run->length, object->bottom = run->start / FRAME_SIZE;
    object->left = MIN(object->left, x), object->right = MAX(object->right, x + run->length - 1);
}

void find_objects(const int8_t *frame, const int8_t *shown, Objects *objects) {
    int8_t cells[FRAME_CELLS];
    Run runs[FRAME_CELLS];
    for (int i = 0; i < FRAME_CELLS; i++) cells[i] = (frame[i] & 15) | ~shown[i];
    int count = find_runs(cells, runs);
    objects->count = 0;
    for (Run *run = runs; run < runs + count; run++) {
        Run *root = &runs[root_of(runs, run - runs)];
        int colour = cells[run->start],
            label = root == run ? objects->count : objects->labels[root->start];
        if (root == run && colour >= 0)
            objects->items[objects->count++] =
                (Object){0, run->start, colour, FRAME_SIZE, 0, run->start / FRAME_SIZE, 0};
        add_run(objects, run, colour < 0 ? -1 : label);
    }
    for (Run *run = runs; run < runs + count; run++) {
        if (objects->labels[run->start] < 0) continue;
        Object *object = &objects->items[objects->labels[run->start]];
        int across = (object->left + object->right) / 2 - run->start % FRAME_SIZE;
        int cell = run->start + MIN(MAX(across, 0), run->length - 1);
        if (distance_from_middle(object, cell) < distance_from_middle(object, object->middle))
            object->middle = cell;
    }
}
