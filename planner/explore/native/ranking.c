// The chance that a click is useful: an online logistic regression over hashed features, which
// serves all levels of a game. What is seldom tried gets the benefit of the doubt.
#include "clicks.h"

#include <math.h>

typedef struct {
    float weight, evidence, tries, hits;
} Record;

struct Ranker {
    Record records[SLOTS];
    bool is_futile[CONTEXTS]; // Whether the last click in each context was.
};

static const float VARIANCES[FEATURES] = {1, 4, 4, 1.5, 1.5, 1.5, 1};
static const float OPTIMISM = 0.6; // The standard deviations that are added to the log odds.
static const float CAUTION = 0.3; // Low, so that a few clicks that did nothing rule out their like.
static const float RARE_HIT =
    0.1; // A click that is useful this often in one place is always tried.
static const float KEPT_WEIGHT = 0.6, KEPT_TRIES = 4;
// A click with this chance is always tried. Below it, the odds of a try fall with the cube.
static const float SURE = 0.1;
static const float WIDENING = 5; // Each widening of the search multiplies every chance by this.

Ranker *ranker_open(void) { return calloc(1, sizeof(Ranker)); }
void ranker_close(Ranker *ranker) { free(ranker); }

// For a new level, which may have a use for what was inert.
void ranker_doubt(Ranker *ranker) {
    for (Record *r = ranker->records; r < ranker->records + SLOTS; r++) {
        float share = KEPT_TRIES / MAX(r->tries, KEPT_TRIES);
        *r = (Record){r->weight * KEPT_WEIGHT, r->evidence * share, r->tries * share,
                      r->hits * share};
    }
}

bool was_ever_useful(const Ranker *ranker, const Spot *spot) {
    return ranker->records[spot->features[KIND]].hits > 0;
}

float chance_of(const Ranker *ranker, const Spot *spot) {
    float odds = 0, variance = 0;
    for (int feature = 0; feature < FEATURES; feature++) {
        const Record *r = &ranker->records[spot->features[feature]];
        odds += r->weight, variance += VARIANCES[feature] / (1 + r->tries);
    }
    const Record *place = &ranker->records[spot->features[PLACE]],
                 *after = &ranker->records[spot->features[AFTER]];
    bool has_hit =
        place->hits > RARE_HIT * place->tries && after->hits + 0.5f > RARE_HIT * after->tries;
    float chance = 1 / (1 + expf(-odds - OPTIMISM * sqrtf(variance)));
    return has_hit || (spot->context && !ranker->is_futile[spot->context]) ? MAX(chance, 0.3f)
                                                                           : chance;
}

// One Newton step, as if the weights were independent.
void learn(Ranker *ranker, const Spot *spot, bool is_useful) {
    ranker->is_futile[spot->context] = !is_useful;
    float odds = 0, variances[FEATURES], total = 0;
    for (int feature = 0; feature < FEATURES; feature++) {
        const Record *r = &ranker->records[spot->features[feature]];
        odds += r->weight, total += variances[feature] = 1 / (1 / VARIANCES[feature] + r->evidence);
    }
    float expected = 1 / (1 + expf(-odds)), slope = expected * (1 - expected),
          error = is_useful - expected;
    float damping = 1 + CAUTION * MAX(slope, fabsf(error) / 6) * total;
    for (int feature = 0; feature < FEATURES; feature++) {
        Record *r = &ranker->records[spot->features[feature]];
        *r = (Record){r->weight + variances[feature] * error / damping,
                      MIN(r->evidence + slope / 4, 4), r->tries + 1, r->hits + is_useful};
    }
}

// The likeliest first, and objects before the ground among those that are about as likely.
static int by_chance(const void *a, const void *b) {
    const Spot *x = a, *y = b;
    return x->chance < y->chance ? 1 : -(x->chance > y->chance);
}

// Keeps the spots that are worth a try.
int draw_spots(Graph *g, NodeId id, Spot *spots) {
    if (!offers(node_at(g, id)->available, CLICK)) return 0;
    int count = find_spots(g, id, spots), kept = 0;
    float sure = SURE / powf(WIDENING, g->breadth - 1);
    for (int i = 0; i < count; i++) {
        Spot spot = spots[i];
        float chance = chance_of(g->ranker, &spot), share = chance / sure, luck = uniform(&g->seed);
        if (g->breadth > 1 && spot.context) luck = 0;
        if (share * share * share <= luck) continue;
        spot.bar = sure * cbrtf(luck), spot.chance = roundf(chance * 5) - i * 1e-4f;
        spots[kept++] = spot;
    }
    qsort(spots, kept, sizeof *spots, by_chance);
    return kept;
}
