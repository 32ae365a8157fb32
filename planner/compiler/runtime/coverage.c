// The cases that have run: a bit for the hash of each.
#include "runtime.h"

enum { CASE_BITS = 1 << 20 };

Coverage coverage;
static uint8_t cases[CASE_BITS / 8];

Coverage *coverage_place(void) { return &coverage; }
void coverage_forget_cases(void) { memset(cases, 0, sizeof cases); }

void note_watched_case(uint64_t what) {
    uint32_t bit = mix(what, failure.line) % CASE_BITS;
    if (cases[bit / 8] >> bit % 8 & 1) return;
    cases[bit / 8] |= 1 << bit % 8;
    coverage.is_due = 1, coverage.line = failure.line;
}
