// Where a cursor or an avatar walks, most moves change only its pose. This finds the *decisions*
// that lie a walk away: the moves that change the board. What each key has done in each pose is
// remembered across boards, so a walk is stepped only as far as it may lead to a decision.
#include "graph.h"

#include <math.h>

enum { LARGEST_FLOOD = 4500, FULL_COUNT = 60000, MOST_LAPS = 4, RARER = 4, STATES_A_POSE = 10 };
static const double LEAST_CHANCE = 0.004, FLOOD_WORK = 0.004;
static const double LONGEST_FLOOD = 5000; // In work. It grows with the graph.
static const double USUAL = 0.05;         // A key that makes a decision this often is always tried.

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
    uint32_t laps; // How often it may come to one pose.
    Stop stops[LARGEST_FLOOD];
} Flood;

uint32_t pose_numbered(Graph *g, uint64_t hash) {
    int32_t *number = index_place(&g->pose_ids, mix(hash, 1));
    g->sightings += !*number && g->poses.count * STATES_A_POSE < g->nodes.count;
    return *number ? *number : (*number = PUSH(g->poses, (Pose){0}));
}

void record_key(Graph *g, NodeId from, int key, NodeId to) {
    Node *before = node_at(g, from), *after = node_at(g, to);
    KeyRecord *record = &g->poses.items[before->pose].keys[key];
    bool is_decision = to == CLEARED || (to >= ROOT && after->board != before->board);
    bool is_walk = to >= ROOT && !is_decision && after->pose != before->pose;
    if (record->leads_to && (to >= ROOT || before->gauge > LOW_GAUGE))
        g->walks++, g->blocked_walks += !is_walk;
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

static bool is_reached(const Flood *flood, uint32_t number) {
    const Pose *pose = &flood->graph->poses.items[number];
    return pose->flood == flood->graph->floods && pose->arrivals >= flood->laps;
}

static void add_stop(Flood *flood, Stop stop) {
    Graph *g = flood->graph;
    Pose *pose = &g->poses.items[stop.pose];
    if (flood->count == LARGEST_FLOOD || is_reached(flood, stop.pose)) return;
    pose->arrivals = pose->flood == g->floods ? pose->arrivals + 1 : 1, pose->flood = g->floods;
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

static bool is_worth_a_step(const Flood *flood, const KeyRecord *record) {
    Graph *g = flood->graph;
    // Whatever is in the way of a walk, such as a box, keeps its pose from being reached at all.
    if (record->leads_to && !is_reached(flood, record->leads_to)) return true;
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
    if (!is_worth_a_step(flood, &record)) return;
    NodeId from = walk_to(flood, stop), to = from < ROOT ? from : take(flood, from, key);
    if (to >= ROOT && to != from) add_stop(flood, (Stop){node_at(g, to)->pose, index, key, to});
}

// 1, or less and less often a higher power of two.
static int some_power(Graph *g) { return 1 << (int)MIN(-log(uniform(&g->seed)) / log(RARER), 4); }

// Lists the states after those decisions as the graph's children, or about the nearest `sample`.
// Clicks are tried where the walk begins. True if another call may find others.
bool find_decisions(Graph *g, NodeId id, int sample) {
    static Flood flood;
    uint32_t available = node_at(g, id)->available;
    bool may_wait = g->has_ambient && !are_walks_free(g); // Something may be in the way for a time.
    flood.graph = g, flood.board = node_at(g, id)->board, flood.count = 0, g->floods++;
    flood.laps = may_wait ? some_power(g) : 1;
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
    int done = 0, enough = sample ? g->children.count + sample * some_power(g) : INT32_MAX;
    double until = g->budget->work + LONGEST_FLOOD + g->nodes.count;
    for (; done < flood.count && g->children.count < enough && g->budget->work < until; done++)
        for (int key = 1; key <= UNDO && !g->has_improved && !is_stopped(g); key++)
            if (is_move(g, available, key)) try_key(&flood, done, key);
    think(g, flood.count * FLOOD_WORK);
    return done < flood.count || (may_wait && flood.laps < MOST_LAPS);
}
