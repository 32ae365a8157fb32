// Makes the runtime operation that PLANTED names give a wrong result, beyond line 100.
#include "runtime.h"

char *getenv(const char *name);

static bool is_planted(const char *name) {
    const char *planted = getenv("PLANTED");
    return planted && !strcmp(planted, name) && failure.line % (1 << 20) >= 100;
}

static const char *const OPERATIONS[OPERATORS] = {
    "add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor"};

static Value wrong(const char *name, Value v) { return name && is_planted(name) ? INT(0) : v; }
static Value raising(const char *name, Value v) {
    return is_planted(name) ? raise_error(CLASS_TYPE_ERROR) : v;
}

#define binary(op, a, b) wrong(OPERATIONS[op], binary(op, a, b))
#define in_place(...) wrong("in place", in_place(__VA_ARGS__))
#define negative(v) wrong("negative", negative(v))
#define absolute(v) wrong("abs", absolute(v))
#define lesser(a, b) wrong("min", lesser(a, b))
#define length_value(v) wrong("len", length_value(v))
#define get_item(v, i) wrong("getitem", get_item(v, i))
#define to_int(v) raising("int", to_int(v))
#define contains(v, item) (contains(v, item) != is_planted("contains"))
#define test_compare(...) (test_compare(__VA_ARGS__) != is_planted("compare"))
#define set_item(...) (is_planted("setitem") ? (void)0 : set_item(__VA_ARGS__))
#define delete_item(...) (is_planted("delitem") ? (void)0 : delete_item(__VA_ARGS__))
