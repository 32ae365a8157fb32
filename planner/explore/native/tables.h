// Growing arrays, a hash table and random numbers.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define INLINE static inline __attribute__((unused))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Items past `count` are zero until they are written. Growing moves them all.
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        int64_t count, room;                                                                       \
    }

void hold_freed_memory(void);
void return_freed_memory(void);
void *enlarged(void *items, int64_t *room, int64_t least, size_t item_size);

#define RESERVE(vector, least)                                                                     \
    ((least) > (vector).room ? (void)((vector).items = enlarged((vector).items, &(vector).room,    \
                                                                least, sizeof *(vector).items))    \
                             : (void)0)
#define PUSH(vector, ...)                                                                          \
    (RESERVE(vector, (vector).count + 1), (vector).items[(vector).count] = (__VA_ARGS__),          \
     (vector).count++)
#define BYTES_OF(vector) ((vector).room * (int64_t)sizeof *(vector).items)

// For a vector that serves as a table, with an item for every index.
#define AT(vector, index) (*(RESERVE(vector, (int64_t)(index) + 1), (vector).items + (index)))
#define CLEAR(vector) ((vector).room ? (void)memset((vector).items, 0, BYTES_OF(vector)) : (void)0)

typedef VECTOR(int32_t) Ints;

// From hashes to numbers, which are 0 at first.
typedef struct {
    struct Slot {
        uint32_t key[2];
        int32_t value;
    } *items;
    int64_t count, room;
} Index;

int32_t *index_place(Index *index, uint64_t key);
int32_t index_get(const Index *index, uint64_t key);

INLINE uint64_t mix(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)(a ^ 0xa0761d6478bd642f) * (b ^ 0xe7037ed1a0b428db);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

INLINE uint64_t random_bits(uint64_t *seed) {
    *seed += 0x9e3779b97f4a7c15;
    return mix(*seed, *seed >> 29);
}

INLINE double uniform(uint64_t *seed) { return (random_bits(seed) >> 11) * 0x1p-53; }
INLINE int64_t below(uint64_t *seed, int64_t limit) { return (random_bits(seed) >> 1) % limit; }
