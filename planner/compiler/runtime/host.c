// Calls to the host, which are slow, and so are remembered where nothing about them can change.
#include "runtime.h"

enum { MEMO_SIZE = 1 << 14, MOST_REMEMBERED = 4 };

typedef struct {
    Value callee, names, arguments[MOST_REMEMBERED], result;
} Memo;

Host host;
static Memo memos[MEMO_SIZE];

static bool is_constant(Value v) {
    if (!is_object(v)) return true;
    Kind kind = header_of(v)->kind;
    return kind == KIND_STRING || kind >= KIND_CLASS || has_trait(v, TRAIT_ENUM) ||
           (kind <= KIND_BIG && is_permanent(v));
}

// Fills in `key`, and returns its place in the table. NULL if the call cannot be remembered.
static Memo *memo_for(Memo *key, int count, const Value *arguments) {
    if (count > MOST_REMEMBERED || !is_permanent(key->names)) return NULL;
    uint64_t hash = key->callee;
    for (int i = 0; i < count; i++) {
        if (!is_constant(arguments[i])) return NULL;
        hash = mix(hash, key->arguments[i] = arguments[i]);
    }
    return &memos[hash % MEMO_SIZE];
}

Value host_call(Value callee, int count, const Value *arguments, Value names) {
    note_case(callee);
    Memo key = {.callee = callee, .names = names}, *memo = memo_for(&key, count, arguments);
    if (memo && !memcmp(memo, &key, offsetof(Memo, result))) return memo->result;
    bool raised = false;
    failure.fuel -= 500; // About what the time would have bought.
    key.result = host.call(callee, count, arguments, names, &raised);
    if (!key.result) refuse("");
    if (raised) raise_exception(key.result);
    if (memo && is_constant(key.result)) *memo = key;
    return key.result;
}

Lookup host_describe(Value owner, Value name, Value after) {
    Lookup lookup = {0};
    if (!host.describe(owner, name, after, &lookup)) refuse("");
    return lookup;
}
