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
    int8_t frame[FRAME_CELLS], before[FRAME_CELLS];
    Objects objects;
    uint16_t blocks[BLOCKS + 4][BLOCKS + 4]; // The colours in each block, within a margin.
    int appeared, change_x, change_y;        // The new colours, and the middle of the rarest.
    int patch_count, patches[MOST_PATCHES];  // The first objects that have changed.
    const Ranker *ranker;
    Spot *spots;
    int count;
} View;

static void read_blocks(View *view) {
    memset(view->blocks, 0, sizeof view->blocks);
    for (Object *o = view->objects.items; o < view->objects.items + view->objects.count; o++)
        for (int y = o->top / BLOCK; o->area < 4 * GROUND_AREA && y <= o->bottom / BLOCK; y++)
            for (int x = o->left / BLOCK; x <= o->right / BLOCK; x++)
                view->blocks[y + 2][x + 2] |= 1 << o->colour;
}

static void note_patch(View *view, int label) {
    for (int i = 0; i < view->patch_count; i++)
        if (view->patches[i] == label) return;
    if (view->patch_count < MOST_PATCHES && view->objects.items[label].area < 2 * GROUND_AREA)
        view->patches[view->patch_count++] = label;
}

static void read_changes(View *view) {
    int areas[COLOURS] = {0}, counts[COLOURS] = {0}, xs[COLOURS] = {0}, ys[COLOURS] = {0},
        rarest = 0;
    view->appeared = view->patch_count = 0;
    for (int i = 0; i < view->objects.count; i++)
        areas[view->objects.items[i].colour] += view->objects.items[i].area;
    for (int eight = 0; eight < FRAME_CELLS; eight += 8) {
        if (!memcmp(view->frame + eight, view->before + eight, 8)) continue;
        for (int cell = eight; cell < eight + 8; cell++) {
            int colour = view->frame[cell] & 15;
            if (view->frame[cell] == view->before[cell]) continue;
            counts[colour]++, xs[colour] += cell % FRAME_SIZE, ys[colour] += cell / FRAME_SIZE;
            note_patch(view, view->objects.labels[cell]);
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
    if (MIN(x, y) < 0 || MAX(x, y) >= FRAME_SIZE || view->objects.labels[cell] < 0 ||
        view->count == MOST_SPOTS)
        return;
    const Object *o = &view->objects.items[view->objects.labels[cell]];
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
    int size = o->right - o->left + 1, x = o->middle % FRAME_SIZE, y = o->middle / FRAME_SIZE;
    if (size != o->bottom - o->top + 1) return;
    add_spot(view, x, y - size, BESIDE_CHANGE), add_spot(view, x, y + size, BESIDE_CHANGE);
    add_spot(view, x - size, y, BESIDE_CHANGE), add_spot(view, x + size, y, BESIDE_CHANGE);
}

static void add_ground(View *view, int shift) {
    for (int y = shift / GROUND_STRIDE; y < FRAME_SIZE; y += GROUND_STRIDE)
        for (int x = shift % GROUND_STRIDE; x < FRAME_SIZE; x += GROUND_STRIDE) {
            int label = view->objects.labels[y * FRAME_SIZE + x];
            if (label >= 0 && view->objects.items[label].area >= GROUND_AREA)
                add_spot(view, x, y, ON_GROUND);
        }
}

// Objects come first, since of two clicks with one effect the first gets the credit.
int find_spots(Graph *g, NodeId id, Spot *spots) {
    static View view;
    graph_frame(g, id, view.frame);
    graph_frame(g, id == ROOT ? id : node_at(g, id)->parent, view.before);
    find_objects(view.frame, g->shown, &view.objects);
    read_blocks(&view), read_changes(&view);
    view.ranker = g->ranker, view.spots = spots, view.count = 0;
    int total = view.objects.count, first = total > MOST_SPOTS / 2 ? below(&g->seed, total) : 0;
    for (int i = 0; i < MIN(total, MOST_SPOTS - 150); i++) {
        int middle = view.objects.items[(first + i) % total].middle;
        add_spot(&view, middle % FRAME_SIZE, middle / FRAME_SIZE, ON_OBJECT);
    }
    for (int i = 0; i < view.patch_count; i++)
        add_neighbours(&view, &view.objects.items[view.patches[i]]);
    add_ground(&view, below(&g->seed, GROUND_STRIDE * GROUND_STRIDE));
    think(g, 1 + view.count * 0.01);
    return view.count;
}
