// Exact states and all their moves, for proofs.
//
// A *variable* is one attribute of all instances of a class. A state may forget a variable, or
// keep only a summary of it. The first step that needs what was left out is refused, and *demands*
// the variable. So if a search ends with no demand, what it left out made no difference to it.
#pragma once

#include "game.h"
#include "operators.h"

enum { MOST_SLOTS = 256 };

// A variable's number is its class's times MOST_SLOTS, plus its slot. These three are no
// attributes.
enum { SET_ORDER = CLASS_UNKNOWN * MOST_SLOTS, EARLIER_LEVELS, LATER_LEVELS };
enum { KEPT, SUMMARISED, FORGOTTEN };

// proofs/structures.py mirrors these three.
typedef struct {
    uint8_t details[MOST_CLASSES * MOST_SLOTS]; // By variable.
    int32_t goal, floor; // A play ends at the one score, and is dropped below the other.
    int32_t actions;     // A bit for each that may be taken, if it is on offer.
    int32_t merges_clicks;
    int32_t skips_keys; // Whether only the way that each move ends is wanted.
    int32_t demanded;   // The variable for which the last step was refused, or 0.
    int64_t steps, effort;
    int32_t due_count; // The moves of the last call that ran something new, even if refused.
    struct {
        int32_t action, line;
    } due[FRAME_CELLS * 2 + 8];
} Rules;

typedef struct {
    uint64_t halves[2];
} Key;

typedef struct {
    Key key; // Only if the level goes on.
    int32_t action, end;
} Move;

enum { GOES_ON, GOES_ON_AFTER_RAISING, CLEARS, LEAVES };

// Stands in for a value. It is laid out as an instance.
typedef struct {
    Header header;
    Value identity, extra, sort, variable;
    Value table[]; // Of a coordinate: its value for each of the 64 places along its axis.
} Unknown;

enum { ALONG_X, ALONG_Y, POSITIVE_INT, UNREAD_LIST, UNREAD_LEVEL };

// The clicks that have taken the same course through the game so far.
typedef struct {
    uint64_t rows[FRAME_SIZE];
    uint64_t along[2]; // The columns and the rows that have any.
    int chosen[2];     // The one that decides which way the others must go.
} Clicks;

#define FOR_EACH_BIT(i, bits)                                                                      \
    for (uint64_t left_ = (bits), i; left_ && (i = __builtin_ctzll(left_), true);                  \
         left_ &= left_ - 1)

extern Rules *rules; // NULL unless a proof is stepping the game.
extern Clicks alike;
extern Value ignore_item; // The `append` of a list that is never read.

INLINE bool is_unknown(Value v) { return is_exactly(v, CLASS_UNKNOWN); }
INLINE Unknown *as_unknown(Value v) { return (Unknown *)v; }
INLINE bool is_coordinate(Value v) { return is_unknown(v) && as_unknown(v)->sort <= INT(ALONG_Y); }

// unknown.c
_Noreturn Value demand(int variable);
_Noreturn Value refuse_unknown(Value v);
Value new_unknown(int sort, int variable);
Value settled(Value v);
Value unknown_binary(Operator op, Value a, Value b);
Value unknown_unary(Value (*function)(Value), Value v);
bool unknown_truth(Value v);
Value unknown_method(Value v, Value name);
void check_unset(Value v, int slot);
void check_order(Value iterable);
void check_hash(Value v);
void forget_levels(Value levels, Value current);
EXPORT Value unknown_settle(Value v);

// For whatever asks about a value's class.
INLINE Value known(Value v) { return UNLIKELY(is_unknown(v)) ? refuse_unknown(v) : v; }
INLINE Value type_of_known(Value v) { return type_of(known(v)); }

// coordinate.c
void begin_clicks(const uint64_t *rows);
void keep_clicks(const uint64_t *rows);
Value new_coordinate(int axis);
Value value_at(Value v, int place);
Value settle_coordinate(Value v);
Value coordinate_binary(Operator op, Value a, Value b);
Value coordinate_unary(Value (*function)(Value), Value v);

// changes.c
typedef struct {
    Value *place; // With its lowest bit set, a Bytes.
    Value original;
    int32_t variable;
} Watched;

extern struct Watchlist {
    Watched *items;
    int64_t count;
} watched;

int variable_at(Value instance, int slot);
void watch_attributes(void);
void watch_changes(void);
void changes_close(void);

// state_key.c
uint64_t hash_bytes(const Bytes *bytes, const char *data);
Key state_key(bool lists_forgotten);
Key changes_key(Mark since);

// moves.c
EXPORT void exact_open(Rules *given, Value game, Value functions);
EXPORT bool exact_step(Rules *given, int action, Move *move);
EXPORT int exact_moves(Rules *given, Move *moves);
