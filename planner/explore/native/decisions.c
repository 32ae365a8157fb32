// Where a cursor or an avatar walks, most moves change only its pose. This finds the *decisions*
// that lie a walk away: the moves that change the board. What each key has done in each pose is
// remembered across boards, so a walk is stepped only as far as it may lead to a decision.
#include "graph.h"

enum { LARGEST_FLOOD = 1200, FULL_COUNT = 60000 };
static const double LEAST_CHANCE = 0.004, FLOOD_WORK = 0.004;
static const double USUAL = 0.05; // A key that makes a decision this often is always tried.

// A pose that a walk should reach. Its node is 0 until the walk has been stepped.
typedef struct {
    uint32_t pose;
    int32_t before, key;
    NodeId node;
} Stop;

typedef struct {
    Graph *graph;
    uint32_t board;
    int count;
    Stop stops[LARGEST_FLOOD];
} Flood;

uint32_t pose_numbered(Graph *g, uint64_t hash) {
    int32_t *number = index_place(&g->pose_ids, mix(hash, 1));
    return *number ? *number : (*number = PUSH(g->poses, (Pose){0}));
}

void record_key(Graph *g, NodeId from, int key, NodeId to) {
    Node *before = node_at(g, from), *after = node_at(g, to);
    KeyRecord *record = &g->poses.items[before->pose].keys[key];
    bool is_decision = to == CLEARED || (to >= ROOT && after->board != before->board);
    bool is_walk = to >= ROOT && !is_decision && after->pose != before->pose;
    if (record->leads_to && to >= ROOT) g->walks++, g->blocked_walks += !is_walk;
    if (record->walks + record->stays + record->decisions + record->others == FULL_COUNT) return;
    if (is_decision)
        record->decisions++;
    else if (to < ROOT)
        record->others += before->gauge > LOW_GAUGE;
    else if (!is_walk)
        record->stays++;
    else if (record->leads_to && record->leads_to != after->pose)
        record->others++;
    else
        record->walks++;
    if (is_walk) record->leads_to = after->pose;
}

// Whether the board makes no difference to where a walk can go, as with a cursor.
bool are_walks_free(const Graph *g) { return g->blocked_walks * 200 <= g->walks; }

static bool is_reached(Graph *g, uint32_t pose) { return g->poses.items[pose].flood == g->floods; }

static void add_stop(Flood *flood, Stop stop) {
    Graph *g = flood->graph;
    if (flood->count == LARGEST_FLOOD || is_reached(g, stop.pose)) return;
    g->poses.items[stop.pose].flood = g->floods;
    flood->stops[flood->count++] = stop;
}

// The state that a move leads to, if that has the same board. Otherwise it is listed.
static NodeId take(Flood *flood, NodeId from, int action) {
    Graph *g = flood->graph;
    NodeId to = graph_follow(g, from, action);
    if (to < ROOT) return DEAD;
    if (!g->refills) relax(g, from, action, to);
    if (node_at(g, to)->board == flood->board) return to;
    return PUSH(g->children, to), DEAD;
}

static NodeId walk_to(Flood *flood, Stop *stop) {
    if (stop->node) return stop->node;
    NodeId from = walk_to(flood, &flood->stops[stop->before]);
    return stop->node = from < ROOT ? from : take(flood, from, stop->key);
}

static bool is_worth_a_step(Graph *g, const KeyRecord *record) {
    // Whatever is in the way of a walk, such as a box, keeps its pose from being reached at all.
    if (record->leads_to && !is_reached(g, record->leads_to)) return true;
    double tries = record->walks + record->stays + record->decisions + record->others;
    double share = record->leads_to ? 0 : record->decisions / (tries + 1) / USUAL;
    return uniform(&g->seed) < share + 1 / (1 + tries * tries) + LEAST_CHANCE;
}

static void try_key(Flood *flood, int index, int key) {
    Graph *g = flood->graph;
    Stop *stop = &flood->stops[index];
    KeyRecord record = g->poses.items[stop->pose].keys[key];
    if (record.walks && !(record.stays | record.decisions | record.others) && are_walks_free(g))
        return add_stop(flood, (Stop){record.leads_to, index, key, NO_NODE});
    if (!is_worth_a_step(g, &record)) return;
    NodeId from = walk_to(flood, stop), to = from < ROOT ? from : take(flood, from, key);
    if (to >= ROOT) add_stop(flood, (Stop){node_at(g, to)->pose, index, key, to});
}

// The states after those decisions. Clicks are tried where the walk begins. Valid until the next
// call.
const Ints *decisions_from(Graph *g, NodeId id) {
    static Flood flood;
    uint32_t available = node_at(g, id)->available;
    flood.graph = g, flood.board = node_at(g, id)->board, flood.count = 0, g->floods++;
    g->children.count = 0;
    add_stop(&flood, (Stop){.pose = node_at(g, id)->pose, .node = id});
    if (offers(available, CLICK)) {
        graph_expand(g, id);
        FOR_EACH_EDGE (edge, g, id) {
            Node *child = node_at(g, edge->target);
            if (edge->target < ROOT || (edge->action & 7) != CLICK) continue;
            if (child->board != flood.board)
                PUSH(g->children, edge->target);
            else
                add_stop(&flood, (Stop){.pose = child->pose, .node = edge->target});
        }
    }
    for (int i = 0; i < flood.count && !g->has_improved && !is_stopped(g); i++)
        for (int key = 1; key <= UNDO; key++)
            if (is_move(g, available, key)) try_key(&flood, i, key);
    think(g, flood.count * FLOOD_WORK);
    return &g->children;
}
