// Which of a frame's 4,096 clicks are worth a step. clicks.py explains the idea.
#pragma once

#include "graph.h"

// A click's colour; its object's kind; that kind at that place; that kind after the last change;
// its colour at its offset from that change; and the colours near it, and further around.
enum { COLOUR, KIND, PLACE, AFTER, OFFSET, NEAR, AROUND, FEATURES };
enum { MOST_SPOTS = 600, SLOTS = 1 << 17, CONTEXTS = 1 << 20 };

// A click that might be tried, and the weights that learn from its outcome.
typedef struct {
    uint32_t features[FEATURES];
    int32_t cell;
    float chance, bar;
    uint32_t context; // A hash of its kind, and of the cells in line with it.
} Spot;

// A region of one colour. These are the columns of `Objects` in vision/objects.py.
typedef struct {
    int64_t colour, area, left, top, right, bottom, x, y, kind;
} Object;

// objects.c
EXPORT int find_objects(const int8_t *frame, const int8_t *shown, bool corners, Object *objects,
                        int16_t *labels);

// candidates.c
EXPORT int list_spots(const Ranker *ranker, const int8_t *frame, const int8_t *before,
                      const int8_t *shown, uint64_t *seed, Spot *spots);
int find_spots(Graph *g, NodeId id, Spot *spots);

// ranking.c
EXPORT Ranker *ranker_open(float caution);
EXPORT void ranker_close(Ranker *ranker);
EXPORT void ranker_fade(Ranker *ranker, float share, float most_tries);
EXPORT void ranker_judge(const Ranker *ranker, const uint32_t (*features)[FEATURES], int count,
                         double (*verdicts)[2]);
EXPORT void learn(Ranker *ranker, const Spot *spot, float usefulness);
EXPORT int choose_spots(const Ranker *ranker, Spot *spots, int count, int breadth, uint64_t *seed);
bool was_ever_useful(const Ranker *ranker, const Spot *spot);
float chance_of(const Ranker *ranker, const Spot *spot);
int draw_spots(Graph *g, NodeId id, Spot *spots);
