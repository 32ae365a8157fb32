// Classes, and the identity of their instances.
#include "runtime.h"

Value classes[MOST_CLASSES];
uint16_t class_traits[MOST_CLASSES];
Value serial_cell;

Value subclass_table[MOST_CLASSES][MOST_CLASSES];

bool is_subclass(ClassId class_id, ClassId base) {
    Value *answer = &subclass_table[base][class_id];
    if (class_id == CLASS_UNKNOWN) refuse("asking for the class of an unknown value");
    if (!*answer) *answer = HOST("issubclass", classes[class_id], classes[base]);
    return *answer == TRUE;
}

Value instance_slowly(Value v, Value wanted) {
    known(v);
    if (is_kind(wanted, KIND_CLASS))
        return BOOL(is_subclass(class_id_of(v), int_of(((Class *)wanted)->id)));
    if (!is_kind(wanted, KIND_TUPLE)) return HOST("issubclass", type_of(v), wanted);
    for (int64_t i = 0; i < words_of(wanted); i++)
        if (is_instance(v, items_of(wanted)[i]) == TRUE) return TRUE;
    return FALSE;
}

// An instance on which `__init__` has not run.
Value new_blank(Value v) {
    Class *cls = (Class *)v;
    ClassId id = int_of(cls->id);
    switch (int_of(cls->kind)) {
    case KIND_INSTANCE: return allocate_zeroed(KIND_INSTANCE, id, 2 + int_of(cls->slot_count));
    case KIND_LIST: return with_class(new_list(0, NULL), v);
    case KIND_DICT: return with_class(new_dict(), v);
    case KIND_SET: return with_class(new_set(), v);
    default: refuse("making an instance of such a class");
    }
}

// Counted in the heap, so that the same actions always give the same numbers.
Value new_serial(void) {
    Cell *cell = as_cell(serial_cell);
    put(&cell->value, INT(int_of(cell->value) + 1));
    return cell->value;
}

Value identity_of(Value v) {
    const int64_t above_every_address = (int64_t)1 << 56;
    if (kind_of(v) < KIND_INSTANCE) refuse("id() of a number, a string or a container");
    Value *identity = &as_instance(v)->identity;
    if (!*identity) put(identity, INT(above_every_address + 16 * int_of(new_serial())));
    return *identity;
}

Value is_callable(Value v) {
    switch (kind_of(known(v))) {
    case KIND_FUNCTION:
    case KIND_METHOD:
    case KIND_CLASS: return TRUE;
    default: return BOOL(look_up(INT(class_id_of(v)), NAME("__call__"), 0)->role != ROLE_MISSING);
    }
}

bool is_plain_instance(Value v) {
    return is_kind(known(v), KIND_INSTANCE) && !has_trait(v, TRAIT_ENUM);
}
