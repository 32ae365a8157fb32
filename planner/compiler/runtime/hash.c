// CPython's hash of each value, bit for bit, since it decides the order of a set.
#include "runtime.h"

static int64_t hash_tuple(Value v) {
    uint64_t sum = PRIME_5;
    descend();
    for (int64_t i = 0; i < words_of(v); i++) sum = add_item(sum, hash_of(items_of(v)[i]));
    ascend();
    return end_tuple(sum, words_of(v));
}

static int64_t hash_frozenset(Value v) {
    uint64_t sum = (length_of(v) + 1) * (uint64_t)1927868237;
    FOR_EACH_IN_ANY_ORDER (key, v) {
        uint64_t hash = hash_of(key);
        sum ^= (hash ^ 89869747 ^ hash << 16) * 3644798167;
    }
    sum = (sum ^ sum >> 11 ^ sum >> 25) * 69069 + 907133923;
    return sum == UINT64_MAX ? 590923713 : (int64_t)sum;
}

static int64_t hash_identity(Value v) {
    uint64_t address = int_of(identity_of(v));
    return never_minus_one(address >> 4 | address << 60);
}

static int64_t hash_number(Value v, Number n) {
    if (!n.is_float) return hash_int(n.whole);
    if (n.real != n.real) refuse("hashing NaN");
    bool is_whole = n.real > -0x1p53 && n.real < 0x1p53 && n.real == (int64_t)n.real;
    return is_whole ? hash_int(n.real) : wide_int_of(HOST("hash", v));
}

static int64_t hash_by_method(Value method, Value v) {
    if (method == NONE) raise_error(CLASS_TYPE_ERROR);
    Value hash = CALL(method, v);
    bool fits = is_int(hash) || (is_kind(hash, KIND_BIG) && words_of(hash) == 1);
    return never_minus_one(wide_int_of(fits ? hash : HOST("hash", hash)));
}

int64_t hash_slowly(Value v) {
    if (is_kind(v, KIND_STRING)) return string_hash(v);
    Number n;
    if (as_number(v, &n)) return hash_number(v, n);
    if (is_unknown(v)) return hash_of(settled(v));
    Value method = special_method(v, NAME("__hash__"));
    if (method) return hash_by_method(method, v);
    switch (kind_of(v)) {
    case KIND_TUPLE: return hash_tuple(v);
    case KIND_SET:
        if (is_subclass(class_id_of(v), CLASS_FROZENSET)) return hash_frozenset(v);
        raise_error(CLASS_TYPE_ERROR);
    case KIND_LIST:
    case KIND_DICT:
    case KIND_ARRAY: raise_error(CLASS_TYPE_ERROR);
    case KIND_INSTANCE:
        if (has_trait(v, TRAIT_WRAPS_VALUE)) return hash_of(unwrapped(v));
        return has_trait(v, TRAIT_ENUM) ? hash_of(as_instance(v)->slots[ENUM_NAME])
                                        : hash_identity(v);
    case KIND_FUNCTION:
    case KIND_CLASS: return hash_identity(v);
    case KIND_METHOD:
        return never_minus_one(hash_identity(((Method *)v)->self) ^
                               hash_of(((Method *)v)->function));
    default: return wide_int_of(HOST("hash", v));
    }
}

Value hash_value(Value v) { return new_int(hash_of(v)); }
