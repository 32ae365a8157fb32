// Measures what each of a game's functions costs, and leaves out those that the host has found to
// make no difference to a step. Both work by putting another entry in the function's `Code`.
#pragma once

#include "object.h"

// skipping.py mirrors it.
typedef struct {
    Entry body;
    int64_t effort; // With that of the functions that it calls.
    Value result;   // What every call gave, if that was None or one old array. Or else `VARIES`.
    int32_t skipped_in;
} Profile;

enum { VARIES = 1 };
enum { NO_STEPS, UNDRAWN_STEPS, ALL_STEPS };

// The least `skipped_in` of the functions that are left out just now, or NO_STEPS.
extern int skipping;

EXPORT Profile *skipping_measure(Code *codes, int count);
EXPORT void skipping_apply(void);
bool is_any_skipped(void);
bool is_any_always_skipped(void);
void skipping_close(void);
