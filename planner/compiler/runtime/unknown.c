// Values that stand in for others during a proof, and the uses of a value that a proof must hear
// of.
//
// Each stand-in answers what it can answer for all the values that it stands for. The rest of the
// runtime sees an instance of a class that it may not ask about.
#include "runtime.h"

Rules *rules;
Value ignore_item;

Value demand(int variable) {
    rules->demanded = variable;
    refuse("a variable that the state leaves out");
}

Value refuse_unknown(Value v) {
    if (!is_coordinate(v)) demand(int_of(as_unknown(v)->variable));
    refuse("such a use of a click's coordinate");
}

Value new_unknown(int sort, int variable) {
    int64_t words = 4 + (sort <= ALONG_Y ? FRAME_SIZE : 0);
    Unknown *made = as_unknown(allocate_zeroed(KIND_INSTANCE, CLASS_UNKNOWN, words));
    made->sort = INT(sort), made->variable = INT(variable);
    return (Value)made;
}

// The value itself.
Value settled(Value v) { return is_coordinate(v) ? settle_coordinate(v) : known(v); }

// For the host, which gets 0 in place of a refusal.
Value unknown_settle(Value v) {
    if (is_coordinate(v)) return settle_coordinate(v);
    rules->demanded = int_of(as_unknown(v)->variable);
    return 0;
}

static bool is_sort(Value v, int sort) { return is_unknown(v) && as_unknown(v)->sort == INT(sort); }

// A positive int can be counted up, and compared with 0. A sum is a new object, since the runtime
// takes an object to equal itself.
Value unknown_binary(Operator op, Value a, Value b) {
    if (is_sort(a, POSITIVE_INT) && is_int(b)) {
        if (op == OP_ADD && b >= INT(0))
            return new_unknown(POSITIVE_INT, int_of(as_unknown(a)->variable));
        if (op >= OP_LT && b <= INT(0)) return compare(op, INT(1), b);
    }
    return coordinate_binary(op, is_coordinate(a) ? a : known(a), is_coordinate(b) ? b : known(b));
}

Value unknown_unary(Value (*function)(Value), Value v) {
    return is_coordinate(v) ? coordinate_unary(function, v) : refuse_unknown(v);
}

bool unknown_truth(Value v) { return truth(unknown_binary(OP_NE, v, INT(0))); }

Value unknown_method(Value v, Value name) {
    return is_sort(v, UNREAD_LIST) && name == NAME("append") ? ignore_item : refuse_unknown(v);
}

// A step has found nothing in this slot.
void check_unset(Value v, int slot) {
    int variable = variable_at(v, slot);
    if (rules->details[variable] == FORGOTTEN) demand(variable);
}

// Whether CPython gives it the same hash in every process.
static bool has_fixed_hash(Value v) {
    if (is_object(v) && (kind_of(v) == KIND_TUPLE || kind_of(v) == KIND_SET)) {
        FOR_EACH_IN_ANY_ORDER (item, v) {
            if (!has_fixed_hash(item)) return false;
        }
        return true;
    }
    return !is_object(v = unwrapped(v)) || kind_of(v) <= KIND_BIG || is_coordinate(v);
}

// A step is about to depend on the order of a set, if this is one.
void check_order(Value v) {
    if (!is_kind(v, KIND_SET) || length_of(v) < 2) return;
    if (!has_fixed_hash(v)) refuse("the order of a set, which changes with the hash seed");
    if (rules->details[SET_ORDER]) demand(SET_ORDER);
}

// A step is about to see the hash or the id of a value.
void check_hash(Value v) {
    if (rules && !has_fixed_hash(v)) refuse("a hash or an id, which changes from run to run");
}

void forget_levels(Value levels, Value current) {
    if (!is_exactly(levels, CLASS_LIST) || !is_int(current) || current < 0) return;
    for (int64_t i = 0; i < list_length(levels); i++) {
        int variable = INT(i) < current ? EARLIER_LEVELS : LATER_LEVELS;
        if (INT(i) != current && rules->details[variable] && !is_unknown(list_items(levels)[i]))
            put(list_items(levels) + i, new_unknown(UNREAD_LEVEL, variable));
    }
}
