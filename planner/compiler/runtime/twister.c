// The Mersenne Twister behind `random`. Its state is an array of 624 words and then a position,
// which is how `random.getstate()` lists it.
#include "runtime.h"

enum { WORDS = 624, MIDDLE = 397 };

static void twist(uint32_t *words) {
    for (int i = 0; i < WORDS; i++) {
        uint32_t joined = (words[i] & 0x80000000) | (words[(i + 1) % WORDS] & 0x7fffffff);
        words[i] = words[(i + MIDDLE) % WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908b0df : 0);
    }
    words[WORDS] = 0;
}

// Stirs the word at `*place` with the one before it, and moves on.
static void stir(uint32_t *words, int *place, uint32_t factor, uint32_t offset) {
    uint32_t before = words[*place - 1];
    words[*place] = (words[*place] ^ (before ^ before >> 30) * factor) + offset;
    if (++*place == WORDS) words[0] = words[WORDS - 1], *place = 1;
}

// Fills a new array as `random.seed` does for a number of up to 32 bits.
void twister_seed(Value state, Value key) {
    uint32_t *words = (uint32_t *)cells_of(as_array(state));
    int place = 1;
    words[0] = 19650218;
    for (int i = 1; i < WORDS; i++) words[i] = 1812433253 * (words[i - 1] ^ words[i - 1] >> 30) + i;
    for (int i = 0; i < WORDS; i++) stir(words, &place, 1664525, int_of(key));
    for (int i = 1; i < WORDS; i++) stir(words, &place, 1566083941, -place);
    words[0] = 0x80000000, words[WORDS] = WORDS;
}

// The next 32 bits.
Value twister_next(Value state) {
    open_bytes(as_array(state)->buffer);
    uint32_t *words = (uint32_t *)cells_of(as_array(state));
    if (words[WORDS] >= WORDS) twist(words);
    uint32_t bits = words[words[WORDS]++];
    bits ^= bits >> 11;
    bits ^= bits << 7 & 0x9d2c5680;
    bits ^= bits << 15 & 0xefc60000;
    return INT(bits ^ bits >> 18);
}
