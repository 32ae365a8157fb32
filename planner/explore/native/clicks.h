// Which of a frame's 4,096 clicks are worth a step.
#pragma once

#include "graph.h"

// A click's colour; its object's kind; that kind at that place; that kind after the last change;
// its colour at its offset from that change; and the colours near it, and further around.
enum { CONTEXTS = 1 << 20 };
enum { COLOUR, KIND, PLACE, AFTER, OFFSET, NEAR, AROUND, FEATURES };
enum { MOST_SPOTS = 600, SLOTS = 1 << 17 };

// A click that might be tried, and the weights that learn from its outcome.
typedef struct {
    uint32_t features[FEATURES];
    int32_t cell;
    float chance, bar;
    uint32_t context; // A hash of its kind, and of the cells in line with it.
} Spot;

// A region of one colour, joined by its sides.
typedef struct {
    int32_t area, middle;
    int8_t colour, left, right, top, bottom;
} Object;

typedef struct {
    int count;
    Object items[FRAME_CELLS];
    int16_t labels[FRAME_CELLS]; // -1 where the mask is.
} Objects;

// objects.c
void find_objects(const int8_t *frame, const int8_t *shown, Objects *objects);

// candidates.c
int find_spots(Graph *g, NodeId id, Spot *spots);

// ranking.c
EXPORT Ranker *ranker_open(void);
EXPORT void ranker_close(Ranker *ranker);
EXPORT void ranker_doubt(Ranker *ranker);
bool was_ever_useful(const Ranker *ranker, const Spot *spot);
float chance_of(const Ranker *ranker, const Spot *spot);
void learn(Ranker *ranker, const Spot *spot, bool is_useful);
int draw_spots(Graph *g, NodeId id, Spot *spots);
