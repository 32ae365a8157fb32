// Strings. Those that are not ASCII are indexed by the host, as are all the rarer methods.
#include "runtime.h"

#include <stdlib.h>

static struct {
    Value *places;
    size_t size, count;
} table;

static uint64_t text_hash(const char *text, int64_t size) {
    uint64_t hash = size, word;
    int64_t i = 0;
    for (; i + 8 <= size; i += 8) memcpy(&word, text + i, 8), hash = mix(hash, word);
    for (word = 0; i < size; i++) word = word << 8 | (uint8_t)text[i];
    return mix(hash, word);
}

static Value *place_for(const char *text, int64_t size) {
    for (size_t i = text_hash(text, size);; i++) {
        Value *place = &table.places[i & (table.size - 1)];
        String *there = as_string(*place);
        if (!there || (there->size == size && !memcmp(there->text, text, size))) return place;
    }
}

static void grow_table(void) {
    Value *old = table.places, *grown = calloc(MAX(4 * table.size, 4096), sizeof(Value));
    size_t old_size = table.size;
    if (!grown) refuse("a game that fills the memory");
    table.places = grown;
    table.size = MAX(4 * old_size, 4096);
    for (size_t i = 0; i < old_size; i++)
        if (old[i]) *place_for(as_string(old[i])->text, as_string(old[i])->size) = old[i];
    free(old);
}

void strings_close(void) { free(table.places); }

Value new_string(const char *text, int64_t size) {
    if (2 * table.count >= table.size) grow_table();
    Value *place = place_for(text, size);
    if (*place) return *place;
    String *made = as_string(allocate_permanent(KIND_STRING, CLASS_STR, 3 + size / 8));
    made->hash = -1;
    made->size = size;
    memcpy(made->text, text, size);
    for (int64_t i = 0; i < size; i++) made->length += (text[i] & 0xc0) != 0x80;
    table.count++;
    return *place = (Value)made;
}

int64_t string_hash(Value v) {
    if (as_string(v)->hash == -1) as_string(v)->hash = wide_int_of(HOST("hash", v));
    return as_string(v)->hash;
}

// UTF-8 sorts as its code points do.
int string_order(Value a, Value b) {
    String *left = as_string(a), *right = as_string(b);
    int order = memcmp(left->text, right->text, MIN(left->size, right->size));
    return order ? order : left->size - right->size;
}

Value string_item(Value v, Value index) {
    String *string = as_string(v);
    if (string->size != string->length) return HOST("getitem", v, index);
    if (!is_kind(index, KIND_SLICE))
        return new_string(string->text + checked_position(index, string->size), 1);
    Selection picked = select_slice(index, string->size);
    char *text = scratch(picked.count);
    for (int64_t i = 0; i < picked.count; i++)
        text[i] = string->text[picked.start + i * picked.step];
    return new_string(text, picked.count);
}

Value string_of_int(Value v) {
    if (!is_int(v)) return HOST("str", v);
    char digits[24], *end = digits + sizeof digits, *start = end;
    for (int64_t n = llabs(int_of(v)); n || start == end; n /= 10) *--start = '0' + n % 10;
    if (v < 0) *--start = '-';
    return new_string(start, end - start);
}

// In the form of a UUID, with its last digits first, since games cut names short.
Value string_of_serial(Value v) {
    char text[] = "00000000-0000-4000-8000-000000000000";
    for (int64_t n = int_of(v), i = 0; n && i < 12; n /= 10, i++) {
        text[sizeof text - 2 - i] = '0' + n % 10;
        if (i < 8) text[i] = '0' + n % 10;
    }
    return new_string(text, sizeof text - 1);
}

static NOINLINE Value text_of_subclass(Value v) {
    if (is_kind(v = unwrapped(v), KIND_STRING)) return v;
    if (!is_subclass(class_id_of(known(v)), CLASS_STR)) raise_error(CLASS_TYPE_ERROR);
    return HOST("text", v);
}

// For what needs a string, and may be given a member of an enum or one of NumPy's.
Value plain_string(Value v) { return is_kind(v, KIND_STRING) ? v : text_of_subclass(v); }

static Value join(String *separator, int64_t count, const Value *parts) {
    int64_t size = 0;
    for (int64_t i = 0; i < count; i++)
        size += as_string(plain_string(parts[i]))->size + separator->size;
    char *text = scratch(size), *end = text;
    for (int64_t i = 0; i < count; i++) {
        String *part = as_string(plain_string(parts[i]));
        if (i) end = (char *)memcpy(end, separator->text, separator->size) + separator->size;
        end = (char *)memcpy(end, part->text, part->size) + part->size;
    }
    return new_string(text, end - text);
}

Value string_join(Value separator, Value list) {
    return join(as_string(plain_string(separator)), list_length(list), list_items(list));
}

Value string_concatenate(int count, const Value *parts) {
    return join(as_string(NAME("")), count, parts);
}

static int64_t find_text(const String *string, const String *part, int64_t from) {
    for (int64_t i = from; i + part->size <= string->size; i++)
        if (string->text[i] == part->text[0] && !memcmp(string->text + i, part->text, part->size))
            return i;
    return -1;
}

Value string_contains(Value v, Value part) {
    part = plain_string(part);
    return BOOL(!as_string(part)->size || find_text(as_string(v), as_string(part), 0) >= 0);
}

Value string_has_affix(Value v, Value affix, Value at_end) {
    if (!is_kind(v, KIND_STRING) || !is_kind(affix, KIND_STRING)) return NOT_IMPLEMENTED;
    String *string = as_string(v), *part = as_string(affix);
    int64_t spare = string->size - part->size;
    return BOOL(spare >= 0 &&
                !memcmp(string->text + (at_end == TRUE) * spare, part->text, part->size));
}

Value string_split(Value v, Value separator) {
    if (!is_kind(v, KIND_STRING) || !is_kind(separator, KIND_STRING) || !as_string(separator)->size)
        return NOT_IMPLEMENTED;
    String *string = as_string(v);
    Value parts = new_list(0, NULL);
    int64_t start = 0;
    for (int64_t end; (end = find_text(string, as_string(separator), start)) >= 0;) {
        list_append(parts, new_string(string->text + start, end - start));
        start = end + as_string(separator)->size;
    }
    list_append(parts, new_string(string->text + start, string->size - start));
    return parts;
}
