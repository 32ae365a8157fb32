// Grows the graph on demand. Queues ask for a state's children, and this finds them.
#include "backtracking.h"
#include "clicks.h"

#include <math.h>

static const double LOOKUP_WORK = 0.01;
// By breadth, the spacing of the clicks that are tried whatever they did before.
static const int LATTICES[WIDEST + 1] = {0, 0, 0, 8, 4, 2, 1};
enum { MOST_VAIN_LISTINGS = 400, SELDOM = 32 };
enum { VERDICT_FRAMES = 6, MOST_JUDGES = 10, PRUNED_A_TURN = 5, PROVEN_A_TURN = 60 };

// NO_NODE if the game could not be brought there.
static NodeId step_from(Graph *g, NodeId id, int action) {
    if (!graph_reach(g, id)) return NO_NODE;
    NodeId target = step_from_here(g, action);
    return is_stopped(g) ? NO_NODE : target;
}

// The state that one action leads to, tried now if it is not known.
NodeId graph_follow(Graph *g, NodeId id, int action) {
    Edge *known = find_edge(g, id, action);
    if (known) return known->target;
    NodeId target = step_from(g, id, action);
    if (target) set_edge(g, id, action, target);
    return target ? target : RAISED;
}

static void mark_children(Graph *g, NodeId id) {
    FOR_EACH_EDGE (edge, g, id) node_at(g, edge->target)->sibling_of = id;
    node_at(g, id)->sibling_of = id;
}

// Without snapshots, trying the keys would cost too much to be worth knowing.
static bool is_led_to_by_a_key(Graph *g, NodeId id, NodeId target) {
    for (int key = 1; key < CLICK && g->game.save; key++)
        if (offers(node_at(g, id)->available, key) && graph_follow(g, id, key) == target)
            return true;
    return false;
}

// A click is useful if it leads where no other move from that state leads, or if it is one of a
// few that play a long animation, as a submit button does. Only useful ones become edges.
static bool try_click(Graph *g, NodeId id, int cell) {
    NodeId target = step_from(g, id, click_at(cell));
    if (!target) return false;
    bool is_new = node_at(g, target)->sibling_of != id;
    node_at(g, target)->sibling_of = id;
    if (is_new || !g->game.save) set_edge(g, id, click_at(cell), target);
    if (is_new && g->vain_listings >= 0 && !is_led_to_by_a_key(g, id, target))
        g->vain_listings = -1;
    if (target == id) return g->frames >= VERDICT_FRAMES && g->verdicts.count <= MOST_JUDGES;
    return is_new && (target != node_at(g, id)->parent || node_at(g, id)->action >> 3 != cell);
}

static void try_spot(Graph *g, NodeId id, const Spot *spot) {
    if (!find_edge(g, id, click_at(spot->cell)))
        learn(g->ranker, spot, try_click(g, id, spot->cell));
}

// Finding clicks takes a frame and its objects. Where the keys do all that they do, it is seldom.
static int list_clicks(Graph *g, NodeId id, Spot *spots) {
    if (!offers(node_at(g, id)->available, CLICK)) return 0;
    if (g->vain_listings >= 0 && g->vain_listings < MOST_VAIN_LISTINGS) g->vain_listings++;
    bool seems_vain = g->vain_listings == MOST_VAIN_LISTINGS && g->breadth == 1;
    return seems_vain && below(&g->seed, SELDOM) ? 0 : draw_spots(g, id, spots);
}

static int list_keys(Graph *g, NodeId id, int *keys) {
    int count = 0;
    for (int key = 1; key <= UNDO; key++)
        if (is_move(g, node_at(g, id)->available, key)) keys[count++] = key;
    return count;
}

static void try_lattice(Graph *g, NodeId id, int stride) {
    for (int y = stride / 2; y < FRAME_SIZE; y += stride)
        for (int x = stride / 2; x < FRAME_SIZE && !g->has_improved; x += stride)
            if (!find_edge(g, id, click_at(y * FRAME_SIZE + x)))
                try_click(g, id, y * FRAME_SIZE + x);
}

void graph_expand(Graph *g, NodeId id) {
    Spot spots[MOST_SPOTS];
    int keys[UNDO];
    if (node_at(g, id)->breadth >= g->breadth) return;
    for (int i = 0, count = list_keys(g, id, keys); i < count; i++) graph_follow(g, id, keys[i]);
    mark_children(g, id);
    // Each is judged again in its turn, by what those before it have shown.
    for (int i = 0, count = list_clicks(g, id, spots); i < count && !is_stopped(g); i++)
        if (chance_of(g->ranker, &spots[i]) > spots[i].bar) try_spot(g, id, &spots[i]);
    if (LATTICES[g->breadth] && offers(node_at(g, id)->available, CLICK))
        try_lattice(g, id, LATTICES[g->breadth]);
    if (!is_stopped(g)) node_at(g, id)->breadth = g->breadth;
}

// The other live states that any move leads to, or one of `only`. Valid until the next call.
const Ints *children_of(Graph *g, NodeId id, const Ints *only) {
    for (int i = 0; i < only->count; i++) graph_follow(g, id, only->items[i]);
    if (!only->count) graph_expand(g, id);
    return known_children(g, id);
}

const Ints *known_children(Graph *g, NodeId id) {
    g->children.count = 0;
    FOR_EACH_EDGE (edge, g, id) {
        if (edge->target < ROOT || edge->target == id) continue;
        PUSH(g->children, edge->target);
        if (!g->refills) relax(g, id, edge->action, edge->target);
    }
    think(g, LOOKUP_WORK * (1 + g->children.count));
    return &g->children;
}

// Leaves only the children that a click leads to.
void drop_keys(Graph *g, NodeId id) {
    g->children.count = 0;
    FOR_EACH_EDGE (edge, g, id) {
        if (edge->target >= ROOT && (edge->action & 7) == CLICK) PUSH(g->children, edge->target);
    }
}

// The moves that an expansion would try.
typedef struct {
    int keys[UNDO], key_count;
    Spot spots[MOST_SPOTS];
    int untried[UNDO + MOST_SPOTS], untried_count; // Counted through the keys and then the spots.
} Moves;

// Returns how many there are, tried or not.
static int list_moves(Graph *g, NodeId id, Moves *m) {
    m->key_count = list_keys(g, id, m->keys), m->untried_count = 0;
    int count = m->key_count + list_clicks(g, id, m->spots);
    for (int i = 0; i < count; i++) {
        int action = i < m->key_count ? m->keys[i] : click_at(m->spots[i - m->key_count].cell);
        if (!find_edge(g, id, action)) m->untried[m->untried_count++] = i;
    }
    return count;
}

static void try_move(Graph *g, NodeId id, const Moves *m, int i) {
    if (i >= m->key_count) return try_spot(g, id, &m->spots[i - m->key_count]);
    NodeId target = graph_follow(g, id, m->keys[i]);
    node_at(g, target)->sibling_of = id;
}

// It spares the listing of clicks, which takes as long as some steps. False if there is none.
static bool try_new_key(Graph *g, NodeId id) {
    int keys[UNDO], count = list_keys(g, id, keys), first = count ? below(&g->seed, count) : 0;
    for (int i = 0; i < count; i++) {
        int key = keys[(first + i) % count];
        if (!find_edge(g, id, key)) return graph_follow(g, id, key);
    }
    return false;
}

// Tries one move that is new here, if there is one.
void try_untried(Graph *g, NodeId id) {
    Moves m;
    if (below(&g->seed, 2) && try_new_key(g, id)) return;
    list_moves(g, id, &m);
    if (!m.untried_count) return;
    mark_children(g, id);
    try_move(g, id, &m, m.untried[(int)(m.untried_count * pow(uniform(&g->seed), 2))]);
}

// Tries `size` of the new moves, or all if that is 0. True if more are left.
bool try_sample(Graph *g, NodeId id, int size) {
    Moves m;
    if (!size || node_at(g, id)->breadth || g->breadth > 1) return graph_expand(g, id), false;
    bool is_all = list_moves(g, id, &m) <= size;
    mark_children(g, id);
    for (int i = 0; i < m.untried_count && size && !is_stopped(g); i++) {
        int wanted = is_all ? m.untried_count : size;
        if (below(&g->seed, m.untried_count - i) < wanted)
            try_move(g, id, &m, m.untried[i]), size--;
    }
    if (is_all && !is_stopped(g)) node_at(g, id)->breadth = 1;
    return !size && !is_all;
}

// Tries a few of the moves that an expansion leaves out, and tells the queues what they find.
void try_pruned(Graph *g, NodeId id) {
    Spot spots[MOST_SPOTS];
    NodeId first_new = g->nodes.count;
    mark_children(g, id);
    if (offers(node_at(g, id)->available, UNDO)) graph_follow(g, id, UNDO);
    if (offers(node_at(g, id)->available, CLICK)) {
        for (int i = 0, count = find_spots(g, id, spots); i < count; i++) {
            int tries = spots[i].context ? PROVEN_A_TURN : PRUNED_A_TURN;
            if (below(&g->seed, count) < tries) try_spot(g, id, &spots[i]);
        }
        try_click(g, id, below(&g->seed, FRAME_CELLS));
    }
    while (first_new < g->nodes.count) graph_share(g, first_new++);
}

// A key or a likely click, or RESET if there is none.
int random_move(Graph *g, NodeId id) {
    Spot spots[MOST_SPOTS];
    int keys[UNDO], key_count = list_keys(g, id, keys),
                    count = key_count + list_clicks(g, id, spots);
    int chosen = count ? below(&g->seed, count) : -1;
    return chosen < 0           ? RESET
           : chosen < key_count ? keys[chosen]
                                : click_at(spots[chosen - key_count].cell);
}
