// The host's ways to build objects and to call functions.
#include "runtime.h"

#define GUARDED(expression)                                                                        \
    GUARD(handler, return 0)                                                                       \
    Value result = (expression);                                                                   \
    leave_handler(&handler);                                                                       \
    return result

Value *machine_open(Host callbacks) {
    host = callbacks;
    return heap_open() ? heap.base : NULL;
}

size_t machine_size(void) { return heap_size(); }

void machine_close(void) {
    snapshots_close();
    lookups_close(), skipping_close(), changes_close();
    strings_close();
    heap_close();
}

Value machine_allocate(int kind, int class_id, int64_t words, bool permanent) {
    GUARDED(permanent ? allocate_permanent(kind, class_id, words)
                      : allocate_zeroed(kind, class_id, words));
}

Value machine_string(const char *text, int64_t size) { GUARDED(new_string(text, size)); }

// The host may be about to write to these.
Value machine_touch(Value bytes) { GUARDED((open_bytes(bytes), bytes)); }

void machine_define(int class_id, Value cls, int traits) {
    classes[class_id] = cls;
    class_traits[class_id] = traits;
}

int64_t machine_index_size(int64_t capacity) { return dict_index_size(capacity); }
void machine_index(Value dict) { dict_fill_index(dict); }
Value machine_call(Value callee, int count, Value *arguments) {
    GUARDED(call(callee, count, arguments));
}
Value machine_drain(Value iterable) { GUARDED(list_from(iterable)); }
const Failure *machine_failure(void) { return &failure; }
void machine_count_from(Value cell) { serial_cell = cell; }
void machine_mark(Mark *mark) { *mark = heap_mark(); }
void machine_rewind(const Mark *mark) { heap_rewind(*mark); }
