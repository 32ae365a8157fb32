// Facts from an animation: the places that each sprite passed, which the journal still has. So a
// program or a flow that runs and then resets shows how far it got.
#include "runtime.h"

enum { MOST_MOVERS = 32 };

// Its place at the write that is being looked at.
typedef struct {
    Sprite *sprite;
    Value x, y, scale;
} Mover;

static Mover *mover_of(Mover *movers, int *count, Sprite *s) {
    for (int i = 0; i < *count; i++)
        if (movers[i].sprite == s) return &movers[i];
    if (*count == MOST_MOVERS) return NULL;
    movers[*count] = (Mover){s, s->x, s->y, s->scale};
    return &movers[(*count)++];
}

// Goes back through the writes since a mark. Each fact goes with where its sprite began.
int list_passing(const Write *since, int64_t *facts, int room) {
    Mover movers[MOST_MOVERS];
    int mover_count = 0, count = 0;
    for (const Write *write = heap.journal - 1; write >= since && count < room; write--) {
        Value *place = (Value *)write->address, holder = write->address & 1 ? 0 : holder_of(place);
        Sprite *s = as_sprite(holder);
        if (!holder || !is_sprite(holder) ||
            (place != &s->x && place != &s->y && place != &s->scale))
            continue;
        Mover *mover = mover_of(movers, &mover_count, s);
        if (!mover) continue;
        facts[count++] = (int64_t)(mover - movers) << 32 |
                         (uint32_t)mix(mover->x * 4099 + mover->y, mover->scale);
        *(place == &s->x ? &mover->x : place == &s->y ? &mover->y : &mover->scale) = write->before;
    }
    for (int64_t *fact = facts; fact < facts + count; fact++) {
        Mover *mover = &movers[*fact >> 32];
        uint64_t name = mix((Value *)mover->sprite - heap.base, mover->x * 4099 + mover->y);
        *fact = 1ull << 63 | name >> 34 << 32 | (uint32_t)*fact;
    }
    return count;
}
