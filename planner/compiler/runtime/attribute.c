// Reading and writing attributes, where the inline paths of object.h do not apply.
#include "runtime.h"

#include <stdlib.h>

typedef struct Known {
    Value owner, name, after;
    Lookup lookup;
    struct Known *next;
} Known;

enum { BUCKETS = 1 << 13 };
static Known *lookups[BUCKETS];

// `owner` is a class's id for its instances, or a class or a foreign object for itself.
// With `after`, the search begins behind that class, as for `super()`.
const Lookup *look_up(Value owner, Value name, Value after) {
    Known **bucket = &lookups[mix(owner + after, name) % BUCKETS];
    for (Known *entry = *bucket; entry; entry = entry->next)
        if (entry->owner == owner && entry->name == name && entry->after == after)
            return &entry->lookup;
    Lookup lookup = host_describe(owner, name, after);
    Known *entry = malloc(sizeof(Known));
    if (!entry) refuse("a game that fills the memory");
    *entry = (Known){owner, name, after, lookup, *bucket};
    *bucket = entry;
    return &entry->lookup;
}

void lookups_close(void) {
    for (int i = 0; i < BUCKETS; i++)
        for (Known *entry = lookups[i], *next; entry; entry = next) {
            next = entry->next;
            free(entry);
        }
}

static bool is_own_owner(Value v) { return kind_of(v) >= KIND_CLASS; }

static const Lookup *lookup_for(Value v, Value name) {
    name = plain_string(name);
    return look_up(is_own_owner(v) ? v : INT(class_id_of(known(v))), name, 0);
}

// Values that are no objects share one site, which therefore stays empty.
static const Lookup *lookup_at(Value v, Lookup *site, Value name) {
    if (!is_object(v)) return lookup_for(v, name);
    if (!site->role || site->owner != (is_own_owner(v) ? v : 0)) *site = *lookup_for(v, name);
    return site;
}

// The method that an operator calls, or 0 where the runtime's own rule holds.
Value special_method(Value v, Value name) {
    if (class_id_of(v) < BUILT_IN_CLASSES || is_own_owner(v)) return 0;
    const Lookup *lookup = look_up(INT(class_id_of(known(v))), name, 0);
    return lookup->special ? lookup->member->value : 0;
}

// The same for the library, with None for 0.
Value own_method(Value v, Value name) {
    Value method = special_method(v, name);
    return method ? method : NONE;
}

static Value own_value(Value v, const Lookup *lookup, Value name) {
    if (lookup->slot && rules && !((Value *)v)[lookup->slot]) check_unset(v, lookup->slot);
    if (lookup->slot) return ((Value *)v)[lookup->slot];
    if (!is_kind(v, KIND_INSTANCE) || !as_instance(v)->extra) return 0;
    return dict_find(as_instance(v)->extra, name);
}

static void store_own(Value v, const Lookup *lookup, Value name, Value item) {
    if (lookup->slot) return put((Value *)v + lookup->slot, item);
    if (!is_kind(v, KIND_INSTANCE)) refuse("an attribute on a function or a container");
    if (has_trait(v, TRAIT_NO_DICT)) raise_error(CLASS_ATTRIBUTE_ERROR);
    if (lookup->method) refuse("replacing a method of one object");
    if (!as_instance(v)->extra) put(&as_instance(v)->extra, new_dict());
    dict_set(as_instance(v)->extra, name, item);
}

static Value member_value(Value v, const Lookup *lookup, Value name) {
    Value member = lookup->role == ROLE_MISSING ? 0 : lookup->member->value;
    switch (lookup->role) {
    case ROLE_METHOD: return new_method(member, v);
    case ROLE_CLASS_METHOD: return new_method(member, is_kind(v, KIND_CLASS) ? v : type_of(v));
    case ROLE_PROPERTY: return call(items_of(member)[0], 1, &v);
    case ROLE_CACHED_PROPERTY:
        member = CALL(member, v);
        store_own(v, lookup, name, member);
        return member;
    default: return member;
    }
}

// 0 if there is no such attribute.
static Value find(Value v, const Lookup *lookup, Value name) {
    Value found = lookup->role == ROLE_PROPERTY ? 0 : own_value(v, lookup, name);
    if (found || (found = member_value(v, lookup, name))) return found;
    Value fallback = special_method(v, NAME("__getattr__"));
    return fallback ? CALL(fallback, v, name) : 0;
}

static NOINLINE Value get_by_lookup(Value v, Lookup *site, Value name) {
    return bound(find(v, lookup_at(v, site, name), name), CLASS_ATTRIBUTE_ERROR);
}

static NOINLINE Value get_property(Value v, Lookup *site) {
    return call(items_of(site->member->value)[0], 1, &v);
}

Value get_slowly(Value v, Recent *recent, Lookup *sites, int width, const Value *name) {
    Lookup *site = site_for(v, sites, width);
    if (site->read && ((Value *)v)[site->read]) {
        *recent = (Recent){header_of(v)->class_id, site->read};
        return ((Value *)v)[site->read];
    }
    if (site->role == ROLE_PROPERTY && !site->owner) return get_property(v, site);
    if (site->owner == v && site->role == ROLE_VALUE && site->member->value)
        return site->member->value;
    return get_by_lookup(v, site, *name);
}

Value get_named(Value v, Value name) {
    const Lookup *lookup = lookup_for(v, name);
    Value found = lookup->read ? ((Value *)v)[lookup->read] : 0;
    return found ? found : bound(find(v, lookup, name), CLASS_ATTRIBUTE_ERROR);
}

static Value find_or_catch(Value v, const Lookup *lookup, Value name) {
    Handler handler;
    enter_handler(&handler, false);
    if (CAUGHT(handler)) {
        if (is_subclass(class_id_of(failure.exception), CLASS_ATTRIBUTE_ERROR)) return 0;
        raise_exception(failure.exception);
    }
    Value found = find(v, lookup, name);
    leave_handler(&handler);
    return found;
}

Value get_or(Value v, Value name, Value otherwise) {
    const Lookup *lookup = lookup_for(v, name);
    Value found = lookup->read ? ((Value *)v)[lookup->read] : 0;
    if (!found) found = find_or_catch(v, lookup, name);
    return found ? found : otherwise;
}

static NOINLINE Value method_by_lookup(Value v, Lookup *site, Value name) {
    if (is_unknown(v)) return unknown_method(v, name);
    const Lookup *lookup = lookup_at(v, site, name);
    if (lookup->role == ROLE_METHOD && !own_value(v, lookup, name)) return lookup->member->value;
    Value found = bound(find(v, lookup, name), CLASS_ATTRIBUTE_ERROR);
    return is_object(found) ? found | 1 : raise_error(CLASS_TYPE_ERROR);
}

// Whether the member is all that the name can mean for `v`, as with a static method.
static bool is_unshadowed(Value v, const Lookup *site) {
    if (site->owner) return site->owner == v;
    return !site->slot && is_kind(v, KIND_INSTANCE) && !as_instance(v)->extra;
}

Value find_method(Value v, Lookup *site, Value name) {
    Value member = site->role == ROLE_VALUE && is_unshadowed(v, site) ? site->member->value : 0;
    return member && is_object(member) ? member | 1 : method_by_lookup(v, site, name);
}

Value get_inherited(Value cls, Value self, Value name) {
    Value owner = is_kind(self, KIND_CLASS) ? self : INT(class_id_of(self));
    return bound(member_value(self, look_up(owner, name, cls), name), CLASS_ATTRIBUTE_ERROR);
}

static void store(Value v, const Lookup *lookup, Value name, Value item) {
    if (lookup->owner) {
        // The host gives `special` to the plain values that a class or a module has of its own.
        if (!lookup->special || is_kind(item, KIND_FUNCTION))
            refuse("adding an attribute or a method to a class or a module");
        put(&lookup->member->value, item);
    } else if (lookup->role == ROLE_PROPERTY) {
        Value setter = items_of(lookup->member->value)[1];
        if (setter == NONE) raise_error(CLASS_ATTRIBUTE_ERROR);
        CALL(setter, v, item);
    } else {
        store_own(v, lookup, name, item);
    }
}

static void store_through_hook(Value v, const Lookup *lookup, Value name, Value item) {
    if (has_trait(v, TRAIT_HOOKED))
        CALL(special_method(v, NAME("__setattr__")), v, name, item);
    else
        store(v, lookup, name, item);
}

void set_slowly(Value v, Lookup *site, Value name, Value item) {
    store_through_hook(v, lookup_at(v, site, name), name, item);
}

void set_named(Value v, Value name, Value item) {
    store_through_hook(v, lookup_for(v, name), name, item);
}

void set_unhooked(Value v, Value name, Value item) { store(v, lookup_for(v, name), name, item); }

void delete_named(Value v, Value name) {
    const Lookup *lookup = lookup_for(v, name);
    if (!is_kind(v, KIND_INSTANCE) || lookup->role == ROLE_PROPERTY ||
        special_method(v, NAME("__delattr__")))
        refuse("deleting such an attribute");
    bound(own_value(v, lookup, name), CLASS_ATTRIBUTE_ERROR);
    if (lookup->slot)
        put((Value *)v + lookup->slot, 0);
    else
        dict_pop(as_instance(v)->extra, name, NONE);
}

Value attribute_dict(Value v) {
    if (!has_trait(v, TRAIT_ALL_IN_DICT)) refuse("the __dict__ of such an object");
    if (!as_instance(v)->extra) put(&as_instance(v)->extra, new_dict());
    return as_instance(v)->extra;
}

// A new dict of an instance's attributes, in no order that Python promises.
Value attribute_items(Value v) {
    if (!is_kind(v, KIND_INSTANCE)) return new_dict();
    Instance *instance = as_instance(v);
    Value found = instance->extra ? dict_copy(instance->extra) : new_dict();
    Value names = ((Class *)type_of_known(v))->slot_names;
    for (int64_t i = 0; i < words_of(names); i++)
        if (instance->slots[i])
            dict_set(found, items_of(names)[i], instance->slots[i]);
        else if (rules)
            check_unset(v, instance->slots + i - (Value *)v);
    return found;
}
