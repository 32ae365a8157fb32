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
    for (int i = 0; i < 2; i++) FOR_EACH_FACT(fact, g, both[i], families)
    AT(*sums, g->facts.items[fact].variable) += (i ? -1 : 1) * (int16_t)mix(fact, 0);
    for (int i = 0; i < 2; i++) FOR_EACH_FACT(fact, g, both[i], families) {
            int32_t variable = g->facts.items[fact].variable;
            if (sums->items[variable]) PUSH(*changed, variable);
            sums->items[variable] = 0;
        }
}

// Leaves out the variables that change most, until at most `share` of the moves change the region.
void regions_learn(Regions *regions, Graph *g, int families, double share) {
    Ints sums = {0}, changed = {0}, ends = {0}, ranks = {0};
    VECTOR(Rate) rates = {0};
    for (int i = 0; i < SAMPLE && g->nodes.count > ROOT + 1; i++) {
        list_changes(g, ROOT + 1 + below(&g->seed, g->nodes.count - ROOT - 1), families, &sums,
                     &changed);
        PUSH(ends, changed.count);
    }
    for (int variable = 0; variable < g->variables.count; variable++)
        PUSH(rates, (Rate){variable, 0});
    for (int i = 0; i < changed.count; i++) rates.items[changed.items[i]].changes++;
    qsort(rates.items, rates.count, sizeof(Rate), by_changes);
    for (int rank = 0; rank < rates.count; rank++) AT(ranks, rates.items[rank].variable) = rank;
    CLEAR(sums); // From here on, how many moves have each rank as their slowest.
    for (int move = 0, i = 0; move < ends.count; move++) {
        int slowest = -1;
        for (; i < ends.items[move]; i++) slowest = MAX(slowest, ranks.items[changed.items[i]]);
        if (slowest >= 0) AT(sums, slowest)++;
    }
    CLEAR(*regions);
    for (int rank = rates.count - 1, moves = 0; rank >= 0; rank--) {
        moves += AT(sums, rank);
        AT(*regions, rates.items[rank].variable) = moves > share * SAMPLE;
    }
    free(sums.items), free(changed.items), free(ends.items), free(ranks.items), free(rates.items);
    think(g, SAMPLE * 0.05);
}

uint64_t region_of(Regions *regions, Graph *g, NodeId id, int families) {
    uint64_t sum = 0;
    FOR_EACH_FACT(fact, g, id, families)
    if (!AT(*regions, g->facts.items[fact].variable)) sum += mix(fact, 5);
    return sum;
}
