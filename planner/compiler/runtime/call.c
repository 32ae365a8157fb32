// Calls: matching arguments to parameters, and the things that can be called.
//
// Keyword arguments come last in `arguments`, and `names` is a tuple of their names, or 0.
#include "runtime.h"

enum { MOST_PARAMETERS = 64 };

// Or -1. Keywords mostly come in the order of the parameters, so it looks on from the last.
INLINE int parameter_named(const Code *code, Value name, int last) {
    const Value *names = items_of(*code->names);
    for (int i = last + 1; i < code->named; i++)
        if (names[i] == name) return i;
    while (last >= 0 && names[last] != name) last--;
    return last;
}

static NOINLINE bool bind(Function *function, int count, Value *arguments, Value names,
                          Value *bound_to) {
    const Code *code = function->code;
    int keywords = names ? words_of(names) : 0, given = count - keywords;
    int taken = MIN(given, code->positional), next = code->named;
    for (int i = 0; i < code->named; i++) bound_to[i] = i < taken ? arguments[i] : 0;
    if (code->takes_rest)
        bound_to[next++] = new_tuple(given - taken, given > taken ? arguments + taken : NULL);
    else if (given > taken)
        return false;
    Value rest = code->takes_keywords ? bound_to[next] = new_dict() : 0;
    for (int i = 0, at = taken - 1; i < keywords; i++) {
        at = parameter_named(code, items_of(names)[i], at);
        if (at < 0 ? !rest : bound_to[at]) return false;
        if (at < 0)
            dict_set(rest, items_of(names)[i], arguments[given + i]);
        else
            bound_to[at] = arguments[given + i];
    }
    for (int i = taken; i < code->named; i++)
        if (!bound_to[i] &&
            !(function->defaults && (bound_to[i] = items_of(function->defaults)[i])))
            return false;
    return true;
}

INLINE bool bind_defaults(Function *function, int count, Value *arguments, Value *bound_to) {
    const Value *defaults = items_of(function->defaults);
    for (int i = 0; i < function->code->arity; i++)
        bound_to[i] = i < count ? arguments[i] : defaults[i];
    return defaults[count]; // All parameters after one with a default have one.
}

// 0 if the arguments do not fit.
INLINE Value try_function(Function *function, int count, Value *arguments, Value names) {
    if (!names && count == function->code->arity) return enter(function, arguments);
    Value bound_to[MOST_PARAMETERS];
    if (!names && count < function->code->arity && function->defaults)
        return bind_defaults(function, count, arguments, bound_to) ? enter(function, bound_to) : 0;
    return bind(function, count, arguments, names, bound_to) ? enter(function, bound_to) : 0;
}

static NOINLINE Value call_function(Function *function, int count, Value *arguments, Value names) {
    Value result = try_function(function, count, arguments, names);
    if (result) return result;
    if (function->code->is_library) refuse("a built-in function with such arguments");
    raise_error(CLASS_TYPE_ERROR);
}

static NOINLINE Value call_foreign(Value callee, int count, Value *arguments, Value names) {
    Function *shortcut = (Function *)((Foreign *)callee)->shortcut;
    Value plain[MOST_PARAMETERS];
    if (UNLIKELY(rules) && count <= MOST_PARAMETERS) {
        for (int i = 0; i < count; i++) plain[i] = settled(arguments[i]);
        arguments = plain;
    }
    Value result = shortcut ? try_function(shortcut, count, arguments, names) : 0;
    return result && result != NOT_IMPLEMENTED ? result
                                               : host_call(callee, count, arguments, names);
}

static NOINLINE Value call_on(Value callee, Value self, int count, Value *arguments, Value names) {
    Value few[16], *all = count < 16 ? few : scratch((count + 1) * sizeof(Value));
    all[0] = self;
    for (int i = 0; i < count; i++) all[i + 1] = arguments[i];
    return call_with_keywords(callee, count + 1, all, names);
}

static NOINLINE Value construct(Value cls, int count, Value *arguments, Value names) {
    static const Lookup *constructors[MOST_CLASSES];
    Value id = ((Class *)cls)->id;
    const Lookup **constructor = &constructors[int_of(id)];
    if (!*constructor) *constructor = look_up(cls, NAME("<constructor>"), 0);
    Value function = (*constructor)->member->value;
    if ((*constructor)->role == ROLE_VALUE)
        return call_with_keywords(function, count, arguments, names);
    Value made = new_blank(cls); // The member is `__init__`.
    if (call_on(function, made, count, arguments, names) != NONE) raise_error(CLASS_TYPE_ERROR);
    return made;
}

static NOINLINE Value call_instance(Value callee, int count, Value *arguments, Value names) {
    Value method = bound(special_method(callee, NAME("__call__")), CLASS_TYPE_ERROR);
    return call_on(method, callee, count, arguments, names);
}

// No case is inlined, so that none pays for the stack frame of another.
Value call_with_keywords(Value callee, int count, Value *arguments, Value names) {
    switch (kind_of(callee)) {
    case KIND_FUNCTION: return call_function((Function *)callee, count, arguments, names);
    case KIND_FOREIGN: return call_foreign(callee, count, arguments, names);
    case KIND_CLASS: return construct(callee, count, arguments, names);
    case KIND_METHOD: {
        Method *method = (Method *)callee;
        return call_on(method->function, method->self, count, arguments, names);
    }
    default: return call_instance(callee, count, arguments, names);
    }
}

Value call_method_with_keywords(Value found, int count, Value *arguments, Value names) {
    count -= found & 1, arguments += found & 1;
    return names ? call_with_keywords(found & ~1, count, arguments, names)
                 : call(found & ~1, count, arguments);
}

// Takes a list of arguments, which it may grow, and a dict of keyword arguments.
Value call_spread(Value callee, Value arguments, Value keywords) {
    Value names = length_of(keywords) ? tuple_from(keywords) : 0;
    if (names) list_extend(arguments, new_view(keywords, INT(1)));
    if (names && !is_object(names)) raise_error(CLASS_TYPE_ERROR);
    return call_with_keywords(callee, list_length(arguments), list_items(arguments), names);
}

Value new_function(const Code *code, Value defaults, int count, const Value *cells) {
    Function *made = (Function *)allocate(KIND_FUNCTION, CLASS_FUNCTION, 3 + count);
    made->identity = 0;
    made->code = code;
    made->defaults = defaults;
    for (int i = 0; i < count; i++) made->cells[i] = cells[i];
    return (Value)made;
}

Value new_method(Value function, Value self) {
    Method *made = (Method *)allocate(KIND_METHOD, CLASS_METHOD, 2);
    made->function = function;
    made->self = self;
    return (Value)made;
}

Value new_cell(Value v) {
    Value made = allocate(KIND_CELL, CLASS_OBJECT, 1);
    as_cell(made)->value = v;
    return made;
}

// It has `size` local variables, of which the first `count` are set.
Value new_generator(Function *function, Entry resume, int size, int count, const Value *arguments) {
    Generator *made = (Generator *)allocate_zeroed(KIND_GENERATOR, CLASS_GENERATOR, 3 + size);
    made->function = (Value)function;
    made->resume = resume;
    made->locals[0] = INT(0);
    for (int i = 0; i < count; i++) made->locals[1 + i] = arguments[i];
    return (Value)made;
}
