// Snapshots form a tree. Each holds what sets it apart from its parent: the words that changed,
// and the new objects that survived. Those objects lie at the top of the history region, so
// siblings use the same addresses, and a snapshot that nobody holds can simply be freed.
#include "runtime.h"

#include <stdlib.h>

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

// Returns NULL if there is no room, and leaves the game as it is.
Snapshot *snapshot_save(void) {
    condemn(NULL, NULL);
    if (heap.journal == heap.journal_start) {
        rewind_all();
        current->holders++;
        return current;
    }
    size_t young = heap.top - heap.nursery;
    Change *changes = malloc(most_changes() * sizeof(Change));
    if (!changes || young >= (size_t)(heap.nursery - heap.history_top)) return free(changes), NULL;
    Value *survivors = heap.history_top;
    move_survivors(heap.nursery);
    size_t count = list_changes(changes), words = heap.history_top - survivors;
    Snapshot *made = malloc(bytes_for(words, count));
    if (!made) abort();
    *made = (Snapshot){current, NULL, 2, current->depth + 1, count, words};
    memcpy(made->words, survivors, words * sizeof(Value));
    memcpy(changes_of(made), changes, count * sizeof(Change));
    free(changes);
    return current = made; // Its hold on its parent is the one that `current` had.
}

// So many writes stay in the journal whatever is collected.
bool is_littered(int64_t kept) {
    enum { MOST_WORDS = 1 << 15, MOST_WRITES = 1 << 12 };
    return heap.top - heap.nursery >= MOST_WORDS ||
           heap.journal - heap.journal_start >= MOST_WRITES + kept;
}

// Only a snapshot collects the garbage, so a long play takes one now and then. No mark may be open.
EXPORT void snapshot_if_littered(void) {
    if (!is_littered(0)) return;
    Snapshot *made = snapshot_save();
    if (made) snapshot_release(made);
}

static void flip(Snapshot *s) { flip_words(changes_of(s), s->change_count); }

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
