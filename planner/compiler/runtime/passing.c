// Facts from an animation: where each sprite was in each frame, which the journal still has. So a
// program or a flow that runs and then resets shows how far it got, and when.
#include "runtime.h"

enum { MOST_MOVERS = 32, MOST_FRAMES = 64 };

// Where each frame of the last rehearsal begins in the journal.
static const Write *frame_starts[MOST_FRAMES];
static int frame_count;

void begin_frame(Value count) {
    int number = int_of(count);
    frame_count = MIN(number, MOST_FRAMES);
    if (number <= MOST_FRAMES) frame_starts[number - 1] = heap.journal;
}

// Its place at the write that is being looked at.
typedef struct {
    Sprite *sprite;
    Value x, y, scale;
} Mover;

typedef struct {
    Mover items[MOST_MOVERS];
    int count;
} Movers;

static Mover *mover_of(Movers *movers, Sprite *s) {
    for (int i = 0; i < movers->count; i++)
        if (movers->items[i].sprite == s) return &movers->items[i];
    if (movers->count == MOST_MOVERS) return NULL;
    movers->items[movers->count] = (Mover){s, s->x, s->y, s->scale};
    return &movers->items[movers->count++];
}

static void take_back(const Write *write, Movers *movers) {
    Value *place = (Value *)write->address, holder = write->address & 1 ? 0 : holder_of(place);
    Sprite *s = as_sprite(holder);
    if (!holder || !is_sprite(holder) || (place != &s->x && place != &s->y && place != &s->scale))
        return;
    Mover *mover = mover_of(movers, s);
    if (mover)
        *(place == &s->x ? &mover->x : place == &s->y ? &mover->y : &mover->scale) = write->before;
}

static uint64_t place_of(const Mover *mover) {
    return mix(mover->x * 4099 + mover->y, mover->scale);
}

// Goes back through the frames but the first, in which a step bar moves too. Each fact goes with
// its frame, and with where its sprite began.
int list_passing(int64_t *facts, int room) {
    static uint64_t places[MOST_FRAMES][MOST_MOVERS];
    static int known[MOST_FRAMES]; // The movers that move after each frame. The others are at rest.
    Movers movers = {.count = 0};
    const Write *write = heap.journal;
    for (int frame = frame_count - 1; frame > 0; frame--) {
        known[frame] = movers.count;
        for (int i = 0; i < movers.count; i++) places[frame][i] = place_of(&movers.items[i]);
        while (write > frame_starts[frame]) take_back(--write, &movers);
    }
    int count = 0;
    for (int i = 0; i < movers.count; i++) {
        const Mover *mover = &movers.items[i];
        Sprite *s = mover->sprite;
        uint64_t last = place_of(&(Mover){s, s->x, s->y, s->scale});
        for (int frame = 1; frame < frame_count && count < room; frame++) {
            uint64_t name = mix(mix((Value *)s - heap.base, place_of(mover)), frame);
            facts[count++] = 1ull << 63 | name >> 34 << 32 |
                             (uint32_t)(i < known[frame] ? places[frame][i] : last);
        }
    }
    frame_count = 0;
    return count;
}
