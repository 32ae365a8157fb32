// The quick cases of CPython's hash. hash.c has the others.
#pragma once

#include "containers.h"

#define MODULUS (((int64_t)1 << 61) - 1)
#define PRIME_1 11400714785074694791u
#define PRIME_2 14029467366897019727u
#define PRIME_5 2870177450012600261u

INLINE int64_t never_minus_one(int64_t hash) { return hash == -1 ? -2 : hash; }

INLINE int64_t hash_int(int64_t n) {
    return never_minus_one(LIKELY(fits_bits(n, 60)) ? n : n % MODULUS);
}

INLINE uint64_t add_item(uint64_t sum, int64_t hash) {
    sum += (uint64_t)hash * PRIME_2;
    return (sum << 31 | sum >> 33) * PRIME_1;
}

INLINE int64_t end_tuple(uint64_t sum, int64_t count) {
    sum += count ^ (PRIME_5 ^ 3527539);
    return sum == UINT64_MAX ? 1546275796 : (int64_t)sum;
}

int64_t hash_slowly(Value v);
Value hash_value(Value v);

// Of an int or a pair.
INLINE int64_t hash_word(Value v) {
    if (is_int(v)) return hash_int(int_of(v));
    uint64_t sum = add_item(PRIME_5, never_minus_one(int_of(first_of(v))));
    return end_tuple(add_item(sum, never_minus_one(int_of(second_of(v)))), 2);
}

INLINE int64_t hash_of(Value v) {
    if (is_int(v) || is_pair(v)) return hash_word(v);
    bool is_hashed = is_kind(v, KIND_STRING) && as_string(v)->hash != -1;
    return is_hashed ? as_string(v)->hash : hash_slowly(v);
}
