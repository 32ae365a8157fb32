// All of a game lives in one block of memory, in four regions:
//
//   permanent   what was copied from CPython, and all strings
//   history     the objects that survived each snapshot on the way to the current one
//   nursery     the objects made since that snapshot
//   journal     the old contents of all that was overwritten since that snapshot
//
// Objects below `heap.young` are old, and every write to them is journalled. So the journal is
// the way back, and also lists the only places from which the nursery can be reached.
#pragma once

#include "failure.h"

// Raw memory, such as an array's cells. It is journalled whole, once in each epoch.
typedef struct {
    Header header;
    uint64_t epoch;
    char data[];
} Bytes;

// A word and what it held, or the address of a Bytes with its lowest bit set and a copy of it.
typedef struct {
    Value address, before;
} Write;

typedef struct {
    Value *top, *limit, *young;
    Write *journal;
    uint64_t epoch;
    Value *base, *permanent_top, *history, *history_top, *nursery;
    Write *journal_start, *journal_limit;
} Heap;

extern Heap heap;

// A point to rewind to. Marks nest, and a snapshot ends them all.
typedef struct {
    Write *journal;
    Value *young, *top;
} Mark;

bool heap_open(void);
void heap_close(void);
size_t heap_size(void);
Value allocate_permanent(Kind kind, ClassId class_id, int64_t words);
Value allocate_zeroed(Kind kind, ClassId class_id, int64_t words);
Value new_bytes(int64_t size);
void journal_word(Value *place);
void journal_bytes(Bytes *bytes);
Mark heap_mark(void);
void heap_rewind(Mark mark);
bool heap_changed_since(Mark mark);
Value new_mark(void);
void rewind_to(Value mark);

// The words are not cleared.
INLINE Value allocate(Kind kind, ClassId class_id, int64_t words) {
    Value *object = heap.top;
    if (UNLIKELY(words >= heap.limit - object)) refuse("a step that fills the heap");
    heap.top = object + 1 + words;
    *object = kind | class_id << 16 | words << 32;
    return (Value)object;
}

// Every write to an object goes through `put` or `open_bytes`, unless it was only just made.
INLINE void put(Value *place, Value v) {
    if (place < heap.young && *place != v) journal_word(place);
    *place = v;
}

INLINE bool is_open(Value v) {
    return (Value *)v >= heap.young || ((Bytes *)v)->epoch == heap.epoch;
}

INLINE void open_bytes(Value v) {
    if (!is_open(v)) journal_bytes((Bytes *)v);
}

INLINE char *data_of(Value bytes) { return ((Bytes *)bytes)->data; }
INLINE bool is_permanent(Value v) { return (Value *)v < heap.history; }

// Scratch memory, which lasts until the next snapshot or rewind.
INLINE void *scratch(int64_t size) { return data_of(new_bytes(size)); }

// collector.c
// XOR turns the old word into the new one and back, so one record serves both ways.
typedef struct __attribute__((packed)) {
    uint32_t offset;
    Value flipped;
} Change;

void condemn(Value *start, Value *end);
bool move_survivors(Value *limit);
size_t most_changes(void);
size_t list_changes(Change *changes);
void flip_words(const Change *changes, size_t count);
void rewind_all(void);

// snapshot.c
typedef struct Snapshot Snapshot;
EXPORT Snapshot *snapshot_save(void);
bool is_littered(int64_t kept);
EXPORT void snapshot_if_littered(void);
EXPORT void snapshot_load(Snapshot *target);
EXPORT void snapshot_release(Snapshot *snapshot);
EXPORT int64_t snapshot_size(const Snapshot *snapshot);
void snapshots_close(void);
