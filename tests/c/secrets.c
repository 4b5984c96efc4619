/* Run under valgrind, with the back ends as arguments. Secrets are marked undefined, so that memcheck reports each
 * branch or address that depends on one. Prints the calls in which it did. */
#include "driver.h"

#include <valgrind/memcheck.h>

#define SECRET(x) VALGRIND_MAKE_MEM_UNDEFINED(&(x), sizeof(x))

static int is_secret(const void *x, size_t size) {
    uint8_t *bits = calloc(size, 1), any = 0;
    REQUIRE(VALGRIND_GET_VBITS(x, bits, size) == 1);
    for (size_t i = 0; i < size; i++) any |= bits[i];
    free(bits);
    return any != 0;
}

/* The result must come out undefined: otherwise the secret never went in, and the check would be empty. */
#define WATCH(result, name, call)                                                    \
    do {                                                                             \
        unsigned before = VALGRIND_COUNT_ERRORS;                                     \
        memset(&(result), 0, sizeof(result));                                        \
        call;                                                                        \
        if (VALGRIND_COUNT_ERRORS != before) printf("leak %s %s\n", LIB(backend)(), name); \
        else REQUIRE(is_secret(&(result), sizeof(result)));                          \
        calls++;                                                                     \
    } while (0)

#define WRITE_AND_READ(g, size, write, read)                    \
    do {                                                        \
        uint8_t data[size];                                     \
        WATCH(data, #g "_" #write, LIB(g##_##write)(data, &x)); \
        SECRET(data);                                           \
        WATCH(out, #g "_" #read, REQUIRE(LIB(g##_##read)(&out, data, size) == LIB(OK))); \
    } while (0)

#define DEFINE_WATCH(g, G, add, negate, multiply, is_neutral, more)                      \
    static void watch_##g(void) {                                                        \
        LIB(g) x, out;                                                                   \
        uint8_t scalar[SCALAR_BYTES + 9];                                                \
        uint64_t state = 1;                                                              \
        int answer;                                                                      \
        LIB(g##_generator)(&x), fill_random(scalar, sizeof scalar, &state);              \
        SECRET(scalar), SECRET(x);                                                       \
        WATCH(out, #g "_" #multiply, LIB(g##_##multiply)(&out, &x, scalar, sizeof scalar)); \
        WATCH(out, #g "_" #multiply, LIB(g##_##multiply)(&out, &x, scalar, SCALAR_BYTES)); \
        WATCH(out, #g "_" #add, LIB(g##_##add)(&out, &x, &x));                           \
        WATCH(out, #g "_" #negate, LIB(g##_##negate)(&out, &x));                         \
        WATCH(answer, #g "_equal", answer = LIB(g##_equal)(&out, &x));                   \
        WATCH(answer, #g "_" #is_neutral, answer = LIB(g##_##is_neutral)(&x));           \
        WRITE_AND_READ(g, LIB(G##_BYTES), to_bytes, from_bytes);                         \
        more                                                                             \
    }

#define ENCODINGS(g, G)                                                  \
    IF_ENCODINGS(WRITE_AND_READ(g, LIB(G##_BYTES), serialize, deserialize); \
                 WRITE_AND_READ(g, LIB(G##_COMPRESSED_BYTES), compress, deserialize);)

static int calls;

DEFINE_WATCH(g1, G1, add, neg, mul, is_infinity, ENCODINGS(g1, G1))
DEFINE_WATCH(g2, G2, add, neg, mul, is_infinity, ENCODINGS(g2, G2))
DEFINE_WATCH(gt, GT, mul, inverse, pow, is_one, )

/* Nine pairs fill the eight lanes, and leave one over. */
static void watch_pairings(void) {
    enum { PAIRS = 9 };
    LIB(g1) ps[PAIRS];
    LIB(g2) qs[PAIRS];
    LIB(gt) e, values[PAIRS];
    for (int i = 0; i < PAIRS; i++) LIB(g1_generator)(ps + i), LIB(g2_generator)(qs + i);
    SECRET(ps), SECRET(qs);
    WATCH(e, "pairing", LIB(pairing)(&e, ps, qs));
    WATCH(e, "pairing_net", LIB(pairing_net)(&e, ps, qs));
    WATCH(e, "pairing_product", LIB(pairing_product)(&e, ps, qs, 2));
    WATCH(e, "pairing_product", LIB(pairing_product)(&e, ps, qs, PAIRS));
    WATCH(values, "pairing_batch", LIB(pairing_batch)(values, ps, qs, PAIRS));
}

int main(int argc, char **argv) {
    REQUIRE(RUNNING_ON_VALGRIND);
    for (int i = 1; i < argc; i++) {
        /* Valgrind runs ADX instructions, though its CPUID denies them. */
        LIB(use_backend)(backend_named(argv[i]));
        watch_g1(), watch_g2(), watch_gt(), watch_pairings();
    }
    printf("watched %d calls\n", calls);
    return 0;
}
