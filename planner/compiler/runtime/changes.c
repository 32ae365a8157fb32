// The places in the permanent region that can differ from one state to another.
//
// The list only grows, and a place counts only while it differs from what it first held. So the
// key of a state is the same before and after other states have added to the list.
#include "runtime.h"

#include <stdlib.h>

struct Watchlist watched;
static uint8_t *is_watched; // A bit for each word.

// 0, which is always kept, for anything but an attribute.
int variable_at(Value instance, int slot) {
    return slot < MOST_SLOTS ? class_id_of(instance) * MOST_SLOTS + slot : 0;
}

// True only the first time.
static bool meets(const Value *place) {
    size_t word = place - heap.base;
    if (!is_watched) is_watched = calloc((heap.history - heap.base) / 8 + 1, 1);
    if (!is_watched) abort();
    bool is_new = !(is_watched[word / 8] >> word % 8 & 1);
    is_watched[word / 8] |= 1 << word % 8;
    return is_new;
}

static void append(Watched item) {
    if (!(watched.count & (watched.count - 1)))
        watched.items = realloc(watched.items, (2 * watched.count + 1) * sizeof item);
    if (!watched.items) abort();
    watched.items[watched.count++] = item;
}

// Those that may be left out, since they must be left out of all states alike.
void watch_attributes(void) {
    meets(&as_cell(serial_cell)->value); // It only tells new objects apart.
    for (Value *object = heap.base; object < heap.permanent_top;
         object += 1 + words_of((Value)object))
        for (int slot = 1; is_kind((Value)object, KIND_INSTANCE) && slot <= words_of((Value)object);
             slot++) {
            int variable = variable_at((Value)object, slot);
            if (rules->details[variable] && meets(object + slot))
                append((Watched){object + slot, object[slot], variable});
        }
}

// Call it after each step, before the journal is rewound or ends in a snapshot.
void watch_changes(void) {
    for (Write *write = heap.journal_start; write < heap.journal; write++) {
        Value *place = (Value *)(write->address & ~1);
        if (place >= heap.history || !meets(place)) continue;
        bool is_whole = write->address & 1;
        Value original =
            is_whole ? (Value)hash_bytes((Bytes *)place, (void *)write->before) : write->before;
        append((Watched){(Value *)write->address, original, 0});
    }
}

void changes_close(void) { free(watched.items), free(is_watched); }
