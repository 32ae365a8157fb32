// A graph's life, and its edges.
#include "backtracking.h"

Graph *graph_open(const Game *game, const Hooks *hooks, const Lens *lens, Budget *budget,
                  Ranker *ranker) {
    hold_freed_memory();
    Graph *g = calloc(1, sizeof *g);
    if (!g) abort();
    g->game = *game, g->hooks = *hooks, g->lens = *lens, g->budget = budget, g->ranker = ranker;
    g->breadth = 1, g->walker = walker_open();
    for (int cell = 0; cell < FRAME_CELLS; cell++) {
        g->shown[cell] = lens->mask[cell] ? 0 : -1;
        if (lens->mask[cell]) PUSH(g->bar, cell);
    }
    // The first item of each stands for none.
    while (g->nodes.count < ROOT) PUSH(g->nodes, (Node){0});
    PUSH(g->edges, (Edge){0});
    PUSH(g->facts, (Fact){0});
    PUSH(g->variables, (Variable){0});
    PUSH(g->fact_lists, 0);
    PUSH(g->poses, (Pose){0});
    PUSH(g->signals, (Signal){.kind = FLAT});
    return g;
}

// The game must stand at the level's start.
void graph_begin(Graph *g, const Outcome *start) {
    memcpy(g->start, start->frame, FRAME_CELLS);
    g->levels = start->levels;
    PUSH(g->visits, (Visit){.snapshot = g->game.save ? g->game.save() : NULL});
    g->origin = g->at = ROOT, g->pending = -1, g->gauge = FULL_GAUGE;
    add_root(g, start);
}

void graph_close(Graph *g) {
    for (int64_t i = 0; i < g->visits.count; i++)
        if (visit_at(g, i)->snapshot) g->game.release(visit_at(g, i)->snapshot);
    for (Signal *s = g->signals.items; s < g->signals.items + g->signals.count; s++)
        free(s->known.items), free(s->weights.items), free(s->starts.items);
    walker_close(g->walker);
    void *blocks[] = {g->nodes.items,      g->edges.items,        g->route.items,
                      g->verdicts.items,   g->facts.items,        g->variables.items,
                      g->fact_lists.items, g->news.items,         g->visits.items,
                      g->tiles.items,      g->signals.items,      g->by_key.items,
                      g->fact_ids.items,   g->variable_ids.items, g->bar.items,
                      g->children.items,   g->poses.items,        g->by_look.items,
                      g->pose_ids.items,   g->strays.items,       g};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

// Without the snapshots and the queues.
int64_t graph_bytes(const Graph *g) {
    return BYTES_OF(g->nodes) + BYTES_OF(g->edges) + BYTES_OF(g->facts) + BYTES_OF(g->fact_lists) +
           BYTES_OF(g->visits) + BYTES_OF(g->tiles) + BYTES_OF(g->by_key) + BYTES_OF(g->fact_ids) +
           BYTES_OF(g->poses) + BYTES_OF(g->pose_ids) + BYTES_OF(g->strays);
}

void graph_share(Graph *g, NodeId id) { PUSH(g->news, id); }

Edge *find_edge(Graph *g, NodeId from, int action) {
    FOR_EACH_EDGE (edge, g, from) {
        if (edge->action == action) return edge;
    }
    return NULL;
}

// For the step that was just made.
void set_edge(Graph *g, NodeId from, int action, NodeId target) {
    Edge *known = find_edge(g, from, action);
    if (known) return (void)(known->target = target);
    node_at(g, from)->first_edge =
        PUSH(g->edges, (Edge){target, node_at(g, from)->first_edge, action, g->frames});
}

// A loss may have been for want of steps, so a shorter way gives the move another try.
static void forget_losses(Graph *g, NodeId id) {
    for (int32_t *link = &node_at(g, id)->first_edge; *link;) {
        Edge *edge = &g->edges.items[*link];
        if (edge->target == DEAD)
            *link = edge->next, node_at(g, id)->breadth = 0;
        else
            link = &edge->next;
    }
}

void relax(Graph *g, NodeId from, int action, NodeId target) {
    Node *node = node_at(g, target);
    if (target <= ROOT || node->is_pinned || node->depth <= node_at(g, from)->depth + 1) return;
    node->parent = from, node->action = action, node->depth = node_at(g, from)->depth + 1;
    if (node->gauge <= LOW_GAUGE || !g->has_gauge) forget_losses(g, target);
}
