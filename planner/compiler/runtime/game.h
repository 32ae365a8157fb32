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

// A thing that the win check wants elsewhere, and how far away that is.
typedef struct {
    int16_t x, y, gap;
} Stray;

// What engine access knows about a state. Its lists are valid until the next call. The first fact
// says which parts of the win check do not hold, and those of an animation are negative.
typedef struct {
    int64_t cost;                       // Of the win check, packed as in branch_distance.py.
    int32_t trial_frames, trial_clears; // Of the submit action, if it had to be tried.
    int32_t status, fact_count;
    const int64_t *facts;
    int64_t disorder; // The items of its sequences, from the first wrong one on.
    int64_t effort;
    const Stray *strays;
    int64_t stray_count;
} Rating;

// What the game's memory says about the state that it stands in. The *pose* is the variables that
// the arrow keys steer, such as a cursor's place. *Ambient* ones move by themselves, and the
// *board* is the others. The key is the sum of all three.
typedef struct {
    uint64_t key, pose, board;
    uint64_t hidden; // Of the variables that frames do not show.
    uint64_t unseen; // Of the objects that may be off the screen.
    int32_t gauge;   // How much of the step budget is left, up to 255.
    int32_t has_lost_a_life;
    int32_t x, y; // Of what the arrow keys steer, or NOWHERE.
    int64_t effort;
} Reading;

// A fact has its variable in the upper half, and its value in the lower. The two bits from
// ROLE_SHIFT are 1 for one of the pose, and 2 for an ambient one.
enum { MOST_MEMORY_FACTS = 512, ROLE_SHIFT = 61, NOWHERE = INT16_MIN };

// Either call may move the frame of the last step.
typedef struct {
    void (*read)(Reading *reading);
    int (*list_facts)(int64_t *facts);
} Sensor;

// An action is its id, plus 8 times x, plus 512 times y. Without snapshots `save` is NULL, and
// `load` restarts the level. Without engine access `rate` is NULL. `rush` is given only where
// replays are quick: it restarts the level and takes the actions, and draws only the last.
typedef struct {
    void (*step)(int action, bool draw, Outcome *outcome);
    void (*rate)(Rating *rating);
    void *(*save)(void);
    void (*load)(void *snapshot);
    void (*release)(void *snapshot);
    int64_t (*size)(const void *snapshot);
    void (*rush)(const uint16_t *actions, int count, Outcome *outcome);
} Game;
