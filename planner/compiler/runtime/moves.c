// Every move from one exact state, by the functions of library/proving.py.
#include "runtime.h"

enum { CLICK = 6, ACTIONS = 8, SEEN_SIZE = 2 * FRAME_CELLS };
enum { PLAYED, UNDRAWN, RAISED }; // What `play` gives.

static struct {
    Value game, play, draw, judge, offer;
} proving;

// The changes that the clicks from this state have made so far.
static struct {
    uint32_t round;
    struct Seen {
        Key key;
        uint32_t round;
    } table[SEEN_SIZE];
} seen;

static bool is_new(Key key) {
    for (uint64_t i = key.halves[0];; i++) {
        struct Seen *entry = &seen.table[i % SEEN_SIZE];
        if (entry->round != seen.round) return *entry = (struct Seen){key, seen.round}, true;
        if (!memcmp(&entry->key, &key, sizeof key)) return false;
    }
}

static void count_effort(void) { rules->effort += FUEL - failure.fuel; }

// Each call from the host begins with this, and ends by setting `rules` to NULL.
static void take_up(Rules *given) { rules = given, rules->demanded = rules->due_count = 0; }

static void note_move(int action) {
    if (!coverage.is_due) return;
    rules->due[rules->due_count].action = action;
    rules->due[rules->due_count++].line = coverage.line;
    coverage.is_due = 0;
}

static Value play(int action, Value x, Value y) {
    rules->steps++;
    return CALL(proving.play, proving.game, INT(action & 7), x, y, INT(rules->goal));
}

static Move judge(int action, Value played) {
    if (played == INT(UNDRAWN)) played = CALL(proving.draw, proving.game);
    int end = int_of(CALL(proving.judge, proving.game, INT(rules->goal), INT(rules->floor)));
    if (end != GOES_ON || rules->skips_keys) return watch_changes(), (Move){{{0}}, action, end};
    return (Move){state_key(false), action, played == INT(RAISED) ? GOES_ON_AFTER_RAISING : end};
}

// A negative action is none, and only brings the state under the rules.
static bool step(int action, Move *move) {
    GUARD(handler, note_move(action); return false)
    Value played = action < 0 ? NONE : play(action, INT(action >> 3 & 63), INT(action >> 9));
    *move = judge(action, played);
    note_move(action);
    count_effort();
    leave_handler(&handler);
    return true;
}

// Lists the move unless an earlier click has made the same changes. False after a refusal.
static bool click(int x, int y, bool is_merged, Move **next) {
    Mark start = heap_mark();
    int action = CLICK | x << 3 | y << 9;
    GUARD(handler, note_move(action); heap_rewind(start); return false)
    Value played = is_merged ? play(CLICK, new_coordinate(ALONG_X), new_coordinate(ALONG_Y))
                             : play(CLICK, INT(x), INT(y));
    if (is_merged && played == INT(RAISED)) refuse("an exception among merged clicks");
    Key changes = changes_key(start);
    changes.halves[0] += played;
    if (is_new(changes)) {
        Move move = judge(action, played);
        *(*next)++ = move;
    }
    note_move(action);
    count_effort();
    leave_handler(&handler);
    heap_rewind(start);
    return true;
}

static bool click_one_by_one(const uint64_t *rows, Move **next) {
    seen.round++; // A run that was refused may have left its changes there.
    for (int y = 0; y < FRAME_SIZE; y++)
        FOR_EACH_BIT (x, rows[y]) {
            if (!click(x, y, false, next)) return false;
        }
    return true;
}

// Each run settles the clicks that take the course of the first one that is left.
static bool click_everywhere(Move **next) {
    uint64_t left[FRAME_SIZE], refused[FRAME_SIZE] = {0};
    memset(left, 0xff, sizeof left);
    if (!rules->merges_clicks) return click_one_by_one(left, next);
    seen.round++;
    for (int y = 0; y < FRAME_SIZE; y++)
        while (left[y]) {
            begin_clicks(left);
            bool ran = click(alike.chosen[ALONG_X], y, true, next);
            if (rules->demanded) return false;
            FOR_EACH_BIT (row, alike.along[ALONG_Y])
                left[row] &= ~alike.rows[row], refused[row] |= ran ? 0 : alike.rows[row];
        }
    return click_one_by_one(refused, next);
}

static bool press(int action, Move **next) {
    Mark start = heap_mark();
    bool ran = step(action, (*next)++);
    heap_rewind(start);
    return ran;
}

// A bit for each action that may be taken, or -1 after a refusal.
static int offered(void) {
    Mark start = heap_mark();
    GUARD(handler, heap_rewind(start); return -1)
    int actions = int_of(CALL(proving.offer, proving.game)) & rules->actions;
    if (actions >> CLICK & 1) state_key(true);
    count_effort();
    leave_handler(&handler);
    heap_rewind(start);
    return actions;
}

// The game must stand at a snapshot, and stays there. Gives the count, or -1 after a refusal.
int exact_moves(Rules *given, Move *moves) {
    take_up(given);
    Move *next = moves;
    int actions = offered();
    bool ran = actions >= 0;
    for (int i = 1; i <= ACTIONS && ran; i++) // RESET comes last.
        if (actions >> i % ACTIONS & 1)
            ran = i == CLICK ? click_everywhere(&next) : press(i % ACTIONS, &next);
    rules = NULL;
    return ran ? next - moves : -1;
}

// From where the game stands. False after a refusal.
bool exact_step(Rules *given, int action, Move *move) {
    take_up(given);
    bool ran = step(action, move);
    rules = NULL;
    return ran;
}

// No rules may later leave out a variable that `given` keeps.
void exact_open(Rules *given, Value game, Value functions) {
    const Value *each = items_of(functions);
    proving.game = game, proving.play = each[0], proving.draw = each[1], proving.judge = each[2];
    proving.offer = each[3], ignore_item = each[4];
    take_up(given);
    watch_attributes();
    rules = NULL;
}
