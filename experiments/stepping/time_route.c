// Calls a compiled game as the search does, so that no Python is on the clock.
#include "game.h"

#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

// The seconds that it takes to play each action, draw its frame, and take it back.
__attribute__((visibility("default"))) double time_route(Game *game, int *actions, int count) {
    Outcome outcome;
    double seconds = 0;
    for (int i = 0; i < count; i++) {
        void *here = game->save();
        double began = now();
        game->step(actions[i], true, &outcome);
        game->load(here);
        seconds += now() - began;
        game->step(actions[i], false, &outcome);
        game->release(here);
    }
    return seconds;
}
