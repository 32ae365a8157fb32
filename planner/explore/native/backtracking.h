// Going back to a state that has been left. backtracking.py explains the ways.
#pragma once

#include "graph.h"

typedef struct Effects Effects;

// A move that is thought to lead to a known state, though it has not been tried.
typedef struct {
    NodeId target;
    int32_t next, action;
} Guess;

// What a graph without snapshots knows about getting around.
struct Walker {
    Ints behind; // Where undo should lead, the next one last.
    int32_t undone, misled;
    int32_t reversed, strayed; // Opposite arrow keys that were tried, and that did not lead back.
    VECTOR(Guess) guesses;
    Ints first_guess; // By node.
    Ints met_in;      // By node, the last search for a way that met it.
    int32_t searches;
    Effects *effects;
};

// A state near the one where the game stands, and the last action of the way there.
typedef struct {
    NodeId node;
    int before, action, length;
} Waypoint;

// The fact in each tile of a frame, or 0 where it is as at the start.
typedef struct {
    int32_t tiles[TILES];
} Layout;

enum { NEW_STATE = -1 };
enum { RUSH_SPEED = 4 }; // How many times as quick a step is if nobody looks at it.

// backtracking.c
EXPORT bool graph_reach(Graph *g, NodeId id);
EXPORT void graph_restart(Graph *g);
EXPORT void graph_drop_snapshots(Graph *g);
int update_depth(Graph *g, NodeId id);
NodeId step_from_here(Graph *g, int action);

// walking.c
Walker *walker_open(void);
void walker_close(Walker *walker);
uint32_t allowed_actions(const Graph *g, uint32_t available);
NodeId step_and_remember(Graph *g, int action);
void guess_edge(Graph *g, NodeId from, int action, NodeId target);
bool has_detoured(Graph *g, NodeId id);
bool has_steps_to_spare(const Graph *g);
int list_waypoints(Graph *g, NodeId target, int longest, Waypoint *points, int most);
bool walk_over(Graph *g, NodeId id);
bool rush_to(Graph *g, NodeId id);
bool replay_to(Graph *g, NodeId id);

// effects.c
Effects *effects_open(void);
void effects_close(Effects *effects);
void read_layout(Graph *g, NodeId id, Layout *layout);
void learn_effect(Graph *g, NodeId from, int action, NodeId to);
NodeId foresee(Graph *g, NodeId from, const Layout *now, int action, Layout *after);
void expect_state(Graph *g, NodeId from, int action, const Layout *after);
double measure_layout(Graph *g, const Layout *layout, int signal);
bool is_superseded(Graph *g, NodeId id);
bool trusts_foresight(const Graph *g, int action);
