// The entries that stand in for a function while it is measured or skipped.
#include "runtime.h"

#include <stdlib.h>

int skipping;

static struct {
    Code *codes;
    Tally *tallies;
    int count, skipped, always_skipped;
} file;

static Tally *tally_of(Function *function) { return &file.tallies[function->code - file.codes]; }

static Value measured(Function *self, Value *arguments) {
    Tally *tally = tally_of(self);
    int64_t fuel = failure.fuel;
    Value result = tally->body(self, arguments);
    if (!skipping) return result;
    bool lasts = result == NONE || (is_kind(result, KIND_ARRAY) && is_permanent(result));
    tally->result = lasts && (!tally->result || tally->result == result) ? result : VARIES;
    tally->effort += fuel - failure.fuel;
    return result;
}

static Value skipped(Function *self, Value *arguments) {
    Tally *tally = tally_of(self);
    return skipping && tally->skipped_in >= skipping ? tally->result : tally->body(self, arguments);
}

// Skips nothing from now on, and tallies the calls to one file's functions. NULL if it cannot.
Tally *skipping_measure(Code *codes, int count) {
    if (!file.tallies && !(file.tallies = calloc(count, sizeof(Tally)))) return NULL;
    for (int i = 0; i < count; i++) {
        file.tallies[i] = (Tally){.body = file.count ? file.tallies[i].body : codes[i].entry};
        codes[i].entry = measured;
    }
    file.codes = codes, file.count = count, file.skipped = file.always_skipped = 0;
    return file.tallies;
}

// Ends the measuring, and skips the functions that the host has marked.
void skipping_apply(void) {
    file.skipped = file.always_skipped = 0;
    for (int i = 0; i < file.count; i++) {
        file.codes[i].entry = file.tallies[i].skipped_in ? skipped : file.tallies[i].body;
        file.skipped += file.tallies[i].skipped_in != NO_STEPS;
        file.always_skipped += file.tallies[i].skipped_in == ALL_STEPS;
    }
}

bool is_any_skipped(void) { return file.skipped; }
bool is_any_always_skipped(void) { return file.always_skipped; }
void skipping_close(void) { free(file.tallies); }
