// How a search plays a game, whether it is compiled or not. worlds/native.py mirrors these.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FRAME_SIZE = 64, FRAME_CELLS = FRAME_SIZE * FRAME_SIZE };
enum { STATUS_PLAYING, STATUS_DEAD, STATUS_WON, STATUS_RAISED, STATUS_REFUSED };

// *Effort* counts the calls and the turns of loops that the game took. It stands in for time, and
// unlike time it repeats.

// What one action came to. `frame` is valid until the next call.
typedef struct {
    int32_t status, levels, frames;
    uint32_t available; // Four bits for each action on offer, plus one, the first lowest.
    const int8_t *frame;
    int64_t effort;
} Outcome;

// What engine access knows about a state. `facts` is valid until the next call.
typedef struct {
    int64_t cost;                       // Of the win check, packed as in branch_distance.py.
    int32_t trial_frames, trial_clears; // Of the submit action, if it had to be tried.
    int32_t status, fact_count;
    const int64_t *facts;
    int64_t effort;
} Rating;

// An action is its id, plus 8 times x, plus 512 times y. Without snapshots `save` is NULL, and
// `load` restarts the level. Without engine access `rate` is NULL.
typedef struct {
    void (*step)(int action, bool draw, Outcome *outcome);
    void (*rate)(Rating *rating);
    void *(*save)(void);
    void (*load)(void *snapshot);
    void (*release)(void *snapshot);
    int64_t (*size)(const void *snapshot);
} Game;
