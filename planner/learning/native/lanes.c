// Steps several compiled games in one call. lanes.py mirrors the structures.
#include "game.h"

enum { RESET = 0, CLICK = 6, FIRST_CLICK = 8, ACTION_COUNT = FIRST_CLICK + FRAME_CELLS };

// What is left for Python to do, as bits.
enum {
    NOT_STEPPED = 1,
    HAS_CLEARED = 2,
    HAS_CHANGED = 4,
    WAS_REFUSED = 8,
    WAS_LOST = 16,
    IS_DUE = 32,
    HAS_RAISED = 64,
};

// The entries of one machine.
typedef struct {
    bool (*step)(void *branch, int action, int8_t *grid, Outcome *outcome);
    void (*enter)(void *branch);
    void (*abandon)(void);
    int64_t (*call)(int64_t callee, int count, const int64_t *arguments);
    int32_t *is_due, *line; // Of its coverage.
    int64_t question[3];    // A function and its arguments, which count the moves on the level.
    int64_t zero;
} Entries;

// One play of a game.
typedef struct {
    const Entries *machine; // NULL if it is interpreted.
    void *branch;
    int8_t *grid;
    uint16_t *actions; // Those since the start that took effect.
    int32_t count, room, status, levels;
    uint32_t offer;
    int32_t news, line, is_cut;
} Lane;

// The rule of worlds/competition.py.
static bool is_reset_idle(const Lane *lane) {
    const Entries *machine = lane->machine;
    int32_t was_due = *machine->is_due;
    machine->enter(lane->branch);
    int64_t moves = machine->call(machine->question[0], 2, machine->question + 1);
    machine->abandon();
    *machine->is_due = was_due;
    return moves == machine->zero;
}

static int take_outcome(Lane *lane, const Outcome *outcome) {
    bool is_same =
        !outcome->status && outcome->levels == lane->levels && outcome->available == lane->offer;
    int news = outcome->levels > lane->levels ? HAS_CLEARED : is_same ? 0 : HAS_CHANGED;
    lane->status = outcome->status, lane->levels = outcome->levels;
    lane->offer = outcome->available;
    return news;
}

static int step(Lane *lane, int number) {
    const Entries *machine = lane->machine;
    if (!machine || lane->status != STATUS_PLAYING || lane->is_cut || lane->count == lane->room)
        return NOT_STEPPED;
    if (number == RESET && is_reset_idle(lane)) return 0;
    int action = number < FIRST_CLICK ? number : CLICK | (number - FIRST_CLICK) << 3;
    lane->actions[lane->count++] = action;
    Outcome outcome;
    if (!machine->step(lane->branch, action, lane->grid, &outcome))
        return outcome.status == STATUS_REFUSED ? WAS_REFUSED : WAS_LOST;
    bool has_raised = outcome.status == STATUS_RAISED;
    int news = has_raised ? 0 : take_outcome(lane, &outcome);
    if (!*machine->is_due) return news;
    lane->line = *machine->line;
    *machine->is_due = *machine->line = 0; // Or the next lane would be blamed.
    return news | IS_DUE | has_raised * HAS_RAISED;
}

// Gives how many have news, or -1 if a number is no action, and then none is stepped.
__attribute__((visibility("default"))) int step_lanes(Lane *lanes, const int64_t *numbers,
                                                      int count) {
    int found = 0;
    for (int i = 0; i < count; i++)
        if (numbers[i] < 0 || numbers[i] >= ACTION_COUNT) return -1;
    for (int i = 0; i < count; i++) found += (lanes[i].news = step(&lanes[i], numbers[i])) != 0;
    return found;
}
