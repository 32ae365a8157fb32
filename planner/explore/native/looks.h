// What makes two frames one state. The search, `play` and `Simulator` all go by these.
#pragma once

#include "game.h"
#include "tables.h"

EXPORT uint64_t look_through(const int8_t *frame, const int8_t *shown);
EXPORT uint64_t memory_after(uint64_t memory, uint64_t before, uint64_t after, uint64_t start);
