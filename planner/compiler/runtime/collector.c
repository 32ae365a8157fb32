// Finds what steps have left behind: the new objects that survive, and the words that changed.
#include "runtime.h"

// Objects leave the nursery and the condemned part of the history, and must stay below `limit`.
static struct {
    Value *condemned, *condemned_end, *limit;
    bool is_full;
} collection;

static bool is_leaving(const Value *place) {
    return (place >= heap.nursery && place < heap.top) ||
           (place >= collection.condemned && place < collection.condemned_end);
}

// Begins a collection. Writes to what leaves were journalled for the sake of marks, which end now.
void condemn(Value *start, Value *end) {
    collection.condemned = start, collection.condemned_end = end;
    Write *kept = heap.journal_start;
    for (Write *write = kept; write < heap.journal; write++)
        if (!is_leaving((Value *)write->address)) *kept++ = *write;
    heap.journal = kept;
}

// Where an object is after the collection. A moved object's header holds its new offset.
static Value forward(Value v) {
    if (!is_object(v) || !is_leaving((Value *)v)) return v;
    Header *header = header_of(v);
    if (header->kind != KIND_MOVED) {
        int64_t words = 1 + header->words;
        if (words > collection.limit - heap.history_top) return collection.is_full = true, v;
        memcpy(heap.history_top, header, words * sizeof(Value));
        *header = (Header){KIND_MOVED, 0, heap.history_top - heap.base};
        heap.history_top += words;
    }
    return (Value)(heap.base + header->words);
}

static int64_t words_with_values(Value object) {
    Kind kind = header_of(object)->kind;
    return kind > KIND_ARRAY ? words_of(object) : kind == KIND_ARRAY;
}

// Cheney's algorithm, with the journal for its roots. False if some did not fit, and are lost.
bool move_survivors(Value *limit) {
    Value *scan = heap.history_top;
    collection.limit = limit, collection.is_full = false;
    for (Write *write = heap.journal_start; write < heap.journal; write++)
        if (!(write->address & 1)) *(Value *)write->address = forward(*(Value *)write->address);
    for (; scan < heap.history_top; scan += 1 + words_of((Value)scan))
        for (int64_t i = words_with_values((Value)scan); i > 0; i--) scan[i] = forward(scan[i]);
    return !collection.is_full;
}

void rewind_all(void) { heap_rewind((Mark){heap.journal_start, heap.nursery, heap.nursery}); }

size_t most_changes(void) {
    size_t count = 0;
    for (Write *write = heap.journal_start; write < heap.journal; write++)
        count += write->address & 1 ? words_of(write->address - 1) : 1;
    return count;
}

// Lists the words that a write may have changed, each with its present contents.
static Change *list_words(const Write *write, Change *next) {
    bool whole = write->address & 1;
    Value *place = whole ? (Value *)data_of(write->address - 1) : (Value *)write->address;
    const Value *before = whole ? (Value *)write->before : &write->before;
    for (int64_t i = 0, n = whole ? words_of(write->address - 1) - 1 : 1; i < n; i++)
        if (place[i] != before[i]) *next++ = (Change){place + i - heap.base, place[i]};
    return next;
}

// Rewinds, and then writes each word again. A word that is listed twice differs only once.
size_t list_changes(Change *changes) {
    Change *end = changes, *kept = changes;
    for (Write *write = heap.journal_start; write < heap.journal; write++)
        end = list_words(write, end);
    rewind_all();
    for (Change *change = changes; change < end; change++) {
        Value *place = heap.base + change->offset, now = change->flipped;
        if (*place != now) *kept++ = (Change){change->offset, *place ^ now};
        *place = now;
    }
    return kept - changes;
}

void flip_words(const Change *changes, size_t count) {
    for (size_t i = 0; i < count; i++) heap.base[changes[i].offset] ^= changes[i].flipped;
}
