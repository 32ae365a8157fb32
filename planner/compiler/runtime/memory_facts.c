// Makes facts of the leaves that the sensor walks: of each that was not there at the level's start,
// and of each member of a set or a list of sprites that has gone.
#include "runtime.h"

#include <stdlib.h>

enum { SLOTS = 1 << 16, MOST_FIRST_LEAVES = SLOTS / 2 };
enum { KEPT_FOR_POSE = 32, MOST_OF_AN_ITEM = 12 };

static struct {
    uint64_t leaves[SLOTS];
    uint32_t met_in[SLOTS]; // The last walk of a root that met the leaf.
    int32_t leaf_count, member_count, members[MOST_FIRST_LEAVES];
    struct {
        int32_t first, end;
    } members_of[MOST_VARIABLES];
} start;

static struct {
    int64_t *facts; // NULL while the start is being walked.
    int count, first_of_root, changes;
    uint32_t round;
    Record record;
} listing;

static uint64_t *slot_of(uint64_t hash) {
    uint64_t slot = hash % SLOTS;
    while (start.leaves[slot] && start.leaves[slot] != hash) slot = (slot + 1) % SLOTS;
    return &start.leaves[slot];
}

static void add_fact(int role, uint64_t name, uint64_t value) {
    if (listing.facts && listing.count < MOST_MEMORY_FACTS - (role == POSE ? 0 : KEPT_FOR_POSE))
        listing.facts[listing.count++] =
            (int64_t)role << ROLE_SHIFT | (int64_t)(name >> 35) << 32 | (uint32_t)mix(value, 7);
}

// Without `facts`, what follows is taken as the level's start.
void facts_begin(int64_t *facts) {
    listing.facts = facts, listing.count = 0;
    if (!facts)
        memset(start.leaves, start.leaf_count = start.member_count = 0, sizeof start.leaves);
}

int facts_count(void) { return listing.count; }

void facts_note(int role, uint64_t path, uint64_t value) {
    if (role >= SILENT) return;
    uint64_t hash = mix(path, value), *first = slot_of(hash);
    if (*first) return;
    if (!listing.facts && start.leaf_count++ < MOST_FIRST_LEAVES) *first = hash;
    add_fact(role, path, hash);
    listing.record.sum += hash, listing.record.role = MAX(listing.record.role, role);
    listing.changes += role == BOARD;
}

// After `facts_note`.
void facts_note_member(uint64_t path, uint64_t value) {
    uint64_t *first = slot_of(mix(path, value));
    start.met_in[first - start.leaves] = listing.round;
    if (!listing.facts && *first && start.member_count < MOST_FIRST_LEAVES)
        start.members[start.member_count++] = first - start.leaves;
}

static int by_value(const void *a, const void *b) {
    return (*(int64_t *)a > *(int64_t *)b) - (*(int64_t *)a < *(int64_t *)b);
}

// For those of a set, since the order of strings in one differs from one process to the next.
void facts_sort(int first) {
    if (listing.count > first + 1)
        qsort(listing.facts + first, listing.count - first, sizeof *listing.facts, by_value);
}

// An object's new leaves make one more fact together, so that an x and a y make a place.
Record facts_open_record(void) {
    Record outer = listing.record;
    listing.record = (Record){.first = listing.count};
    return outer;
}

// An item of a container with many new leaves has only that fact, so that others find room.
void facts_close_record(uint64_t path, bool is_item, Record outer) {
    if (is_item && listing.count > listing.record.first + MOST_OF_AN_ITEM)
        listing.count = listing.record.first;
    if (listing.record.sum) add_fact(listing.record.role, mix(path, 1), listing.record.sum);
    listing.record = outer;
}

void facts_open_root(int root) {
    listing.round++, listing.changes = 0, listing.record = (Record){0};
    listing.first_of_root = listing.count;
    if (!listing.facts) start.members_of[root].first = start.member_count;
}

// A root with many leaves also has a fact for how many it has, and how many are new.
void facts_close_root(int root, int leaves, bool is_board_changed) {
    if (!listing.facts) start.members_of[root].end = start.member_count;
    if (!is_board_changed) return;
    int first = listing.count;
    for (int i = start.members_of[root].first; i < start.members_of[root].end; i++)
        if (start.met_in[start.members[i]] != listing.round)
            add_fact(BOARD, start.leaves[start.members[i]], 0);
    facts_sort(first);
    if (!listing.changes || leaves > 1)
        add_fact(BOARD, mix(root, 4), listing.changes << 16 | leaves);
}

// Adds the root that was just closed to the record of the old instance that has it.
void facts_join(int holder) {
    Record record = listing.record;
    int64_t name = mix(holder, 6) >> 35;
    for (int i = 0; record.sum && i < listing.first_of_root; i++) {
        int64_t *fact = &listing.facts[i];
        if ((*fact >> 32 & ((1 << 29) - 1)) != name) continue;
        int64_t role = MAX(*fact >> ROLE_SHIFT, record.role);
        *fact = role << ROLE_SHIFT | name << 32 | (uint32_t)(*fact + mix(record.sum, 7));
        return;
    }
    if (record.sum) add_fact(record.role, mix(holder, 6), record.sum);
}
