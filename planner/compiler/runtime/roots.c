// Finds the variables of a game's memory as steps write to them, by way of the journal.
#include "runtime.h"

#include <stdlib.h>

Memory memory;

enum { INNER_SLOTS = 4 * MOST_VARIABLES, DEEPEST_OWNED = 8, UUID_LENGTH = 36 };

// For each permanent word, the offset of the root behind which it lay when it was first seen. A
// root also has that of its instance, and its variable once it has one.
static struct Owner {
    int32_t root, holder, variable;
} *owners;
static Value *scanned_to;

bool is_awake[MOST_VARIABLES];

static struct {
    uint64_t name;
    int32_t variable;
} inner[INNER_SLOTS];

INLINE struct Owner *owner_of(const void *place) { return &owners[(Value *)place - heap.base]; }

static bool is_container(Kind kind) {
    return kind == KIND_BYTES || kind == KIND_STORE || (kind >= KIND_ARRAY && kind <= KIND_SET);
}

static void claim(Value v, int32_t root, int depth) {
    if (!v || !is_object(v) || !is_permanent(v) || !is_container(kind_of(v))) return;
    if (!depth || owner_of((Value *)v)->root) return;
    Kind kind = kind_of(v);
    int64_t values = kind == KIND_BYTES ? 0 : kind == KIND_ARRAY ? 1 : words_of(v);
    for (int64_t i = 0; i <= values; i++) owner_of((Value *)v + i)->root = root;
    for (int64_t i = 0; i < values; i++) claim(items_of(v)[i], root, depth - (kind != KIND_STORE));
}

// The host copies objects as they are first needed, so the permanent region grows.
static void claim_all(Kind kind) {
    for (Value *object = scanned_to; object < heap.permanent_top;
         object += 1 + words_of((Value)object)) {
        if (kind_of((Value)object) != kind || (Value)object == serial_cell) continue;
        int32_t holder = kind == KIND_INSTANCE ? object - heap.base : 0;
        for (Value *place = object + 1 + !!holder; place <= object + words_of((Value)object);
             place++) {
            *owner_of(place) = (struct Owner){place - heap.base, holder, 0};
            claim(*place, place - heap.base, DEEPEST_OWNED);
        }
    }
}

// Attributes come first, since a global that shares a list with one is mostly a table of levels.
static void scan(void) {
    claim_all(KIND_INSTANCE), claim_all(KIND_CELL);
    scanned_to = heap.permanent_top;
}

bool roots_open(void) {
    owners = calloc(heap.history - heap.base, sizeof *owners);
    scanned_to = heap.base, memory.count = 1;
    if (owners) scan();
    return owners;
}

__attribute__((destructor)) static void roots_close(void) { free(owners); }

static void notice(Value *place) {
    if (place >= scanned_to) scan();
    int32_t offset = owner_of(place)->root;
    struct Owner *root = &owners[offset];
    if (offset && !root->variable && memory.count < MOST_VARIABLES) {
        memory.variables[root->variable = memory.count] = (MemoryVariable){
            .root = memory.count, .holder = root->holder, .place = heap.base + offset};
        memory.count++, memory.roots++;
        owners[root->holder].holder = root->holder;
    }
    is_awake[root->variable] = true;
}

bool has_lost_a_life(void) {
    MemoryVariable *life = &memory.variables[memory.life];
    return memory.life && is_int(*life->place) &&
           (int_of(*life->place) - life->first_number) * memory.loss > 0;
}

// The loss of a life sets the whole level up again, and leads to no state.
void notice_writes(const Write *since) {
    if (!owners || has_lost_a_life()) return;
    for (const Write *write = since; write < heap.journal; write++)
        if ((Value *)write->address < heap.history) notice((Value *)(write->address & ~1));
}

// The old instance that has an attribute at that place, or 0.
Value holder_of(const Value *place) {
    bool is_known = owners && place < scanned_to && owner_of(place)->holder;
    return is_known ? (Value)(heap.base + owner_of(place)->holder) : 0;
}

bool has_roots(Value instance) { return owner_of((Value *)instance)->holder; }

// The parent itself, once there is no room for more.
int variable_behind(int parent, uint64_t name) {
    name = mix(name, parent) | 1;
    uint64_t slot = (name >> 1) % INNER_SLOTS;
    while (inner[slot].name && inner[slot].name != name) slot = (slot + 1) % INNER_SLOTS;
    if (inner[slot].name) return inner[slot].variable;
    if (memory.count >= MOST_VARIABLES / 2) return parent;
    memory.variables[memory.count] = (MemoryVariable){.root = memory.variables[parent].root};
    inner[slot].name = name;
    return inner[slot].variable = memory.count++;
}

// The engine gives a random name to a sprite that has none. Those go by their layer and first tag.
int variable_of_sprite(int parent, Value sprite) {
    Sprite *s = as_sprite(sprite);
    bool is_text = s->name && is_kind(s->name, KIND_STRING);
    if (is_text && (as_string(s->name)->size != UUID_LENGTH || as_string(s->name)->text[8] != '-'))
        return variable_behind(parent, s->name);
    bool has_tag = s->tags && is_exactly(s->tags, CLASS_LIST) && list_length(s->tags);
    Value tag = has_tag ? list_items(s->tags)[0] : 0;
    return variable_behind(parent, mix(s->layer, is_permanent(tag) ? tag : 0));
}
