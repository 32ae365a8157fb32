// A Python value is one 64-bit word. Its lowest bits say how to read the rest:
//
//   ..1   an int of 63 bits
//   000   the address of an object, or 0 for "no value", as in an unbound variable
//   010   a float whose lowest three bits are zero, as those of 0.5 and 360.0 are
//   100   a tuple of two ints of 29 bits each
//   110   None, a bool or a NumPy integer: five bits of class, then 56 bits of payload
//
// A value that fits a word is never stored as an object, so equal words mean equal values.
// layout.py mirrors the enums here, and the layouts of the objects.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Linked without the C library, `memcpy` gets the oldest and slowest version that glibc has.
#undef memcpy
#define memcpy memmove

#define INLINE static inline __attribute__((always_inline, unused))
#define NOINLINE __attribute__((noinline))
#define EXPORT __attribute__((visibility("default")))
#define LIKELY(x) __builtin_expect(!!(x), 1)
#define UNLIKELY(x) __builtin_expect(!!(x), 0)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef int64_t Value;

enum { TAG_OBJECT = 0, TAG_FLOAT = 2, TAG_PAIR = 4, TAG_SCALAR = 6 };

// How an object is laid out. Several classes may share a kind, as dict and Counter do.
typedef enum {
    KIND_SCALAR,
    KIND_FLOAT,
    KIND_BIG,
    KIND_BYTES,
    KIND_STRING,
    KIND_ARRAY,
    KIND_TUPLE,
    KIND_LIST,
    KIND_DICT,
    KIND_SET,
    KIND_VIEW,
    KIND_RANGE,
    KIND_SLICE,
    KIND_ITERATOR,
    KIND_GENERATOR,
    KIND_METHOD,
    KIND_CELL,
    KIND_STORE,
    KIND_INSTANCE,
    KIND_FUNCTION,
    KIND_CLASS,
    KIND_FOREIGN,
    KIND_MOVED,
} Kind;

// The classes that the runtime knows by number. The first eleven also name an array's dtype.
typedef enum {
    CLASS_BOOL8,
    CLASS_INT8,
    CLASS_UINT8,
    CLASS_INT16,
    CLASS_UINT16,
    CLASS_INT32,
    CLASS_UINT32,
    CLASS_INT64,
    CLASS_FLOAT32,
    CLASS_FLOAT64,
    CLASS_OBJECT,
    CLASS_BOOL,
    CLASS_INT,
    CLASS_FLOAT,
    CLASS_NONE,
    CLASS_NOT_IMPLEMENTED,
    CLASS_STR,
    CLASS_TUPLE,
    CLASS_LIST,
    CLASS_DICT,
    CLASS_SET,
    CLASS_FROZENSET,
    CLASS_KEYS,
    CLASS_VALUES,
    CLASS_ITEMS,
    CLASS_RANGE,
    CLASS_SLICE,
    CLASS_ARRAY,
    CLASS_GENERATOR,
    CLASS_FUNCTION,
    CLASS_METHOD,
    CLASS_DEQUE,
    CLASS_BASE_EXCEPTION,
    CLASS_ATTRIBUTE_ERROR,
    CLASS_INDEX_ERROR,
    CLASS_KEY_ERROR,
    CLASS_NAME_ERROR,
    CLASS_RUNTIME_ERROR,
    CLASS_STOP_ITERATION,
    CLASS_TYPE_ERROR,
    CLASS_UNBOUND_LOCAL_ERROR,
    CLASS_VALUE_ERROR,
    BUILT_IN_CLASSES,
    CLASS_UNKNOWN = 511, // See exact.h. The host has no such class.
    MOST_CLASSES,
} ClassId;

// The first word of every object. `words` more follow it.
typedef struct {
    uint16_t kind, class_id;
    uint32_t words;
} Header;

// A float that does not fit a word, or any NumPy float.
typedef struct {
    Header header;
    double number;
} Float;

// An int of more than 63 bits, in two's complement with the lowest word first.
typedef struct {
    Header header;
    int64_t digits[];
} Big;

// A row of values: a tuple, or the storage of a list, a dict or a set.
typedef struct {
    Header header;
    Value items[];
} Row;

#define INT(n) ((Value)((uint64_t)(n) << 1 | 1))
#define SCALAR(class_id, n) ((Value)((uint64_t)(n) << 8 | (class_id) << 3 | TAG_SCALAR))
#define NONE SCALAR(CLASS_NONE, 0)
#define NOT_IMPLEMENTED SCALAR(CLASS_NOT_IMPLEMENTED, 0)
#define FALSE SCALAR(CLASS_BOOL, 0)
#define TRUE SCALAR(CLASS_BOOL, 1)
#define BOOL(test) ((test) ? TRUE : FALSE)

INLINE int tag_of(Value v) { return v & 7; }
INLINE bool is_int(Value v) { return v & 1; }
INLINE bool is_object(Value v) { return tag_of(v) == TAG_OBJECT; }
INLINE bool is_pair(Value v) { return tag_of(v) == TAG_PAIR; }
INLINE int64_t int_of(Value v) { return v >> 1; }
INLINE int64_t payload_of(Value v) { return v >> 8; }
INLINE bool fits_bits(int64_t n, int bits) { return n >> (bits - 1) == n >> 63; }

INLINE Header *header_of(Value v) { return (Header *)v; }
INLINE Value *items_of(Value row) { return ((Row *)row)->items; }
INLINE int64_t words_of(Value v) { return header_of(v)->words; }
INLINE bool is_kind(Value v, Kind kind) { return is_object(v) && header_of(v)->kind == kind; }

INLINE Kind kind_of(Value v) {
    if (is_object(v)) return header_of(v)->kind;
    return is_pair(v) ? KIND_TUPLE : KIND_SCALAR;
}

INLINE ClassId class_id_of(Value v) {
    if (is_object(v)) return header_of(v)->class_id;
    if (is_int(v)) return CLASS_INT;
    if (tag_of(v) == TAG_SCALAR) return v >> 3 & 31;
    return is_pair(v) ? CLASS_TUPLE : CLASS_FLOAT;
}

INLINE bool fits_pair(Value a, Value b) {
    const uint64_t half = 1 << 29;
    return a & b & 1 && (((uint64_t)a + half) | ((uint64_t)b + half)) < 2 * half;
}

// The second int's own tag, shifted by two, is the pair's tag.
INLINE Value pack_pair(Value a, Value b) { return (uint64_t)a << 32 | (uint32_t)b << 2; }
INLINE Value first_of(Value pair) { return pair >> 32; }
INLINE Value second_of(Value pair) { return (int32_t)pair >> 2; }

// Multiplies and folds, so that each bit of the result depends on all of both.
INLINE uint64_t mix(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)(a ^ 0xa0761d6478bd642f) * (b ^ 0xe7037ed1a0b428db);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}
