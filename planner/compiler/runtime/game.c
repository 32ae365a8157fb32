// Playing one action, by the functions of stepping.py.
#include "runtime.h"

enum { UNDO = 7, MOST_FACTS = 1 << 14, MOST_PASSING = 256, MOST_STRAYS = 32 };

static struct {
    Value game, perform, draw, report, rate, probe, submit;
    bool every_frame;
} playing;

void game_open(Value game, Value perform, Value draw, Value report, bool every_frame) {
    playing.game = game;
    playing.perform = perform;
    playing.draw = draw;
    playing.report = report;
    playing.every_frame = every_frame;
}

bool game_draws_every_frame(void) { return playing.every_frame; }

static const int8_t *frame_cells(Value frame) {
    if (!is_plain_array(frame) || array_shape(frame) != pack_pair(INT(FRAME_SIZE), INT(FRAME_SIZE)))
        refuse("a frame that is not an array of 64 by 64");
    return dense_cells(grid_of(frame), CLASS_INT8);
}

static void read_report(Outcome *outcome) {
    Value *report = items_of(CALL(playing.report, playing.game));
    outcome->status = int_of(report[0]);
    outcome->levels = int_of(index_value(report[1]));
    outcome->available = 0;
    int shift = 0;
    FOR_EACH (action, report[2]) {
        if (!is_int(action) || action < 0 || action > INT(7) || shift == 32)
            refuse("such a list of available actions");
        outcome->available |= (uint32_t)(int_of(action) + 1) << shift;
        shift += 4;
    }
}

// False if drawing changed the game, so that no frame may be skipped from now on.
static bool draw_unseen(Outcome *outcome) {
    Mark before = heap_mark();
    outcome->frame = frame_cells(CALL(playing.draw, playing.game));
    playing.every_frame = heap_changed_since(before);
    heap.young = before.young;
    return !playing.every_frame;
}

// In place of a frame that was drawn with functions left out. The game must not notice.
static const int8_t *draw_again(void) {
    static int8_t cells[FRAME_CELLS];
    Mark before = heap_mark();
    memcpy(cells, frame_cells(CALL(playing.draw, playing.game)), FRAME_CELLS);
    heap_rewind(before);
    return cells;
}

static bool perform(int action, bool draw, Outcome *outcome) {
    if (action == UNDO && is_any_skipped()) raise_error(CLASS_VALUE_ERROR); // It has no history.
    skipping = draw ? ALL_STEPS : UNDRAWN_STEPS;
    Value played = CALL(playing.perform, playing.game, INT(action & 7), INT(action >> 3 & 63),
                        INT(action >> 9), BOOL(playing.every_frame));
    skipping = NO_STEPS;
    Value frame = unpacked_item(played, 2, 0);
    outcome->frames = int_of(unpacked_item(played, 2, 1));
    if (!draw && is_any_skipped()) frame = NONE;
    bool is_marred = is_any_always_skipped();
    outcome->frame = frame == NONE ? NULL : is_marred ? draw_again() : frame_cells(frame);
    if (draw && !outcome->frame && !draw_unseen(outcome)) return false;
    read_report(outcome);
    return true;
}

static int failed_status(void) { return failure.refusal ? STATUS_REFUSED : STATUS_RAISED; }
static Outcome failed_step(void) {
    skipping = NO_STEPS;
    return (Outcome){.status = failed_status(), .effort = FUEL - failure.fuel};
}

void game_step(int action, bool draw, Outcome *outcome) {
    note_step();
    GUARD(handler, *outcome = failed_step(); return)
    Mark start = heap_mark();
    if (!perform(action, draw, outcome)) {
        heap_rewind(start);
        perform(action, draw, outcome);
    }
    heap.young = start.young;
    if (outcome->status == STATUS_PLAYING) notice_writes(start.journal);
    outcome->effort =
        FUEL - failure.fuel + (heap.journal - start.journal) / 4 + (heap.top - start.top) / 64;
    leave_handler(&handler);
}

void game_draw(Outcome *outcome) {
    GUARD(handler, *outcome = failed_step(); return)
    draw_unseen(outcome);
    leave_handler(&handler);
}

static void read_strays(Value listed, Rating *rating) {
    static Stray strays[MOST_STRAYS];
    rating->strays = strays, rating->stray_count = MIN(list_length(listed) / 3, MOST_STRAYS);
    for (int i = 0; i < rating->stray_count; i++) {
        const Value *numbers = list_items(listed) + 3 * i;
        strays[i] = (Stray){int_of(numbers[0]), int_of(numbers[1]), int_of(numbers[2])};
    }
}

static void read_rating(Value fields, Rating *rating) {
    static int64_t facts[MOST_FACTS + MOST_PASSING];
    Value *items = items_of(fields), listed = items[3];
    int count = MIN(list_length(listed), MOST_FACTS);
    for (int i = 0; i < count; i++) facts[i] = int_of(list_items(listed)[i]);
    if (playing.submit != NONE) count += list_passing(facts + count, MOST_PASSING);
    int64_t cost = is_int(items[0]) ? int_of(items[0]) : INT64_MAX;
    *rating = (Rating){cost,  int_of(items[1]), items[2] == TRUE,    STATUS_PLAYING, count,
                       facts, int_of(items[4]), FUEL - failure.fuel, NULL,           0};
    read_strays(items[5], rating);
}

static void rate(Rating *rating) {
    Mark start = heap_mark();
    GUARD(handler, heap_rewind(start); *rating = (Rating){.status = failed_status()}; return)
    read_rating(CALL(playing.rate, playing.probe, playing.submit), rating);
    heap_rewind(start);
    leave_handler(&handler);
}

void game_watch(Value function, Value probe, Value submit) {
    playing.rate = function;
    playing.probe = probe;
    playing.submit = submit;
    compiled_game.rate = rate;
}

static void step(int action, bool draw, Outcome *outcome) {
    snapshot_if_littered();
    game_step(action, draw, outcome);
}

static void *save(void) { return snapshot_save(); }
static void load(void *snapshot) { snapshot_load(snapshot); }
static void release(void *snapshot) { snapshot_release(snapshot); }
static int64_t size(const void *snapshot) { return snapshot_size(snapshot); }

Game compiled_game = {step, NULL, save, load, release, size, NULL};
