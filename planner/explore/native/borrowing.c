// Tries in one state the actions that made something new happen in another. So what has been
// worked out for one part of a level, such as a spell or a piece's way, is joined to the rest.
#include "queue.h"

#include <math.h>

enum { LONGEST_LOAN = 32, LARGEST_TOURNAMENT = 32, LONGEST_INSERTION = 3, LONGEST_CUT = 2 };
enum { LONGEST_PERIOD = 3, LONGEST_STRIDE = 12, LONGEST_SEQUEL = 16 };
static const double FROM_EARLIER_LEVELS = 0.25, INSERTED = 0.2, CONTINUED = 0.2;

// The actions to play, from the last to the first.
typedef struct {
    int count, actions[2 * LONGEST_LOAN];
} Loan;

// From 1 up to `most`, with an equal chance for each doubling.
static int some_size(Graph *g, int most) { return pow(most, uniform(&g->seed)); }

static int32_t any_of(Graph *g, const Ints *items) {
    return items->items[below(&g->seed, items->count)];
}

// The first state to have one of the facts, mostly of a variable with few values.
static NodeId choose_lender(Graph *g, const Ints *facts) {
    int32_t best = any_of(g, facts);
    for (int rivals = some_size(g, LARGEST_TOURNAMENT); rivals--;) {
        int32_t fact = any_of(g, facts);
        if (values_like(g, fact) < values_like(g, best)) best = fact;
    }
    return g->facts.items[best].finder;
}

// Adds the last actions on the way to a state, and returns the state that they began in.
static NodeId retrace(Graph *g, NodeId id, NodeId first, int count, Loan *loan) {
    for (; count && id > first; count--, id = node_at(g, id)->parent)
        loan->actions[loan->count++] = node_at(g, id)->action;
    return id;
}

static void borrow(Queue *q, const Ints *facts, int count, Loan *loan) {
    Graph *g = q->graph;
    if (q->only.count && uniform(&g->seed) < FROM_EARLIER_LEVELS) {
        for (int i = below(&g->seed, q->only.count); i >= 0 && count; i--, count--)
            loan->actions[loan->count++] = q->only.items[i];
    } else if (facts->count) {
        retrace(g, choose_lender(g, facts), ROOT, count, loan);
    }
}

// A short loan may also take the place of a few of the actions that led to the state.
static NodeId insert(Queue *q, const Ints *facts, NodeId id, Loan *loan) {
    Graph *g = q->graph;
    NodeId from = retrace(g, id, g->origin, some_size(g, LONGEST_LOAN), loan);
    int cut = below(&g->seed, LONGEST_CUT + 1);
    loan->count -= MIN(cut, loan->count);
    borrow(q, facts, below(&g->seed, LONGEST_INSERTION + 1), loan);
    return from;
}

// The action after two, a period apart: the same again, or a click that is as far on again.
static int sequel(int first, int second) {
    int x = second >> 3 & 63, y = second >> 9, dx = x - (first >> 3 & 63), dy = y - (first >> 9);
    bool is_stride = (first & 7) == CLICK && (second & 7) == CLICK &&
                     MAX(abs(dx), abs(dy)) <= LONGEST_STRIDE && (unsigned)(x + dx) < FRAME_SIZE &&
                     (unsigned)(y + dy) < FRAME_SIZE;
    return is_stride ? click_at((y + dy) * FRAME_SIZE + x + dx) : second;
}

// Goes on with the pattern of the last actions on the way to the state, as in digging a tunnel.
static void extrapolate(Graph *g, NodeId id, Loan *loan) {
    int period = some_size(g, LONGEST_PERIOD + 1);
    int count = period * some_size(g, LONGEST_SEQUEL / period);
    bool strides = below(&g->seed, 2);
    loan->count = count; // The pattern comes before the loan, so it is listed after it.
    retrace(g, id, ROOT, 2 * period, loan);
    if (loan->count < count + 2 * period) return (void)(loan->count = 0);
    for (int *next = loan->actions + count - 1; next >= loan->actions; next--)
        *next = strides ? sequel(next[2 * period], next[period]) : next[period];
    loan->count = count;
}

// Tries one new move and one loan, and lists the states on their way as the graph's children.
// `facts` are those whose finders may lend.
void try_borrowed(Queue *q, const Ints *facts, NodeId id) {
    Graph *g = q->graph;
    Loan loan = {0};
    try_untried(g, id);
    known_children(g, id);
    double kind = uniform(&g->seed);
    if (kind < INSERTED)
        id = insert(q, facts, id, &loan);
    else if (kind < INSERTED + CONTINUED)
        extrapolate(g, id, &loan);
    else
        borrow(q, facts, pow(LONGEST_LOAN, sqrt(uniform(&g->seed))), &loan);
    while (loan.count-- && !g->has_improved) {
        NodeId child = graph_follow(g, id, loan.actions[loan.count]);
        if (child < ROOT) return;
        if (!g->refills) relax(g, id, loan.actions[loan.count], child);
        PUSH(g->children, id = child);
    }
}
