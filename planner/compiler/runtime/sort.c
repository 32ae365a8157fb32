// A stable merge sort. For keys in a total order, every stable sort gives the same result.
#include "runtime.h"

typedef struct {
    Value key, item;
} Keyed;

enum { SHORT_RUN = 8 };

static void insertion_sort(Keyed *rows, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        Keyed row = rows[i];
        int64_t j = i;
        for (; j > 0 && test_compare(OP_LT, row.key, rows[j - 1].key); j--) rows[j] = rows[j - 1];
        rows[j] = row;
    }
}

static void merge_sort(Keyed *rows, int64_t count, Keyed *spare) {
    if (count <= SHORT_RUN) return insertion_sort(rows, count);
    int64_t half = count / 2;
    merge_sort(rows, half, spare);
    merge_sort(rows + half, count - half, spare);
    if (!test_compare(OP_LT, rows[half].key, rows[half - 1].key)) return;
    memcpy(spare, rows, half * sizeof(Keyed));
    for (int64_t left = 0, right = half, next = 0; left < half; next++) {
        bool take_right = right < count && test_compare(OP_LT, rows[right].key, spare[left].key);
        rows[next] = take_right ? rows[right++] : spare[left++];
    }
}

static Value checked_key(Value key) {
    bool is_nan = is_kind(key, KIND_FLOAT) && ((Float *)key)->number != ((Float *)key)->number;
    if (is_nan || is_kind(key, KIND_SET)) refuse("sorting by keys that have no total order");
    return key;
}

void list_sort(Value list, Value key, Value reverse) {
    Value original = list_from(list);
    int64_t count = list_length(original);
    bool backwards = truth(reverse); // Reversed before and after, so that ties keep their order.
    Keyed *rows = scratch(2 * count * sizeof(Keyed));
    for (int64_t i = 0; i < count; i++) {
        Value item = list_items(original)[i];
        rows[backwards ? count - 1 - i : i] =
            (Keyed){checked_key(key == NONE ? item : CALL(key, item)), item};
    }
    merge_sort(rows, count, rows + count);
    if (list_length(list) != count) refuse("changing a list while it is sorted");
    for (int64_t i = 0; i < count; i++)
        put(list_items(list) + i, rows[backwards ? count - 1 - i : i].item);
}

// For sorting without a key, after which the order of a set no longer shows.
Value list_in_any_order(Value iterable) {
    if (!is_kind(iterable, KIND_SET)) return list_from(iterable);
    Value made = new_list(0, NULL);
    FOR_EACH_IN_ANY_ORDER (item, iterable) list_append(made, item);
    return made;
}
