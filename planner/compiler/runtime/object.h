// Classes, instances, attributes and functions.
#pragma once

#include "heap.h"

// Instances, functions, classes and foreign objects begin alike. `identity` is what `id()`
// gives: CPython's own for a copied object, and a serial number, given on demand, for a new one.
typedef struct {
    Header header;
    Value identity;
    Value extra; // A dict of the attributes that have no slot, or 0.
    Value slots[];
} Instance;

enum { ENUM_NAME, ENUM_VALUE }; // The first slots of a member of an enum.

enum {
    TRAIT_PLAIN_EQUALITY = 1, // Its instances are equal only to themselves.
    TRAIT_ENUM = 2,
    TRAIT_WRAPS_VALUE = 4,  // An enum whose members are also ints or strings.
    TRAIT_NO_DICT = 8,      // It has `__slots__` alone.
    TRAIT_ALL_IN_DICT = 16, // The game reads `__dict__`, so `extra` is that very dict.
    TRAIT_SPRITE = 32,      // It has the engine's own fields and methods, as in sprite.h.
    TRAIT_CAMERA = 64,
    TRAIT_HOOKED = 128, // It has a `__setattr__` of its own.
    TRAIT_ALWAYS_TRUE = 256,
    TRAIT_BLOCKING = 512, // The engine's two enums.
    TRAIT_INTERACTION = 1024,
};

typedef struct {
    Header header;
    Value identity, id, kind, slot_count, slot_names;
} Class;

// An object that stays in CPython. The host computes with it, or refuses to.
typedef struct {
    Header header;
    Value identity;
    Value shortcut; // A function that is tried first, and may return NotImplemented. Or 0.
} Foreign;

typedef struct {
    Header header;
    Value value;
} Cell;

typedef struct Function Function;
typedef Value (*Entry)(Function *self, Value *arguments);

// Its parameters come in this order: positional, keyword-only, *args, **kwargs.
typedef struct {
    Entry entry;
    const Value *names; // A tuple of those that have a keyword, with None for the others.
    int16_t arity;      // The positional count if there is no other sort, or else -1.
    int16_t positional, named;
    bool takes_rest, takes_keywords;
    bool is_library; // A call that does not fit may be the library's fault, and is refused.
} Code;

_Static_assert(sizeof(Code) == 32, "CODE_SIZE in layout.py");

struct Function {
    Header header;
    Value identity;
    const Code *code;
    Value defaults; // A store with a place for each named parameter, or 0.
    Value cells[];
};

typedef struct {
    Header header;
    Value function, self;
} Method;

// `locals[0]` says where to resume: 0 at the start, and -1 once it has ended.
typedef struct {
    Header header;
    Value function;
    Entry resume;
    Value locals[];
} Generator;

typedef enum {
    ROLE_UNKNOWN,
    ROLE_MISSING,
    ROLE_VALUE,
    ROLE_METHOD,
    ROLE_CLASS_METHOD,
    ROLE_PROPERTY, // The member is a tuple of the getter and the setter.
    ROLE_CACHED_PROPERTY,
} Role;

// What a name means for the instances of one class. The host works it out, once.
// Slots are counted in words from the header, so that 0 can mean none.
typedef struct {
    uint16_t read, write; // The slots that may be used with no further test.
    uint16_t slot;
    uint8_t role;
    bool special; // The member is the game's or the library's, so operators call it.
    Cell *member;
    Value method; // The member, if it is a method that no instance can shadow.
    Value owner;  // The one class or module that this is about, if it is not about instances.
} Lookup;

// At first it has the class of NumPy's bools, which are never objects.
typedef struct {
    uint16_t class_id, slot;
} Recent;

// What a translated file needs from the host before it can run.
typedef struct {
    Value *constants;
    Cell **globals;
    const Code *codes;
    bool *branches; // Whether each has run.
    int64_t branch_count;
} Unit;

extern Value classes[MOST_CLASSES];
extern uint16_t class_traits[MOST_CLASSES];
extern Value subclass_table[MOST_CLASSES][MOST_CLASSES]; // By base, and 0 until it is known.
extern Value serial_cell;

INLINE Instance *as_instance(Value v) { return (Instance *)v; }
INLINE Cell *as_cell(Value v) { return (Cell *)v; }
INLINE bool has_trait(Value v, int trait) { return class_traits[class_id_of(v)] & trait; }
INLINE Value type_of(Value v) { return classes[class_id_of(v)]; }

// The int or string that a member of an IntEnum or a StrEnum also is.
INLINE Value unwrapped(Value v) {
    return has_trait(v, TRAIT_WRAPS_VALUE) ? as_instance(v)->slots[ENUM_VALUE] : v;
}

// class.c
bool is_subclass(ClassId class_id, ClassId base);
Value instance_slowly(Value v, Value wanted);
Value new_blank(Value cls);
Value new_serial(void);
Value identity_of(Value v);
Value is_callable(Value v);
bool is_plain_instance(Value v);

// attribute.c
const Lookup *look_up(Value owner, Value name, Value after);
void lookups_close(void);
Value special_method(Value v, Value name);
Value own_method(Value v, Value name);
Value get_slowly(Value v, Recent *recent, Lookup *sites, int width, const Value *name);
void set_slowly(Value v, Lookup *site, Value name, Value item);
Value find_method(Value v, Lookup *site, Value name);
Value get_named(Value v, Value name);
Value get_or(Value v, Value name, Value otherwise);
Value get_inherited(Value cls, Value self, Value name);
void set_named(Value v, Value name, Value item);
void set_unhooked(Value v, Value name, Value item);
void delete_named(Value v, Value name);
Value attribute_dict(Value v);
Value attribute_items(Value v);

// call.c
Value call_with_keywords(Value callee, int count, Value *arguments, Value names);
Value call_method_with_keywords(Value found, int count, Value *arguments, Value names);
Value call_spread(Value callee, Value arguments, Value keywords);
Value new_function(const Code *code, Value defaults, int count, const Value *cells);
Value new_method(Value function, Value self);
Value new_cell(Value v);
Value new_generator(Function *function, Entry resume, int size, int count, const Value *arguments);

INLINE Value enter(Function *function, Value *arguments) {
    int32_t line = failure.line;
    descend();
    Value result = function->code->entry(function, arguments);
    ascend();
    failure.line = line;
    return result;
}

INLINE bool takes_exactly(Value callee, int count) {
    return is_kind(callee, KIND_FUNCTION) && ((Function *)callee)->code->arity == count;
}

// Inline, so that the processor predicts the target of each call site by itself.
INLINE Value call(Value callee, int count, Value *arguments) {
    return LIKELY(takes_exactly(callee, count)) ? enter((Function *)callee, arguments)
                                                : call_with_keywords(callee, count, arguments, 0);
}

// `found` is from `get_method`, and `arguments` begins with the object.
INLINE Value call_method(Value found, int count, Value *arguments) {
    return LIKELY(takes_exactly(found, count))
               ? enter((Function *)found, arguments)
               : call_method_with_keywords(found, count, arguments, 0);
}

#define CALL(callee, ...)                                                                          \
    call(callee, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value), (Value[]){__VA_ARGS__})

INLINE Value is_instance(Value v, Value wanted) {
    if (UNLIKELY(!is_kind(wanted, KIND_CLASS))) return instance_slowly(v, wanted);
    Value known = subclass_table[int_of(((Class *)wanted)->id)][class_id_of(v)];
    return LIKELY(known) ? known : instance_slowly(v, wanted);
}

// `sites` is the name's column in a table with a row of `width` lookups for each class.
INLINE Lookup *site_for(Value v, Lookup *sites, int width) {
    return sites + width * (LIKELY(is_object(v)) ? header_of(v)->class_id : CLASS_NONE);
}

// Each place in the code remembers where it last found its attribute. That is quicker than the
// table, since the processor can fetch the attribute before it knows the class.
INLINE Value get_recent(Value v, Recent *recent, Lookup *sites, int width, const Value *name) {
    bool is_alike = LIKELY(is_object(v)) && LIKELY(header_of(v)->class_id == recent->class_id);
    Value found = is_alike ? ((Value *)v)[recent->slot] : 0;
    return LIKELY(found) ? found : get_slowly(v, recent, sites, width, name);
}

#define get_attribute(v, ...)                                                                      \
    __extension__({                                                                                \
        static Recent recent;                                                                      \
        get_recent(v, &recent, __VA_ARGS__);                                                       \
    })

INLINE void set_attribute(Value v, Lookup *sites, int width, const Value *name, Value item) {
    Lookup *site = site_for(v, sites, width);
    if (LIKELY(site->write))
        put((Value *)v + site->write, item);
    else
        set_slowly(v, site, *name, item);
}

// For `call_method`: a function that takes `v` first, or any other callable with bit 0 set.
INLINE Value get_method(Value v, Lookup *sites, int width, const Value *name) {
    Lookup *site = site_for(v, sites, width);
    return LIKELY(site->method) ? site->method : find_method(v, site, *name);
}
