// A *region* is all the states that agree on the variables that seldom change, such as which doors
// are open. Novelty within a region finds what a place is good for once something has happened.
#include "queue.h"

enum { SAMPLE = 3000 };

typedef struct {
    int32_t variable, changes;
} Rate;

static int by_changes(const void *a, const void *b) {
    const Rate *x = a, *y = b;
    return x->changes != y->changes ? y->changes - x->changes : x->variable - y->variable;
}

// Lists the variables in which a state differs from its parent. `sums` is all zeros, and stays so.
static void list_changes(Graph *g, NodeId id, int families, Ints *sums, Ints *changed) {
    NodeId both[] = {id, node_at(g, id)->parent};
    for (int i = 0; i < 2; i++)
        FOR_EACH_FACT (fact, g, both[i], families)
            AT(*sums, g->facts.items[fact].variable) += (i ? -1 : 1) * (int16_t)mix(fact, 0);
    for (int i = 0; i < 2; i++)
        FOR_EACH_FACT (fact, g, both[i], families) {
            int32_t variable = g->facts.items[fact].variable;
            if (sums->items[variable]) PUSH(*changed, variable);
            sums->items[variable] = 0;
        }
}

// A sample of moves, each with the variables that it changed.
typedef struct {
    Ints changed, ends;
} Sample;

static Sample sample_moves(Graph *g, int families) {
    Sample sample = {0};
    Ints sums = {0};
    for (int i = 0; i < SAMPLE && g->nodes.count > ROOT + 1; i++) {
        NodeId id = ROOT + 1 + below(&g->seed, g->nodes.count - ROOT - 1);
        list_changes(g, id, families, &sums, &sample.changed);
        PUSH(sample.ends, sample.changed.count);
    }
    free(sums.items);
    return sample;
}

// Each variable's rank, from 0 for the one that changes most.
static Ints rank_variables(Graph *g, const Sample *sample) {
    VECTOR(Rate) rates = {0};
    Ints ranks = {0};
    for (int variable = 0; variable < g->variables.count; variable++)
        PUSH(rates, (Rate){variable, 0});
    for (int i = 0; i < sample->changed.count; i++) rates.items[sample->changed.items[i]].changes++;
    qsort(rates.items, rates.count, sizeof(Rate), by_changes);
    for (int rank = 0; rank < rates.count; rank++) AT(ranks, rates.items[rank].variable) = rank;
    free(rates.items);
    return ranks;
}

// Leaves out the variables that change most, until at most `share` of the moves change the region.
void regions_learn(Regions *regions, Graph *g, int families, double share) {
    Sample sample = sample_moves(g, families);
    Ints ranks = rank_variables(g, &sample), moves = {0}; // By the rank of their slowest variable.
    for (int move = 0, i = 0; move < sample.ends.count; move++) {
        int slowest = -1;
        for (; i < sample.ends.items[move]; i++)
            slowest = MAX(slowest, ranks.items[sample.changed.items[i]]);
        if (slowest >= 0) AT(moves, slowest)++;
    }
    int least_rank = g->variables.count;
    for (int left = share * SAMPLE; least_rank && (left -= AT(moves, least_rank - 1)) >= 0;)
        least_rank--;
    for (int variable = 0; variable < g->variables.count; variable++)
        AT(*regions, variable) = ranks.items[variable] < least_rank;
    free(sample.changed.items), free(sample.ends.items), free(ranks.items), free(moves.items);
    think(g, SAMPLE * 0.05);
}

uint64_t region_of(Regions *regions, Graph *g, NodeId id, int families) {
    uint64_t sum = 0;
    FOR_EACH_FACT (fact, g, id, families)
        if (!AT(*regions, g->facts.items[fact].variable)) sum += mix(fact, 5);
    return sum;
}
