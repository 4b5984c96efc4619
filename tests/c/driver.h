/* Shared by the C test programs. They are compiled against one generated library, of a curve with a pairing. */
#include "harness-config.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

#if LIB(HAS_ENCODINGS)
#define IF_ENCODINGS(...) __VA_ARGS__
#else
#define IF_ENCODINGS(...)
#endif

/* Marsaglia's xorshift. The state must not be 0. */
INLINE void fill_random(uint8_t *out, size_t len, uint64_t *state) {
    for (size_t i = 0; i < len; i++) {
        *state ^= *state << 13, *state ^= *state >> 7, *state ^= *state << 17;
        out[i] = (uint8_t)(*state >> 32);
    }
}

#define DEFINE_RANDOM(g, multiply)                      \
    INLINE void random_##g(LIB(g) * out, uint64_t *state) { \
        uint8_t scalar[SCALAR_BYTES];                   \
        fill_random(scalar, sizeof scalar, state);      \
        LIB(g##_generator)(out);                        \
        LIB(g##_##multiply)(out, out, scalar, sizeof scalar); \
    }

DEFINE_RANDOM(g1, mul)
DEFINE_RANDOM(g2, mul)
DEFINE_RANDOM(gt, pow)

/* A copy on the heap, so that a sanitizer sees one byte too many. */
INLINE void *exact_copy(const void *data, size_t len) {
    void *copy = malloc(len);
    REQUIRE(copy || !len);
    return len ? memcpy(copy, data, len) : copy;
}

INLINE const backend *backend_named(const char *name) {
    const backend *const *b = LIB(backends);
    while (*b && strcmp((*b)->name, name)) b++;
    REQUIRE(*b);
    return *b;
}
