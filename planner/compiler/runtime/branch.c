// Several plays can share one machine, and so one copy of its code in the processor's caches.
// Each is a *branch* of the present snapshot. Its objects stay in a part of the history region
// that is its own, so going from one to another only rewrites the shared words that they changed.
#include "runtime.h"

enum { GARBAGE_ALLOWED = 2048 }; // In words, beyond as much as is alive.

// Its objects lie from `start` to `top`, followed by its changes. The next full collection moves
// them to `spare`. compiler/branch.py mirrors this.
typedef struct {
    Value *start, *top, *spare;
    int64_t room, alive, change_count;
} Branch;

static Value *shared_top;

// The branch gets part `index` of `count`.
EXPORT void branch_open(Branch *branch, int index, int count) {
    int64_t room = (heap.nursery - heap.history_top) / count / 2;
    Value *start = heap.history_top + 2 * index * room;
    *branch = (Branch){start, start, start + room, room, 0, 0};
}

// Its changes go through the journal, which then lists all that sets it apart from the snapshot.
EXPORT void branch_enter(const Branch *branch) {
    const Change *changes = (Change *)branch->top;
    for (int64_t i = 0; i < branch->change_count; i++) {
        Value *place = heap.base + changes[i].offset;
        *heap.journal++ = (Write){(Value)place, *place};
        *place ^= changes[i].flipped;
    }
    shared_top = heap.history_top;
}

// Leaves it as it was when it was entered.
EXPORT void branch_abandon(void) {
    rewind_all();
    heap.history_top = shared_top;
}

static bool collect(Branch *branch) {
    Value *start = branch->start;
    bool is_full = branch->top - start > 2 * branch->alive + GARBAGE_ALLOWED;
    condemn(start, is_full ? branch->top : start);
    if (is_full) branch->start = branch->top = branch->spare, branch->spare = start;
    Value *limit = branch->start + branch->room - 2 * most_changes();
    heap.history_top = branch->top;
    if (limit < branch->top || !move_survivors(limit)) return false;
    branch->top = heap.history_top;
    if (is_full) branch->alive = branch->top - branch->start;
    return true;
}

// False if it has outgrown its part. Then it is lost, and must be opened again.
EXPORT bool branch_leave(Branch *branch) {
    if (!collect(branch)) return branch_abandon(), false;
    Change *changes = (Change *)branch->top, *shared = changes;
    for (Change *each = changes, *end = each + list_changes(changes); each < end; each++)
        if (heap.base + each->offset < shared_top) *shared++ = *each;
    flip_words(changes, branch->change_count = shared - changes);
    heap.history_top = shared_top;
    return true;
}

// Copies any frame to `cells`. False if the step was refused, or the branch lost.
EXPORT bool branch_step(Branch *branch, int action, int8_t *cells, Outcome *outcome) {
    branch_enter(branch);
    game_step(action, true, outcome);
    if (outcome->status == STATUS_REFUSED) return branch_abandon(), false;
    if (outcome->status != STATUS_RAISED) memmove(cells, outcome->frame, FRAME_CELLS);
    return branch_leave(branch);
}

// Of the branch that has been entered. False if it was lost, and then it begins again.
EXPORT bool branch_tidy(Branch *branch) {
    if (!is_littered(branch->change_count)) return true;
    bool is_kept = branch_leave(branch);
    if (!is_kept) branch->top = branch->start, branch->alive = branch->change_count = 0;
    return branch_enter(branch), is_kept;
}

// Takes actions until the attempt ends or `levels` are no longer cleared, and draws only the last.
// Gives how many it took, or 0 if the branch was lost.
EXPORT int branch_rush(Branch *branch, const uint16_t *actions, int count, int levels,
                       Outcome *outcome) {
    for (int64_t taken = 1, effort = 0; branch_tidy(branch); taken++) {
        game_step(actions[taken - 1], taken == count, outcome);
        outcome->effort = effort += outcome->effort;
        if (taken == count || outcome->status || outcome->levels != levels) return taken;
    }
    return 0;
}
