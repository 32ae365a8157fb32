// The entries that stand in for a function while it is measured or skipped.
#include "runtime.h"

#include <stdlib.h>

bool may_skip;

static struct {
    Code *codes;
    Tally *tallies;
    int count, skipped;
} file;

static Tally *tally_of(Function *function) { return &file.tallies[function->code - file.codes]; }

static Value measured(Function *self, Value *arguments) {
    Tally *tally = tally_of(self);
    int64_t fuel = failure.fuel;
    Value result = tally->body(self, arguments);
    if (!may_skip) return result;
    bool lasts = result == NONE || (is_kind(result, KIND_ARRAY) && is_permanent(result));
    tally->result = lasts && (!tally->result || tally->result == result) ? result : VARIES;
    tally->effort += fuel - failure.fuel;
    return result;
}

static Value skipped(Function *self, Value *arguments) {
    return may_skip ? tally_of(self)->result : tally_of(self)->body(self, arguments);
}

// Skips nothing from now on, and tallies the calls to one file's functions. NULL if it cannot.
Tally *skipping_measure(Code *codes, int count) {
    if (!file.tallies && !(file.tallies = calloc(count, sizeof(Tally)))) return NULL;
    for (int i = 0; i < count; i++) {
        file.tallies[i] = (Tally){.body = file.count ? file.tallies[i].body : codes[i].entry};
        codes[i].entry = measured;
    }
    file.codes = codes, file.count = count, file.skipped = 0;
    return file.tallies;
}

// Ends the measuring, and skips the functions that the host has marked.
void skipping_apply(void) {
    file.skipped = 0;
    for (int i = 0; i < file.count; i++) {
        file.codes[i].entry = file.tallies[i].is_skipped ? skipped : file.tallies[i].body;
        file.skipped += file.tallies[i].is_skipped;
    }
}

bool is_any_skipped(void) { return file.skipped; }
void skipping_close(void) { free(file.tallies); }
