// The clicks to consider on a frame: one on each object, some beside what has just changed, and a
// shifting lattice over open ground.
#include "clicks.h"

enum { ON_OBJECT, BESIDE_CHANGE, ON_GROUND };
enum {
    GROUND_AREA = 48,
    GROUND_STRIDE = 6,
    MOST_PATCHES = 4,
    REACH = 12,
    BLOCK = 4,
    BLOCKS = FRAME_SIZE / BLOCK
};

typedef struct {
    const int8_t *frame, *before;
    Object objects[FRAME_CELLS];
    int16_t labels[FRAME_CELLS];
    int object_count;
    uint16_t blocks[BLOCKS + 4][BLOCKS + 4]; // The colours in each block, within a margin.
    int appeared, change_x, change_y;        // The new colours, and the middle of the rarest.
    int patch_count, patches[MOST_PATCHES];  // The first objects that have changed.
    const Ranker *ranker;
    Spot *spots;
    int count;
} View;

static void read_blocks(View *view) {
    memset(view->blocks, 0, sizeof view->blocks);
    for (Object *o = view->objects; o < view->objects + view->object_count; o++)
        for (int y = o->top / BLOCK; o->area < 4 * GROUND_AREA && y <= o->bottom / BLOCK; y++)
            for (int x = o->left / BLOCK; x <= o->right / BLOCK; x++)
                view->blocks[y + 2][x + 2] |= 1 << o->colour;
}

static void note_patch(View *view, int label) {
    for (int i = 0; i < view->patch_count; i++)
        if (view->patches[i] == label) return;
    if (view->patch_count < MOST_PATCHES && view->objects[label].area < 2 * GROUND_AREA)
        view->patches[view->patch_count++] = label;
}

static void read_changes(View *view) {
    int areas[COLOURS] = {0}, counts[COLOURS] = {0}, xs[COLOURS] = {0}, ys[COLOURS] = {0},
        rarest = 0;
    view->appeared = view->patch_count = 0;
    for (int i = 0; i < view->object_count; i++)
        areas[view->objects[i].colour] += view->objects[i].area;
    for (int eight = 0; eight < FRAME_CELLS; eight += 8) {
        if (!memcmp(view->frame + eight, view->before + eight, 8)) continue;
        for (int cell = eight; cell < eight + 8; cell++) {
            int colour = view->frame[cell] & 15;
            if (view->frame[cell] == view->before[cell] || view->labels[cell] < 0) continue;
            counts[colour]++, xs[colour] += cell % FRAME_SIZE, ys[colour] += cell / FRAME_SIZE;
            note_patch(view, view->labels[cell]);
        }
    }
    for (int colour = 0; colour < COLOURS; colour++) {
        if (counts[colour] && (!view->appeared || areas[colour] < areas[rarest])) rarest = colour;
        view->appeared |= !!counts[colour] << colour;
    }
    view->change_x = xs[rarest] / MAX(counts[rarest], 1),
    view->change_y = ys[rarest] / MAX(counts[rarest], 1);
}

static uint64_t colours_near(const View *view, int x, int y, int reach) {
    uint64_t colours = 0;
    for (int row = y / BLOCK - reach; row <= y / BLOCK + reach; row++)
        for (int column = x / BLOCK - reach; column <= x / BLOCK + reach; column++)
            colours |= view->blocks[row + 2][column + 2];
    return colours;
}

static uint64_t cells_in_line(const View *view, int x, int y) {
    uint64_t hash = 0;
    for (int offset = -REACH; offset <= REACH; offset += 2) {
        int across = view->frame[y * FRAME_SIZE + (x + offset + FRAME_SIZE) % FRAME_SIZE],
            down = view->frame[(y + offset + FRAME_SIZE) % FRAME_SIZE * FRAME_SIZE + x];
        hash = hash * 257 + across * 16 + down;
    }
    return hash;
}

static void add_spot(View *view, int x, int y, int source) {
    int cell = y * FRAME_SIZE + x, grain = source == ON_GROUND ? GROUND_STRIDE : 1;
    if (MIN(x, y) < 0 || MAX(x, y) >= FRAME_SIZE || view->labels[cell] < 0 ||
        view->count == MOST_SPOTS)
        return;
    const Object *o = &view->objects[view->labels[cell]];
    uint64_t colour = (o->colour * 2 + (view->frame[cell] != view->before[cell])) * 3 + source;
    bool has_shape =
        source == ON_OBJECT && o->area < 4 * GROUND_AREA; // The ground's changes with every move.
    uint64_t kind =
        colour +
        128 * (has_shape ? (o->area * 64 + o->right - o->left) * 64 + o->bottom - o->top : 0);
    uint64_t offset = (y - view->change_y + 2 * FRAME_SIZE) / grain * 256 +
                      (x - view->change_x + 2 * FRAME_SIZE) / grain;
    uint64_t values[FEATURES] = {[COLOUR] = colour,
                                 [KIND] = kind,
                                 [PLACE] = kind << 12 | (y / grain * FRAME_SIZE + x / grain),
                                 [AFTER] = kind << 16 | view->appeared,
                                 [OFFSET] = offset << 7 | colour,
                                 [NEAR] = colours_near(view, x, y, 1) << 7 | colour,
                                 [AROUND] = colours_near(view, x, y, 2) << 7 | colour};
    Spot *spot = &view->spots[view->count++];
    spot->cell = cell;
    for (int feature = 0; feature < FEATURES; feature++)
        spot->features[feature] = mix(values[feature], feature) % SLOTS;
    bool is_worth_it = has_shape && was_ever_useful(view->ranker, spot);
    spot->context = is_worth_it ? 1 + mix(kind, cells_in_line(view, x, y)) % (CONTEXTS - 1) : 0;
}

// Only a square can be a cell of the game's own grid.
static void add_neighbours(View *view, const Object *o) {
    int size = o->right - o->left + 1, x = o->x, y = o->y;
    if (size != o->bottom - o->top + 1) return;
    add_spot(view, x, y - size, BESIDE_CHANGE), add_spot(view, x, y + size, BESIDE_CHANGE);
    add_spot(view, x - size, y, BESIDE_CHANGE), add_spot(view, x + size, y, BESIDE_CHANGE);
}

static void add_ground(View *view, int shift) {
    for (int y = shift / GROUND_STRIDE; y < FRAME_SIZE; y += GROUND_STRIDE)
        for (int x = shift % GROUND_STRIDE; x < FRAME_SIZE; x += GROUND_STRIDE) {
            int label = view->labels[y * FRAME_SIZE + x];
            if (label >= 0 && view->objects[label].area >= GROUND_AREA)
                add_spot(view, x, y, ON_GROUND);
        }
}

// Objects come first, since of two clicks with one effect the first gets the credit.
int list_spots(const Ranker *ranker, const int8_t *frame, const int8_t *before, const int8_t *shown,
               uint64_t *seed, Spot *spots) {
    static View view;
    view.frame = frame, view.before = before;
    view.ranker = ranker, view.spots = spots, view.count = 0;
    int total = view.object_count = find_objects(frame, shown, false, view.objects, view.labels);
    read_blocks(&view), read_changes(&view);
    int first = total > MOST_SPOTS / 2 ? below(seed, total) : 0;
    for (int i = 0; i < MIN(total, MOST_SPOTS - 150); i++) {
        const Object *o = &view.objects[(first + i) % total];
        add_spot(&view, o->x, o->y, ON_OBJECT);
    }
    for (int i = 0; i < view.patch_count; i++)
        add_neighbours(&view, &view.objects[view.patches[i]]);
    add_ground(&view, below(seed, GROUND_STRIDE * GROUND_STRIDE));
    return view.count;
}

int find_spots(Graph *g, NodeId id, Spot *spots) {
    int8_t frame[FRAME_CELLS], before[FRAME_CELLS];
    graph_frame(g, id, frame);
    graph_frame(g, id == ROOT ? id : node_at(g, id)->parent, before);
    int count = list_spots(g->ranker, frame, before, g->shown, &g->seed, spots);
    think(g, 1 + count * 0.01);
    return count;
}
