// Notes what runs for the first time, so that the host can hold that step against CPython.
#pragma once

#include "failure.h"

// compiler/coverage.py mirrors this.
typedef struct {
    int32_t is_due; // Something new has run since the host last cleared this, or a sample is due.
    int32_t line;   // Where the last new thing ran, as in `failure.line`.
    int32_t is_watched; // Whether cases are noted too. Branches always are, which costs one test.
    int32_t countdown;  // The steps until the next sample.
} Coverage;

EXPORT Coverage *coverage_place(void);
EXPORT void coverage_forget_cases(void);
extern Coverage coverage;

void note_watched_case(uint64_t what);

// Each translated file has a flag for each of its branches.
INLINE void note_branch(bool *has_run) {
    if (UNLIKELY(!*has_run)) *has_run = true, coverage.is_due = 1, coverage.line = failure.line;
}

// A *case* is a line together with what the runtime does for it, such as the error that it raises.
INLINE void note_case(uint64_t what) {
    if (UNLIKELY(coverage.is_watched)) note_watched_case(what);
}

INLINE void note_operands(int op, Value a, Value b) {
    note_case((op + 1) << 18 | class_id_of(a) << 9 | class_id_of(b));
}

INLINE void note_step(void) {
    if (UNLIKELY(coverage.is_watched) && --coverage.countdown <= 0) coverage.is_due = 1;
}
