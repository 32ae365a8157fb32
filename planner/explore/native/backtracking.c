// Brings the game back to a state by snapshots. Only states that were stepped from have one.
#include "backtracking.h"

// A visit is replaced when the way by the parents is shorter by this share.
enum { WORTH_A_REPLAY = 8 };

static void keep_snapshot(Graph *g) {
    int32_t id = current_visit(g);
    if (visit_at(g, id)->snapshot) return;
    void *snapshot = visit_at(g, id)->snapshot = g->game.save();
    if (snapshot) g->snapshot_bytes += g->game.size(snapshot);
}

// So that the search can come back here.
NodeId step_from_here(Graph *g, int action) {
    if (!g->game.save) return step_and_remember(g, action);
    if (g->at >= ROOT) keep_snapshot(g);
    return graph_step(g, action);
}

static bool load_visit(Graph *g, int32_t id) {
    if (g->visit == id && g->pending < 0) return true;
    Visit visit = *visit_at(g, id);
    if (visit.snapshot) {
        g->game.load(visit.snapshot);
    } else {
        if (!load_visit(g, visit.before) || !spend_step(g)) return false;
        keep_snapshot(g);
        Outcome outcome = {0};
        g->game.step(visit.action, false, &outcome);
        charge(g, outcome.effort);
    }
    g->visit = id, g->pending = -1;
    return true;
}

static bool load_node(Graph *g, NodeId id) {
    bool is_away = g->visit != node_at(g, id)->visit || g->pending >= 0;
    g->budget->backtracks[g->game.save ? BY_SNAPSHOT : BY_RESET] += is_away;
    if (is_away && !(g->game.save ? load_visit(g, node_at(g, id)->visit) : rush_to(g, id)))
        return false;
    g->at = id, g->gauge = node_at(g, id)->gauge;
    return true;
}

static int length_of(Graph *g, NodeId id) { return visit_at(g, node_at(g, id)->visit)->length; }

// The length of the way by its parents. A depth is only ever lowered, so parents cannot loop.
int update_depth(Graph *g, NodeId id) {
    Node *node = node_at(g, id);
    if (id == ROOT || node->is_pinned) return length_of(g, id);
    int length = update_depth(g, node->parent) + 1;
    node->depth = MIN(node->depth, length);
    return length;
}

// Gives the node a visit by way of its parents, which leaves more of the step budget.
static void revisit(Graph *g, NodeId id) {
    if (length_of(g, id) <= node_at(g, id)->depth || node_at(g, id)->is_pinned) return;
    NodeId parent = node_at(g, id)->parent;
    revisit(g, parent);
    if (length_of(g, parent) + 1 >= length_of(g, id) || !load_node(g, parent)) return;
    bool is_same = step_from_here(g, node_at(g, id)->action) == id;
    Node *node = node_at(g, id);
    if (is_same && (g->gauge >= node->gauge || !g->refills))
        node->visit = current_visit(g), node->gauge = g->gauge;
    else
        node->is_pinned = true;
}

// False if the game did not do what it did before, or the budget is spent.
bool graph_reach(Graph *g, NodeId id) {
    if (!g->game.save && walk_over(g, id)) return true;
    if (!g->game.save && (!g->game.rush || id == ROOT)) return replay_to(g, id);
    if (g->visit != node_at(g, id)->visit) {
        int excess = length_of(g, id) - update_depth(g, id);
        if (excess * WORTH_A_REPLAY > length_of(g, id) ||
            (excess > 0 && node_at(g, id)->gauge <= 2 * LOW_GAUGE))
            revisit(g, id);
    }
    return load_node(g, id);
}

void graph_restart(Graph *g) {
    g->game.load(visit_at(g, 0)->snapshot);
    g->at = ROOT, g->visit = 0, g->pending = -1, g->gauge = FULL_GAUGE;
    g->walker->behind.count = 0;
}

// They are made again by replay, as they are needed.
void graph_drop_snapshots(Graph *g) {
    for (Visit *visit = g->visits.items + 1; visit < g->visits.items + g->visits.count; visit++) {
        if (visit->snapshot) g->game.release(visit->snapshot);
        visit->snapshot = NULL;
    }
    g->snapshot_bytes = 0;
    return_freed_memory(); // Or the process would keep pages that the growing tables cannot use.
}
