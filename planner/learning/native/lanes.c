// Steps several compiled games in one call. playthrough.py mirrors the structure.
#include "game.h"

enum { CLICK = 6, FIRST_CLICK = 8, ACTION_COUNT = FIRST_CLICK + FRAME_CELLS };

// What is left for Python to do.
enum { NOTHING, NOT_STEPPED, HAS_CLEARED, HAS_CHANGED, WAS_REFUSED, WAS_LOST };

// One play of a game.
typedef struct {
    bool (*step)(void *branch, int action, int8_t *grid, Outcome *outcome); // NULL if interpreted.
    void *branch;
    int8_t *grid;
    uint16_t *actions; // Those since the start.
    int32_t count, room, status, levels;
    uint32_t offer;
    int32_t news;
} Lane;

static int step(Lane *lane, int number) {
    if (!lane->step || lane->status != STATUS_PLAYING || lane->count == lane->room)
        return NOT_STEPPED;
    int action = number < FIRST_CLICK ? number : CLICK | (number - FIRST_CLICK) << 3;
    lane->actions[lane->count++] = action;
    Outcome outcome;
    if (!lane->step(lane->branch, action, lane->grid, &outcome))
        return outcome.status == STATUS_REFUSED ? WAS_REFUSED : WAS_LOST;
    if (outcome.status == STATUS_RAISED) return NOTHING;
    bool is_same =
        !outcome.status && outcome.levels == lane->levels && outcome.available == lane->offer;
    int news = outcome.levels > lane->levels ? HAS_CLEARED : is_same ? NOTHING : HAS_CHANGED;
    lane->status = outcome.status, lane->levels = outcome.levels, lane->offer = outcome.available;
    return news;
}

// Gives how many have news, or -1 if a number is no action, and then none is stepped.
__attribute__((visibility("default"))) int step_lanes(Lane *lanes, const int64_t *numbers,
                                                      int count) {
    int found = 0;
    for (int i = 0; i < count; i++)
        if (numbers[i] < 0 || numbers[i] >= ACTION_COUNT) return -1;
    for (int i = 0; i < count; i++)
        found += (lanes[i].news = step(&lanes[i], numbers[i])) != NOTHING;
    return found;
}
