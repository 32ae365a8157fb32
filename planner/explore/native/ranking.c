// The chance that a click is useful: an online logistic regression over hashed features, which
// serves all levels of a game. What is seldom tried gets the benefit of the doubt.
#include "clicks.h"

#include <math.h>

typedef struct {
    float weight, evidence, tries, hits;
} Record;

struct Ranker {
    float caution; // The less there is, the further each outcome moves the weights.
    Record records[SLOTS];
    bool is_futile[CONTEXTS]; // Whether the last click in each context was.
};

static const float VARIANCES[FEATURES] = {1, 4, 4, 1.5, 1.5, 1.5, 1};
static const float OPTIMISM = 0.6; // The standard deviations that are added to the log odds.
static const float RARE_HIT =
    0.1; // A click that is useful this often in one place is always tried.
static const float KEPT_WEIGHT = 0.6;
// A click with this chance is always tried. Below it, the odds of a try fall with the cube.
static const float SURE = 0.1;
static const float WIDENING = 5; // Each widening of the search multiplies every chance by this.

Ranker *ranker_open(float caution) {
    Ranker *ranker = calloc(1, sizeof *ranker);
    if (!ranker) abort();
    ranker->caution = caution;
    return ranker;
}

void ranker_close(Ranker *ranker) { free(ranker); }

// Keeps `share` of the evidence, and of that no more than `most_tries` are worth.
void ranker_fade(Ranker *ranker, float share, float most_tries) {
    for (Record *r = ranker->records; r < ranker->records + SLOTS; r++) {
        if (!r->tries) continue;
        float kept = MIN(share, most_tries / r->tries);
        *r = (Record){r->weight * KEPT_WEIGHT, r->evidence * kept, r->tries * kept, r->hits * kept};
    }
}

bool was_ever_useful(const Ranker *ranker, const Spot *spot) {
    return ranker->records[spot->features[KIND]].hits > 0;
}

static float log_odds(const Ranker *ranker, const uint32_t *features) {
    float odds = 0, variance = 0;
    for (int feature = 0; feature < FEATURES; feature++) {
        const Record *r = &ranker->records[features[feature]];
        odds += r->weight, variance += VARIANCES[feature] / (1 + r->tries);
    }
    return odds + OPTIMISM * sqrtf(variance);
}

// For each row, the log odds, and the tries for each hit on its kind or in its surroundings.
void ranker_judge(const Ranker *ranker, const uint32_t (*features)[FEATURES], int count,
                  double (*verdicts)[2]) {
    for (int i = 0; i < count; i++) {
        Record kind = ranker->records[features[i][KIND]],
               around = ranker->records[features[i][AROUND]];
        verdicts[i][0] = log_odds(ranker, features[i]);
        verdicts[i][1] = MAX(kind.tries / (1 + kind.hits), around.tries / (1 + around.hits));
    }
}

float chance_of(const Ranker *ranker, const Spot *spot) {
    const Record *place = &ranker->records[spot->features[PLACE]],
                 *after = &ranker->records[spot->features[AFTER]];
    bool has_hit =
        place->hits > RARE_HIT * place->tries && after->hits + 0.5f > RARE_HIT * after->tries;
    float chance = 1 / (1 + expf(-log_odds(ranker, spot->features)));
    return has_hit || (spot->context && !ranker->is_futile[spot->context]) ? MAX(chance, 0.3f)
                                                                           : chance;
}

// One Newton step, as if the weights were independent.
void learn(Ranker *ranker, const Spot *spot, float usefulness) {
    ranker->is_futile[spot->context] = !usefulness;
    float odds = 0, variances[FEATURES], total = 0;
    for (int feature = 0; feature < FEATURES; feature++) {
        const Record *r = &ranker->records[spot->features[feature]];
        odds += r->weight, total += variances[feature] = 1 / (1 / VARIANCES[feature] + r->evidence);
    }
    float expected = 1 / (1 + expf(-odds)), slope = expected * (1 - expected),
          error = usefulness - expected;
    float damping = 1 + ranker->caution * MAX(slope, fabsf(error) / 6) * total;
    for (int feature = 0; feature < FEATURES; feature++) {
        Record *r = &ranker->records[spot->features[feature]];
        *r = (Record){r->weight + variances[feature] * error / damping,
                      MIN(r->evidence + slope / 4, 4), r->tries + 1, r->hits + usefulness};
    }
}

// The likeliest first, and objects before the ground among those that are about as likely.
static int by_chance(const void *a, const void *b) {
    const Spot *x = a, *y = b;
    return x->chance < y->chance ? 1 : -(x->chance > y->chance);
}

// Keeps the spots that are worth a try, best first. Without a seed, luck keeps none.
int choose_spots(const Ranker *ranker, Spot *spots, int count, int breadth, uint64_t *seed) {
    int kept = 0;
    float sure = SURE / powf(WIDENING, breadth - 1);
    for (int i = 0; i < count; i++) {
        Spot spot = spots[i];
        float chance = chance_of(ranker, &spot), share = chance / sure,
              luck = seed ? uniform(seed) : 1;
        if (breadth > 1 && spot.context) luck = 0;
        if (share * share * share <= luck) continue;
        spot.bar = sure * cbrtf(luck), spot.chance = roundf(chance * 5) - i * 1e-4f;
        spots[kept++] = spot;
    }
    qsort(spots, kept, sizeof *spots, by_chance);
    return kept;
}

int draw_spots(Graph *g, NodeId id, Spot *spots) {
    if (!offers(node_at(g, id)->available, CLICK)) return 0;
    return choose_spots(g->ranker, spots, find_spots(g, id, spots), g->breadth, &g->seed);
}
