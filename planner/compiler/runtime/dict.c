// Dicts, which keep the order of insertion.
#include "runtime.h"

typedef struct {
    Value hash, key, value;
} Item;

enum { ITEM_WORDS = 3, FEW = 8 };

static Item *items(Value dict) { return (Item *)items_of(as_dict(dict)->entries); }
static int64_t used(Value dict) { return int_of(as_dict(dict)->used); }

Value new_dict(void) {
    Dict *made = as_dict(allocate(KIND_DICT, CLASS_DICT, 5));
    *made = (Dict){made->header, INT(0), INT(0), new_store(0, NULL), 0, NONE};
    return (Value)made;
}

static Value copy_store(Value store) {
    return store ? new_store(words_of(store), items_of(store)) : 0;
}

Value dict_copy(Value v) {
    Dict *dict = as_dict(v), *made = as_dict(allocate(KIND_DICT, CLASS_DICT, 5));
    *made = (Dict){
        made->header, dict->length, dict->used, copy_store(dict->entries), copy_store(dict->index),
        NONE};
    return (Value)made;
}

INLINE uint64_t first_probe(Value hash) { return (uint64_t)hash * 0x9e3779b97f4a7c15 >> 36; }

INLINE bool holds(const Item *item, Value key, Value hash) {
    return item->key == key || (item->hash == hash && item->key && same_or_equal(item->key, key));
}

INLINE Item *find_item(Value dict, Value key, Value hash) {
    Value index = as_dict(dict)->index;
    Item *all = items(dict);
    if (!index) {
        for (Item *item = all, *end = all + used(dict); item < end; item++)
            if (holds(item, key, hash)) return item;
        return NULL;
    }
    for (uint64_t i = first_probe(hash), mask = words_of(index) - 1;; i++) {
        Value position = items_of(index)[i & mask];
        if (!position) return NULL;
        if (holds(all + int_of(position), key, hash)) return all + int_of(position);
    }
}

INLINE Value stored_hash(Value key) {
    return INT(is_kind(key, KIND_STRING) && as_string(key)->hash != -1 ? as_string(key)->hash
                                                                       : hash_of(key));
}

// 0 if the key is not there.
Value dict_find(Value dict, Value key) {
    Item *item = find_item(dict, key, stored_hash(key));
    return item ? item->value : 0;
}

Value dict_get(Value dict, Value key, Value otherwise) {
    Value found = dict_find(dict, key);
    return found ? found : otherwise;
}

static Value *free_place(Value index, Value hash) {
    uint64_t i = first_probe(hash), mask = words_of(index) - 1;
    while (items_of(index)[i & mask]) i++;
    return items_of(index) + (i & mask);
}

int64_t dict_index_size(int64_t capacity) {
    return capacity <= FEW ? 0 : (int64_t)2 << (64 - __builtin_clzll(capacity - 1));
}

// The index must be new and empty.
void dict_fill_index(Value dict) {
    for (int64_t i = 0; as_dict(dict)->index && i < used(dict); i++)
        *free_place(as_dict(dict)->index, items(dict)[i].hash) = INT(i);
}

static void grow(Value v) {
    Dict *dict = as_dict(v);
    int64_t capacity = MAX(2 * int_of(dict->length), 4), size = dict_index_size(capacity);
    Value entries = allocate_zeroed(KIND_STORE, CLASS_OBJECT, capacity * ITEM_WORDS);
    Item *next = (Item *)items_of(entries);
    for (int64_t i = 0; i < used(v); i++)
        if (items(v)[i].key) *next++ = items(v)[i];
    put(&dict->entries, entries);
    put(&dict->used, dict->length);
    put(&dict->index, size ? allocate_zeroed(KIND_STORE, CLASS_OBJECT, size) : 0);
    dict_fill_index(v);
}

static void set_hashed(Value v, Value key, Value hash, Value value) {
    Dict *dict = as_dict(v);
    Item *item = find_item(v, key, hash);
    if (!item) {
        if (used(v) * ITEM_WORDS == words_of(dict->entries)) grow(v);
        item = items(v) + used(v);
        put(&item->hash, hash);
        put(&item->key, key);
        if (dict->index) put(free_place(dict->index, hash), dict->used);
        put(&dict->used, dict->used + 2);
        put(&dict->length, dict->length + 2);
    }
    put(&item->value, value);
}

void dict_set(Value dict, Value key, Value value) {
    set_hashed(dict, key, stored_hash(key), value);
}

Value dict_pop(Value dict, Value key, Value otherwise) {
    Item *item = find_item(dict, key, stored_hash(key));
    if (!item) return otherwise;
    Value value = item->value;
    put(&item->key, 0);
    put(&item->value, 0);
    put(&as_dict(dict)->length, as_dict(dict)->length - 2);
    return value;
}

Value dict_last_key(Value dict) {
    for (int64_t i = used(dict); i-- > 0;)
        if (items(dict)[i].key) return items(dict)[i].key;
    raise_error(CLASS_KEY_ERROR);
}

void dict_clear(Value v) {
    Dict *dict = as_dict(v);
    if (!used(v)) return;
    put(&dict->length, INT(0));
    put(&dict->used, INT(0));
    put(&dict->entries, new_store(0, NULL));
    put(&dict->index, 0);
}

void dict_merge(Value dict, Value other) {
    if (!is_kind(other, KIND_DICT)) refuse("unpacking a mapping that is not a dict");
    for (int64_t i = 0; i < used(other); i++) {
        Item item = items(other)[i];
        if (item.key) set_hashed(dict, item.key, item.hash, item.value);
    }
}

void dict_merge_keywords(Value dict, Value other) {
    int64_t before = length_of(dict);
    dict_merge(dict, other);
    if (length_of(dict) != before + length_of(other)) raise_error(CLASS_TYPE_ERROR);
}

bool dicts_equal(Value a, Value b) {
    if (as_dict(a)->length != as_dict(b)->length) return false;
    for (Item *item = items(a), *end = item + used(a); item < end; item++) {
        if (!item->key) continue;
        Item *other = find_item(b, item->key, item->hash);
        if (!other || !same_or_equal(item->value, other->value)) return false;
    }
    return true;
}

// `which` is 0 for the keys, 1 for the values and 2 for the items.
Value new_view(Value dict, Value which) {
    Value made = allocate(KIND_VIEW, CLASS_KEYS + int_of(which), 1);
    ((Iterator *)made)->source = dict;
    return made;
}
