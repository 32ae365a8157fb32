// The host is the CPython that loaded the game. It says what names mean, and computes the pure
// operations on plain data that the runtime has no code for, so their results are exact.
#pragma once

#include "object.h"

// Each callback returns 0 to refuse, with the reason left in the host.
typedef struct {
    // `callee` is a foreign object, or the name of an operation. `raised` is set on an exception.
    Value (*call)(Value callee, int count, const Value *arguments, Value names, bool *raised);
    bool (*describe)(Value owner, Value name, Value after, Lookup *lookup);
} Host;

extern Host host;

Value host_call(Value callee, int count, const Value *arguments, Value names);
Lookup host_describe(Value owner, Value name, Value after);

#define HOST(operation, ...)                                                                       \
    host_call(NAME(operation), sizeof((Value[]){__VA_ARGS__}) / sizeof(Value),                     \
              (Value[]){__VA_ARGS__}, 0)
