// Measures what each of a game's functions costs, and leaves out those that the host has found to
// make no difference to a step. Both work by putting another entry in the function's `Code`.
#pragma once

#include "object.h"

// skipping.py mirrors it.
typedef struct {
    Entry body;
    int64_t effort; // With that of the functions that it calls.
    Value result;   // What every call gave, if that was None or one old array. Or else `VARIES`.
    bool is_skipped;
} Tally;

enum { VARIES = 1 };

// Functions are skipped only while this is set.
extern bool may_skip;

EXPORT Tally *skipping_measure(Code *codes, int count);
EXPORT void skipping_apply(void);
bool is_any_skipped(void);
void skipping_close(void);
