// What the host calls. A function that returns a value returns 0 after a failure.
#pragma once

#include "game.h"
#include "host.h"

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
EXPORT void game_watch(Value rate, Value probe, Value submit);
EXPORT extern Game compiled_game;
bool game_draws_every_frame(void);

// For each call from the host. Python's frames lie beyond it, and must not be jumped over.
#define GUARD(handler, ON_FAILURE)                                                                 \
    Handler handler;                                                                               \
    if (!failure.handler) failure.fuel = FUEL;                                                     \
    enter_handler(&handler, true);                                                                 \
    if (CAUGHT(handler)) {                                                                         \
        ON_FAILURE;                                                                                \
    }

// Loops and calls in one step. CPython would need some seconds for as many.
enum { FUEL = 50 * 1000 * 1000 };
