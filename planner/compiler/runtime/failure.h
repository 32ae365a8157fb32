// The two ways out of a computation. An *exception* is Python's, and the game may catch it.
// A *refusal* says that the runtime cannot do something exactly, and always reaches the host.
#pragma once

#include "value.h"

#include <setjmp.h>

typedef struct Handler {
    struct Handler *outer;
    int depth;
    bool boundary; // Its caller is the host, so nothing may jump past it.
    jmp_buf jump;
} Handler;

typedef struct {
    Handler *handler;
    Value exception;     // The last one thrown.
    const char *refusal; // Names the construct. NULL if the last failure was an exception.
    int64_t fuel;        // Loops and calls burn it, so that an endless step ends.
    int32_t line;        // A file's mark and the line in it that is running.
    int32_t depth;
} Failure;

extern Failure failure;

// CPython gives up at 1,000 frames, of which the caller has used an unknown few.
enum { DEEPEST = 800 };

_Noreturn Value refuse(const char *construct);
_Noreturn Value refuse_text(Value construct);
_Noreturn Value raise_exception(Value exception);
_Noreturn Value raise_error(ClassId class_id);
_Noreturn Value raise_key_error(Value key);

INLINE void enter_handler(Handler *handler, bool boundary) {
    handler->outer = failure.handler;
    handler->depth = failure.depth;
    handler->boundary = boundary;
    failure.handler = handler;
}

INLINE void leave_handler(Handler *handler) { failure.handler = handler->outer; }

// False at first, and true when a failure comes back here, with the handler already left.
#define CAUGHT(handler) _setjmp((handler).jump)

INLINE void burn_fuel(void) {
    if (UNLIKELY(--failure.fuel < 0)) refuse("a step that does not end");
}

INLINE void descend(void) {
    if (UNLIKELY(++failure.depth > DEEPEST)) refuse("deep recursion");
    burn_fuel();
}

INLINE void ascend(void) { failure.depth--; }

INLINE Value bound(Value v, ClassId error) { return LIKELY(v) ? v : raise_error(error); }
