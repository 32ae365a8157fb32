// Random play.
#include "queue.h"

#include <math.h>

// Short plays get out of dead ends soon, and long ones get far where there are none.
static const int LENGTHS[] = {40, 40, 40, 200, 40, 40, 200, 200, 2000};
enum { STEPS_BETWEEN_SNAPSHOTS = 16 };

// Random play that trusts no edge, so it serves where the frame does not tell the state.
// Every second play likes some kinds of action better than others, and clicks on one colour.
typedef struct {
    Queue queue;
    int32_t plays;
} Blind;

typedef struct {
    double likings[UNDO]; // Running totals, by action.
    int colour;
} Habit;

static Habit new_habit(Graph *g) {
    Habit habit = {{0}, 0};
    bool is_shown[COLOURS] = {0};
    for (int kind = 1; kind < UNDO; kind++)
        habit.likings[kind] = habit.likings[kind - 1] - offers(node_at(g, ROOT)->available, kind) *
                                                            log(1 - uniform(&g->seed));
    for (int cell = 0; cell < FRAME_CELLS; cell++) is_shown[g->start[cell] & 15] = true;
    do habit.colour = below(&g->seed, COLOURS);
    while (!is_shown[habit.colour]);
    return habit;
}

static int habitual_move(Graph *g, const Habit *habit) {
    int8_t frame[FRAME_CELLS];
    int16_t cells[FRAME_CELLS];
    int kind = 1, count = 0;
    for (double drawn = uniform(&g->seed) * habit->likings[CLICK];
         kind < CLICK && habit->likings[kind] <= drawn;)
        kind++;
    if (kind != CLICK) return kind;
    graph_frame(g, g->at, frame);
    for (int cell = 0; cell < FRAME_CELLS; cell++)
        cells[count] = cell, count += frame[cell] == habit->colour;
    return click_at(count ? cells[below(&g->seed, count)] : below(&g->seed, FRAME_CELLS));
}

static bool play_blind(Queue *q) {
    Graph *g = q->graph;
    int play = ((Blind *)q)->plays++, length = LENGTHS[play % (sizeof LENGTHS / sizeof *LENGTHS)];
    Habit habit = new_habit(g);
    graph_reach(g, g->origin);
    for (int i = 1; i <= length && g->at >= ROOT && !g->has_improved; i++) {
        graph_step(g, play % 2 ? habitual_move(g, &habit) : random_move(g, g->at));
        // Only a snapshot collects a compiled game's garbage.
        void *snapshot = g->game.save && i % STEPS_BETWEEN_SNAPSHOTS == 0 ? g->game.save() : NULL;
        if (snapshot) g->game.release(snapshot);
    }
    return true;
}

Queue *open_blind(Graph *g, const Options *options) {
    Queue *q = new_queue(sizeof(Blind), g, options);
    q->advance = play_blind;
    return q;
}
