// The entries that stand in for a function while it is measured or skipped.
#include "runtime.h"

#include <stdlib.h>

int skipping;

static struct {
    Code *codes;
    Profile *profiles;
    int count, skipped, always_skipped;
} file;

static Profile *profile_of(Function *function) {
    return &file.profiles[function->code - file.codes];
}

static Value measured(Function *self, Value *arguments) {
    Profile *profile = profile_of(self);
    int64_t fuel = failure.fuel;
    Value result = profile->body(self, arguments);
    if (!skipping) return result;
    bool lasts = result == NONE || (is_kind(result, KIND_ARRAY) && is_permanent(result));
    profile->result = lasts && (!profile->result || profile->result == result) ? result : VARIES;
    profile->effort += fuel - failure.fuel;
    return result;
}

static Value skipped(Function *self, Value *arguments) {
    Profile *profile = profile_of(self);
    return skipping && profile->skipped_in >= skipping ? profile->result
                                                       : profile->body(self, arguments);
}

// Skips nothing from now on, and profiles the calls to one file's functions. NULL if it cannot.
Profile *skipping_measure(Code *codes, int count) {
    if (!file.profiles && !(file.profiles = calloc(count, sizeof(Profile)))) return NULL;
    for (int i = 0; i < count; i++) {
        file.profiles[i] = (Profile){.body = file.count ? file.profiles[i].body : codes[i].entry};
        codes[i].entry = measured;
    }
    file.codes = codes, file.count = count, file.skipped = file.always_skipped = 0;
    return file.profiles;
}

// Ends the measuring, and skips the functions that the host has marked.
void skipping_apply(void) {
    file.skipped = file.always_skipped = 0;
    for (int i = 0; i < file.count; i++) {
        file.codes[i].entry = file.profiles[i].skipped_in ? skipped : file.profiles[i].body;
        file.skipped += file.profiles[i].skipped_in != NO_STEPS;
        file.always_skipped += file.profiles[i].skipped_in == ALL_STEPS;
    }
}

bool is_any_skipped(void) { return file.skipped; }
bool is_any_always_skipped(void) { return file.always_skipped; }
void skipping_close(void) { free(file.profiles); }
