// Allocation and the journal.
#include "runtime.h"

#include <sys/mman.h>

// In words. Pages that are never touched take no memory.
enum {
    PERMANENT_SIZE = 48 << 20,
    HISTORY_SIZE = 96 << 20,
    NURSERY_SIZE = 32 << 20,
    JOURNAL_SIZE = 16 << 20,
    MARGIN = 64, // Drawing reads a little past the end of a row.
};

Heap heap;

static Value *permanent_limit(void) { return heap.history - MARGIN; }

size_t heap_size(void) {
    return sizeof(Value) * ((size_t)PERMANENT_SIZE + HISTORY_SIZE + NURSERY_SIZE + JOURNAL_SIZE);
}

bool heap_open(void) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    Value *base = mmap(NULL, heap_size(), PROT_READ | PROT_WRITE, flags, -1, 0);
    if (base == MAP_FAILED) return false;
    heap.base = heap.permanent_top = base;
    heap.history = heap.history_top = base + PERMANENT_SIZE;
    heap.nursery = heap.young = heap.top = heap.history + HISTORY_SIZE;
    heap.limit = heap.nursery + NURSERY_SIZE - MARGIN;
    heap.journal = heap.journal_start = (Write *)(heap.nursery + NURSERY_SIZE);
    heap.journal_limit = heap.journal + JOURNAL_SIZE / 2;
    heap.epoch = 1;
    return true;
}

void heap_close(void) { munmap(heap.base, heap_size()); }

Value allocate_permanent(Kind kind, ClassId class_id, int64_t words) {
    Value *object = heap.permanent_top;
    if (words >= permanent_limit() - object) refuse("a game that fills the heap");
    heap.permanent_top = object + 1 + words;
    *(Header *)object = (Header){kind, class_id, words};
    return (Value)object;
}

Value allocate_zeroed(Kind kind, ClassId class_id, int64_t words) {
    Value object = allocate(kind, class_id, words);
    memset(items_of(object), 0, words * sizeof(Value));
    return object;
}

Value new_bytes(int64_t size) {
    int64_t words = (size + 7) / 8;
    Value bytes = allocate(KIND_BYTES, CLASS_OBJECT, 1 + words);
    items_of(bytes)[words] = 0; // The padding, which snapshots and hashes read too.
    ((Bytes *)bytes)->epoch = 0;
    return bytes;
}

static size_t data_size(const Bytes *bytes) { return (bytes->header.words - 1) * sizeof(Value); }

static void append_write(Value address, Value before) {
    if (heap.journal == heap.journal_limit) refuse("a step that fills the journal");
    *heap.journal++ = (Write){address, before};
}

void journal_word(Value *place) { append_write((Value)place, *place); }

void journal_bytes(Bytes *bytes) {
    void *copy = memcpy(scratch(data_size(bytes)), bytes->data, data_size(bytes));
    append_write((Value)bytes | 1, (Value)copy);
    bytes->epoch = heap.epoch;
}

Mark heap_mark(void) {
    Mark mark = {heap.journal, heap.young, heap.top};
    heap.young = heap.top;
    heap.epoch++;
    return mark;
}

void heap_rewind(Mark mark) {
    while (heap.journal > mark.journal) {
        Write write = *--heap.journal;
        Bytes *bytes = (Bytes *)(write.address - 1);
        if (write.address & 1)
            memcpy(bytes->data, (void *)write.before, data_size(bytes));
        else
            *(Value *)write.address = write.before;
    }
    heap.young = mark.young;
    heap.top = mark.top;
    heap.epoch++;
}

bool heap_changed_since(Mark mark) {
    for (Write *write = mark.journal; write < heap.journal; write++) {
        Bytes *bytes = (Bytes *)(write->address - 1);
        if (!(write->address & 1)) return true;
        if (memcmp(bytes->data, (void *)write->before, data_size(bytes))) return true;
    }
    return false;
}

// For the library. Its own variables must not hold what was made after the mark.
Value new_mark(void) {
    Value made = new_bytes(sizeof(Mark));
    *(Mark *)data_of(made) = heap_mark();
    return made;
}

void rewind_to(Value mark) { heap_rewind(*(Mark *)data_of(mark)); }
