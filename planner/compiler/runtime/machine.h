// What the host calls. A function that returns a value returns 0 after a failure.
#pragma once

#include "host.h"

// What one action came to. `frame` is valid until the next call.
typedef struct {
    int32_t status, levels, frames;
    uint32_t available; // Four bits for each action on offer, plus one, the first lowest.
    const int8_t *frame;
} Outcome;

enum { STATUS_PLAYING, STATUS_DEAD, STATUS_WON, STATUS_RAISED, STATUS_REFUSED };

EXPORT Value *machine_open(Host callbacks);
EXPORT size_t machine_size(void);
EXPORT void machine_close(void);
EXPORT Value machine_allocate(int kind, int class_id, int64_t words, bool permanent);
EXPORT Value machine_string(const char *text, int64_t size);
EXPORT Value machine_touch(Value bytes);
EXPORT void machine_define(int class_id, Value cls, int traits);
EXPORT int64_t machine_index_size(int64_t capacity);
EXPORT void machine_index(Value dict);
EXPORT Value machine_call(Value callee, int count, Value *arguments);
EXPORT Value machine_drain(Value iterable);
EXPORT const Failure *machine_failure(void);
EXPORT void machine_count_from(Value cell);
EXPORT void machine_mark(Mark *mark);
EXPORT void machine_rewind(const Mark *mark);

// game.c
EXPORT void game_open(Value game, Value perform, Value draw, Value report, bool every_frame);
EXPORT void game_step(int action, bool draw, Outcome *outcome);
EXPORT void game_draw(Outcome *outcome);
EXPORT bool game_draws_every_frame(void);

// For each call from the host. Python's frames lie beyond it, and must not be jumped over.
#define GUARD(handler, ON_FAILURE)                                                                 \
    Handler handler;                                                                               \
    if (!failure.handler) failure.fuel = FUEL;                                                     \
    enter_handler(&handler, true);                                                                 \
    if (CAUGHT(handler)) {                                                                         \
        ON_FAILURE;                                                                                \
    }

// Loops and calls in one step. CPython would need some ten seconds for as many.
enum { FUEL = 200 * 1000 * 1000 };
