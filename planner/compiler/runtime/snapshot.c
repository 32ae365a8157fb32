// Snapshots form a tree. Each holds what sets it apart from its parent: the words that changed,
// and the new objects that survived. Those objects lie at the top of the history region, so
// siblings use the same addresses, and a snapshot that nobody holds can simply be freed.
#include "runtime.h"

#include <stdlib.h>

// XOR turns the old word into the new one and back, so one record serves both ways.
typedef struct __attribute__((packed)) {
    uint32_t offset;
    Value flipped;
} Change;

struct Snapshot {
    Snapshot *parent;
    Snapshot *next; // On the way down to a snapshot that is being loaded.
    uint32_t holders, depth, change_count, word_count;
    Value words[]; // The survivors, and then the changes.
};

static Snapshot origin = {.holders = 2};
static Snapshot *current = &origin;

static Change *changes_of(Snapshot *s) { return (Change *)(s->words + s->word_count); }

static size_t bytes_for(size_t words, size_t changes) {
    return sizeof(Snapshot) + words * sizeof(Value) + changes * sizeof(Change);
}

int64_t snapshot_size(const Snapshot *s) { return bytes_for(s->word_count, s->change_count); }

static bool in_nursery(Value v) {
    return is_object(v) && v >= (Value)heap.nursery && v < (Value)heap.top;
}

// Where an object is after the collection. A moved object's header holds its new offset.
static Value forward(Value v) {
    if (!in_nursery(v)) return v;
    Header *header = header_of(v);
    if (header->kind != KIND_MOVED) {
        size_t words = 1 + header->words;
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

// Writes to the nursery were journalled for the sake of marks, which a snapshot ends.
static void drop_young_writes(void) {
    Write *kept = heap.journal_start;
    for (Write *write = kept; write < heap.journal; write++)
        if (write->address < (Value)heap.nursery) *kept++ = *write;
    heap.journal = kept;
}

// Cheney's algorithm, with the journal for its roots.
static void move_survivors(void) {
    Value *scan = heap.history_top;
    for (Write *write = heap.journal_start; write < heap.journal; write++)
        if (!(write->address & 1)) *(Value *)write->address = forward(*(Value *)write->address);
    for (; scan < heap.history_top; scan += 1 + words_of((Value)scan))
        for (int64_t i = words_with_values((Value)scan); i > 0; i--) scan[i] = forward(scan[i]);
}

static void rewind_all(void) {
    heap_rewind((Mark){heap.journal_start, heap.nursery, heap.nursery});
}

static size_t most_changes(void) {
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
static size_t list_changes(Change *changes) {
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

// Returns NULL if there is no room, and leaves the game as it is.
Snapshot *snapshot_save(void) {
    drop_young_writes();
    if (heap.journal == heap.journal_start) {
        rewind_all();
        current->holders++;
        return current;
    }
    size_t young = heap.top - heap.nursery;
    Change *changes = malloc(most_changes() * sizeof(Change));
    if (!changes || young >= (size_t)(heap.nursery - heap.history_top)) return free(changes), NULL;
    Value *survivors = heap.history_top;
    move_survivors();
    size_t count = list_changes(changes), words = heap.history_top - survivors;
    Snapshot *made = malloc(bytes_for(words, count));
    if (!made) abort();
    *made = (Snapshot){current, NULL, 2, current->depth + 1, count, words};
    memcpy(made->words, survivors, words * sizeof(Value));
    memcpy(changes_of(made), changes, count * sizeof(Change));
    free(changes);
    return current = made; // Its hold on its parent is the one that `current` had.
}

static void flip(Snapshot *s) {
    Change *changes = changes_of(s);
    for (uint32_t i = 0; i < s->change_count; i++)
        heap.base[changes[i].offset] ^= changes[i].flipped;
}

void snapshot_load(Snapshot *target) {
    rewind_all();
    Snapshot *up = current, *down = target, *way = NULL;
    while (up != down) {
        if (up->depth >= down->depth) {
            flip(up);
            heap.history_top -= up->word_count;
            up = up->parent;
        } else {
            down->next = way;
            way = down;
            down = down->parent;
        }
    }
    for (; way; way = way->next) {
        memcpy(heap.history_top, way->words, way->word_count * sizeof(Value));
        heap.history_top += way->word_count;
        flip(way);
    }
    target->holders++;
    snapshot_release(current);
    current = target;
}

void snapshot_release(Snapshot *s) {
    while (!--s->holders) {
        Snapshot *parent = s->parent;
        free(s);
        s = parent;
    }
}

void snapshots_close(void) { snapshot_release(current); }
