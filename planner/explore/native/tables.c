#include "tables.h"

#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// A search frees and asks for megabytes all the time, and each page that is new must be cleared.
void hold_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20), mallopt(M_TRIM_THRESHOLD, 96 << 20);
    mallopt(M_TOP_PAD, 16 << 20);
#endif
}

void return_freed_memory(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

// Large tables are read at random, and with small pages most reads would first look the page up.
static void *with_large_pages(void *block, size_t size) {
    const uintptr_t page = 4096, large_page = 2 << 20;
    if (!block) abort();
#ifdef MADV_HUGEPAGE
    uintptr_t start = (uintptr_t)block & -page;
    if (size >= large_page) madvise((void *)start, (uintptr_t)block + size - start, MADV_HUGEPAGE);
#endif
    return block;
}

void *enlarged(void *items, int64_t *room, int64_t least, size_t item_size) {
    int64_t size = MAX(least, *room + *room / 2 + 16);
    char *moved = with_large_pages(realloc(items, size * item_size), size * item_size);
    memset(moved + *room * item_size, 0, (size - *room) * item_size);
    *room = size;
    return moved;
}

// The slot that has the key, or else the empty one where it belongs.
static struct Slot *slot_for(const Index *index, uint64_t key) {
    uint32_t low = key, high = key >> 32 | 1;
    for (uint64_t i = low;; i++) {
        struct Slot *slot = &index->items[i & (index->room - 1)];
        if (!slot->key[1] || (slot->key[0] == low && slot->key[1] == high)) return slot;
    }
}

static void grow(Index *index) {
    Index old = *index;
    index->room = MAX(2 * old.room, 256);
    size_t size = index->room * sizeof *index->items;
    index->items = with_large_pages(calloc(size, 1), size);
    for (struct Slot *slot = old.items; old.items && slot < old.items + old.room; slot++)
        if (slot->key[1]) *slot_for(index, (uint64_t)slot->key[1] << 32 | slot->key[0]) = *slot;
    free(old.items);
}

// Valid until the next call.
int32_t *index_place(Index *index, uint64_t key) {
    if (3 * index->count >= 2 * index->room) grow(index);
    struct Slot *slot = slot_for(index, key);
    if (!slot->key[1]) *slot = (struct Slot){{key, key >> 32 | 1}, 0}, index->count++;
    return &slot->value;
}

int32_t index_get(const Index *index, uint64_t key) {
    return index->room ? slot_for(index, key)->value : 0;
}
