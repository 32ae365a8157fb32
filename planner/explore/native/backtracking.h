// Going back to a state that has been left. backtracking.py explains the ways.
#pragma once

#include "graph.h"

// backtracking.c
EXPORT bool graph_reach(Graph *g, NodeId id);
EXPORT void graph_restart(Graph *g);
EXPORT void graph_drop_snapshots(Graph *g);
NodeId step_from_here(Graph *g, int action);

// walking.c
Walker *walker_open(void);
void walker_close(Walker *walker);
void walker_restart(Walker *walker);
uint32_t allowed_actions(const Graph *g, uint32_t available);
NodeId step_and_remember(Graph *g, int action);
bool reach_by_actions(Graph *g, NodeId id);
