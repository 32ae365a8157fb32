// All of the runtime, for its own files and for translated Python.
#pragma once

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

// Each game links a copy of its own, so nothing need be reached through a table of symbols.
#pragma GCC visibility push(hidden)

#include "coverage.h"
#include "exact.h"
#include "hash.h"
#include "lanes.h"
#include "machine.h"
#include "sensor.h"
#include "skipping.h"
#include "sprite.h"

void twister_seed(Value state, Value key);
Value twister_next(Value state);
Value array_hash(Value v);
Value sprite_facts(Value sprites, Value variables);

#pragma GCC visibility pop
