// Reads a state off the game's memory. engine/sensing/ decides what counts.
//
// A *root* is an attribute or a global that some step has changed. What lies behind it is walked
// by value, down to its *leaves*: numbers, strings, tuples and the like. Each leaf belongs to a
// *variable*, which is the root, or else an attribute, a dict's key or a sprite's name on the way.
#pragma once

#include "game.h"
#include "heap.h"

// game.h explains the first three. A SILENT variable is ambient and gives no facts. An IGNORED one
// is left out of the state, and a PRUNED one with all that lies behind it.
enum { BOARD, POSE, AMBIENT, SILENT, IGNORED, PRUNED, ROLES };
enum { MOST_VARIABLES = 2048 };

#define NO_NUMBER INT64_MIN

typedef struct {
    uint64_t sum, first_sum;      // Of the hashes of its leaves: now, and at the level's start.
    int64_t number, first_number; // Its value, if it is one int.
    int32_t leaves, first_leaves, role;
    int32_t is_hidden;  // Whether frames do not show it, and it has been seen to matter.
    int32_t is_history; // Whether it only says how the game came to its state.
    int32_t period;     // If it is not 0, the variable counts only modulo this.
    int32_t root;       // The variable that it lies behind, or itself.
    int32_t holder;     // Of a root: the offset of the instance that has it, or 0.
    Value *place;       // Of a root.
} MemoryVariable;

typedef struct {
    int32_t count, roots;
    int32_t clock, life;  // The roots that count steps and lives, or 0.
    int32_t across, down; // The variables that say where the walker is, or 0.
    int32_t takes_census;
    int64_t loss;      // What the loss of a life adds to the latter.
    int64_t last_tick; // The clock's value when the steps have run out.
    MemoryVariable variables[MOST_VARIABLES];
} Memory;

// The new leaves of one object.
typedef struct {
    uint64_t sum;
    int role;  // The last of theirs.
    int first; // Of its facts.
} Record;

extern Memory memory;
extern bool is_awake[MOST_VARIABLES]; // By root: whether a step has written to it of late.

// roots.c
bool roots_open(void);
bool has_lost_a_life(void);
void notice_writes(const Write *since);
Value holder_of(const Value *place);
bool has_roots(Value instance);
int variable_behind(int parent, uint64_t name);
int variable_of_sprite(int parent, Value sprite);

// census.c
uint64_t likeness_of(Value instance);
void census_begin(void);
uint64_t census_take(int64_t *effort);

// memory_facts.c
void facts_begin(int64_t *facts);
int facts_count(void);
void facts_note(int role, uint64_t path, uint64_t value);
void facts_note_member(uint64_t path, uint64_t value);
void facts_sort(int first);
Record facts_open_record(void);
void facts_close_record(uint64_t path, bool is_item, Record outer);
void facts_open_root(int root);
void facts_close_root(int root, int leaves, bool is_board_changed);
void facts_join(int holder);

// passing.c
void begin_frame(Value count);
int list_passing(int64_t *facts, int room);

// sensor.c
uint64_t digest_of(Value v, int depth);
EXPORT Memory *sensor_open(Value game, Snapshot *start);
EXPORT void sensor_apply(void);
EXPORT void sensor_sleep(void);
EXPORT void sensor_read_all(int64_t (*changes)[MOST_VARIABLES]);
EXPORT void sensor_write(int variable, int64_t number);
EXPORT extern Sensor memory_sensor;
