// The states of one level, each stored once under the hash of its masked frame.
//
// A *node* is all the states of the game that look alike. A *visit* is one real sequence of
// actions from the level's start. Each node has a visit that reached it, and a parent on the
// shortest way that the edges suggest. Routes are read from visits, so they always replay.
// structures.py mirrors the structures that Python reads.
#pragma once

#include "game.h"
#include "tables.h"

typedef int32_t NodeId;
enum { NO_NODE, DEAD, RAISED, CLEARED, ROOT };
enum { RESET, CLICK = 6, UNDO };
enum { BY_SNAPSHOT, BY_WALK, BY_UNDO, BY_RESET, WAYS_BACK };
enum { FULL_GAUGE = 255, LOW_GAUGE = 32, LONGEST_ROUTE = 4000 };

// All graphs of a game share one. *Work* stands in for time, so that runs repeat. Its unit is
// about ten microseconds.
typedef struct {
    int64_t steps, states, deaths, backtracks[WAYS_BACK], most_steps;
    double work, deadline;
    double step_price; // What each step costs beyond its time.
    int32_t stopped;   // Once it is set, nothing is stepped.
} Budget;

enum { WON_WITHOUT_A_CLEAR = 2 }; // `is_won` if the game called win() and counted no level.
enum { GOING, OUT_OF_STEPS, OUT_OF_TIME, FAILED };

enum { BY_FRAME = 1, BY_MEMORY = 2, BY_HIDDEN = 4, BY_SPRITES = 8, BY_UNSEEN = 16 };

// What is taken out of a frame, and added to it, to make a state.
typedef struct {
    uint8_t mask[FRAME_CELLS];
    uint32_t remembered; // A bit for each action whose hidden effect depends on its place.
    int32_t most_idling; // So many actions in a row that show nothing still make new states.
    int32_t is_timed;    // Whether the time since a remembered action counts too.
    int32_t undo_is_a_move;
    int32_t has_board;    // Whether the sensor reads more than the pose and what is hidden.
    int32_t keyed_by;     // If it is the memory alone, frames can wait until they are needed.
    const Sensor *sensor; // Or NULL.
} Lens;

// What the graph asks of Python.
typedef struct {
    bool (*is_dead_end)(void); // About a step that was refused. If not, the search stops.
    double (*measure)(int signal, const int8_t *frame);
} Hooks;

typedef struct {
    uint64_t look, memory; // The hashes of the masked frame, and of the events that it hides.
    int64_t cost;          // Of the win check.
    NodeId parent, sibling_of;
    int32_t visit, first_edge;
    uint32_t pose, board; // A number in `poses`, which is 0 without a sensor, and a hash.
    uint32_t atoms;       // A hash of the parts of the win check that do not hold.
    uint32_t first_fact, first_stray, available;
    uint16_t fact_count, action, depth, since, trial_frames, disorder;
    int16_t x, y; // Of what the arrow keys steer.
    uint8_t gauge, idled, stray_count;
    uint8_t breadth; // 0 until it is expanded.
    bool is_pinned;  // The way by its parent has led elsewhere, so only its visit counts.
    bool is_drawn;   // Whether it has its frame's facts.
} Node;

typedef struct {
    NodeId target;
    int32_t next;
    uint16_t action, frames;
} Edge;

typedef struct {
    int32_t before;
    uint16_t action, length;
    void *snapshot;
} Visit;

// The families of facts. Each queue judges novelty by some of them.
enum {
    OWN_FACTS = 1,
    PLACE_FACTS = 2,
    AMOUNT_FACTS = 4,
    TILE_FACTS = 8,
    POSE_FACTS = 16,
    PASSING_FACTS = 32,
    BOARD_FACTS = 64,
    AMBIENT_FACTS = 128
};
enum { FRAME_FACTS = PLACE_FACTS | AMOUNT_FACTS | TILE_FACTS };

// One value of one variable. Those that hold at the level's start are not listed in any node.
typedef struct {
    int32_t variable, tile;
    NodeId finder; // The first state to have it.
    uint8_t family;
    bool is_left_out;
} Fact;

typedef struct {
    int64_t name; // As in variables.py, or the family and a number for those of the frame.
    int32_t values;
    NodeId finder; // The first state to have it.
    bool is_ignored;
} Variable;

enum { TILE_SIZE = 8, TILES = 64, COLOURS = 16 };

// A part of a frame that differs from the start, and what it adds to each colour's facts.
typedef struct {
    uint64_t rows[TILE_SIZE];
    uint32_t places[COLOURS];
    int8_t amounts[COLOURS];
    int32_t position;
} Tile;

typedef enum {
    FLAT,
    WIN_GAP,
    PICTURE,
    ANIMATION,
    CHANGES,
    ORDER,
    DISPLACEMENT,
    ERRANDS,
    LATENESS
} SignalKind;

// A distance to search by. Each node is measured once.
typedef struct {
    SignalKind kind;
    int32_t about;       // ANIMATION's action, DISPLACEMENT's target, or the families of LATENESS.
    VECTOR(float) known; // By node, and 0 until it is measured. A true 0 is stored as a speck.
    VECTOR(float) weights; // For LATENESS: by fact, and 0 for those that are not on the route.
    VECTOR(float) starts;  // The same for each variable's value at the start.
    float off_route;
    NodeId nearest;
    double least;
} Signal;

// An action that has played for long and changed nothing.
typedef struct {
    int32_t action, fewest_frames, most_frames;
} Verdict;

// What one key has done in one pose. A *decision* is a move that changes the board.
typedef struct {
    uint32_t leads_to; // The pose after its last walk that went anywhere, or 0.
    uint16_t walks, stays, decisions, others;
} KeyRecord;

typedef struct {
    KeyRecord keys[UNDO + 1];
    uint32_t flood, arrivals; // The last that reached it, and how often.
} Pose;

typedef struct Ranker Ranker;
typedef struct Walker Walker;

typedef struct {
    VECTOR(Node) nodes;
    VECTOR(Edge) edges;
    VECTOR(uint16_t) route; // The shortest that has been seen to clear the level.
    VECTOR(Verdict) verdicts;
    VECTOR(Variable) variables;
    uint64_t seed;
    int64_t snapshot_bytes;
    NodeId origin, at;
    int32_t gauge;
    int32_t breadth; // How many moves an expansion tries, from 1.
    int32_t submit, may_undo;
    int32_t grain;         // Clicks in one square of this side seem to be the same.
    int32_t spares_frames; // Whether steps go undrawn, if the lens allows it.
    int32_t vain_listings; // Of clicks, while none has led where no key does. From then on, -1.
    int32_t is_won;
    int32_t records;   // How often a state has been nearer by some signal than any before.
    int32_t sightings; // How often a pose has been new, once most states had an old one.
    int32_t has_parts; // Whether splicing has found several that each change what the goal asks.
    int32_t drawn,
        looks; // The states that have a frame, and how many differ in it or in what it hides.
    int8_t finished[FRAME_CELLS]; // The frame of the last clear.

    Game game;
    Hooks hooks;
    Lens lens;
    Budget *budget;
    Ranker *ranker;
    Walker *walker;
    VECTOR(Fact) facts;
    Ints fact_lists;
    VECTOR(Stray) strays;
    Ints news; // States that the queues would not find by themselves.
    VECTOR(Visit) visits;
    VECTOR(Tile) tiles;
    VECTOR(Signal) signals;
    VECTOR(Pose) poses;
    Index by_key, by_look, pose_ids, fact_ids, variable_ids;
    Ints bar, children;
    int8_t start[FRAME_CELLS], shown[FRAME_CELLS]; // `shown` is all ones where the mask is not.
    int32_t levels;
    int32_t visit, pending; // The game stands one action past this visit, unless that is -1.
    int32_t frames;         // Of the last step.
    uint32_t floods;
    int32_t most_passed;          // The places that a sprite has had in one frame of the verdict.
    int64_t walks, blocked_walks; // Of moves that have been walks before.
    int32_t
        ratings_alike; // Walks in a row that left the win check as it was, or -1 if one did not.
    bool refills, has_gauge, has_improved, has_ambient;
    bool rates_all; // Whether a state that looks known is rated, to see if it is nearer.
} Graph;

INLINE int64_t gap_of(int64_t cost) { return cost & ((1 << 24) - 1); } // As in branch_distance.py.
INLINE Node *node_at(Graph *g, NodeId id) { return &g->nodes.items[id]; }
INLINE Visit *visit_at(Graph *g, int32_t id) { return &g->visits.items[id]; }
INLINE bool is_stopped(const Graph *g) { return g->budget->stopped; }
INLINE void think(Graph *g, double work) { g->budget->work += work; }
INLINE void charge(Graph *g, int64_t effort) { think(g, 0.2 + effort / 700.0); }
INLINE int click_at(int cell) { return CLICK | cell << 3; }

INLINE bool offers(uint32_t available, int action) {
    for (; available; available >>= 4)
        if ((int)(available & 15) == (action & 7) + 1) return true;
    return false;
}

// Whether an expansion tries the key. Undo leads nowhere new, unless the game has another use for
// it.
INLINE bool is_move(const Graph *g, uint32_t available, int key) {
    return key != CLICK && (key != UNDO || g->breadth > 1 || g->lens.undo_is_a_move) &&
           offers(available, key);
}

// The body must not add edges.
#define FOR_EACH_EDGE(edge, g, id)                                                                 \
    for (Edge *edge = (g)->edges.items + node_at(g, id)->first_edge; edge != (g)->edges.items;     \
         edge = (g)->edges.items + edge->next)

#define FOR_EACH_FACT(fact, g, id, families)                                                       \
    for (int32_t *next_ = (g)->fact_lists.items + node_at(g, id)->first_fact,                      \
                 *end_ = next_ + node_at(g, id)->fact_count, fact;                                 \
         next_ < end_ && (fact = *next_, true); next_++)                                           \
        if ((g)->facts.items[fact].family & (families))

INLINE int values_like(Graph *g, int32_t fact) {
    return g->variables.items[g->facts.items[fact].variable].values;
}

// graph.c
EXPORT Graph *graph_open(const Game *game, const Hooks *hooks, const Lens *lens, Budget *budget,
                         Ranker *ranker);
EXPORT void graph_begin(Graph *g, const Outcome *start);
EXPORT void graph_close(Graph *g);
EXPORT int64_t graph_bytes(const Graph *g);
EXPORT void graph_share(Graph *g, NodeId id);
Edge *find_edge(Graph *g, NodeId from, int action);
void set_edge(Graph *g, NodeId from, int action, NodeId target);
void relax(Graph *g, NodeId from, int action, NodeId target);

// states.c
bool spend_step(Graph *g);
int32_t current_visit(Graph *g);
void add_root(Graph *g, const Outcome *start);
EXPORT NodeId graph_step(Graph *g, int action);
void draw_late(Graph *g, NodeId id);

// facts.c
uint64_t look_of(const Graph *g, const int8_t *frame);
void store_facts(Graph *g, NodeId id, const int8_t *frame, const Rating *rating);
uint64_t sum_sprites(Graph *g, const Rating *rating);
void store_frame(Graph *g, NodeId id, const int8_t *frame);
EXPORT void graph_ignore(Graph *g, int64_t variable);
EXPORT void graph_frame(Graph *g, NodeId id, int8_t *frame);

// expansion.c
enum { WIDEST = 6 };
EXPORT NodeId graph_follow(Graph *g, NodeId id, int action);
EXPORT void graph_expand(Graph *g, NodeId id);
const Ints *children_of(Graph *g, NodeId id, const Ints *only);
const Ints *known_children(Graph *g, NodeId id);
void drop_keys(Graph *g, NodeId id);
bool try_sample(Graph *g, NodeId id, int size);
void try_untried(Graph *g, NodeId id);
void try_pruned(Graph *g, NodeId id);
int random_move(Graph *g, NodeId id);

// decisions.c
uint32_t pose_numbered(Graph *g, uint64_t hash);
void record_key(Graph *g, NodeId from, int action, NodeId to);
EXPORT bool are_walks_free(const Graph *g);
bool find_decisions(Graph *g, NodeId id, int sample);

// signals.c
EXPORT int graph_add_signal(Graph *g, int kind, int about);
EXPORT int graph_add_lateness(Graph *g, const NodeId *route, int count);
EXPORT int graph_displacement(Graph *g, NodeId one, NodeId other);
EXPORT double graph_measure(Graph *g, NodeId id, int signal);
EXPORT bool graph_has_errands(Graph *g);
EXPORT NodeId graph_nearest(Graph *g, int signal);

// paths.c
int read_visit(Graph *g, int32_t visit, uint16_t *actions);
EXPORT int graph_route_to(Graph *g, NodeId id, uint16_t *actions);
EXPORT int graph_shortest(Graph *g, int longest, uint16_t *actions);
EXPORT int graph_walk(Graph *g, NodeId id, const uint16_t *actions, int count, NodeId *reached);
EXPORT NodeId graph_play(Graph *g, const uint16_t *actions, int count);
