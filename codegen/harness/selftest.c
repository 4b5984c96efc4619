/* Checks the public functions against vectors from Sage and PARI, on every back end of this build. */
#include "harness-config.h"
#include "selftest-vectors.h"

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) check(condition, #condition, __LINE__)

#ifdef HAS_PAIRING
enum { MAX_BYTES = LIB(GT_BYTES) + LIB(G2_BYTES) + SCALAR_BYTES + 64 };
#else
enum { MAX_BYTES = LIB(G1_BYTES) + SCALAR_BYTES + 64 };
#endif

typedef struct {
    uint8_t data[MAX_BYTES];
    size_t len;
} bytes;

static int passed, failed;

static void check(int holds, const char *text, int line) {
    if (holds) passed++;
    else failed++, printf("FAILED on %s, line %d: %s\n", LIB(backend)(), line, text);
}

static int nibble(char c) { return c <= '9' ? c - '0' : c - 'a' + 10; }

static bytes from_hex(const char *hex) {
    bytes out = {{0}, 0};
    for (; hex[0] && out.len < MAX_BYTES; hex += 2) out.data[out.len++] = (uint8_t)(nibble(hex[0]) << 4 | nibble(hex[1]));
    return out;
}

/* g_is(x, hex) says whether x has these bytes, and g_read(x, hex) returns the error of from_bytes. */
#define DEFINE_CODEC(g, size)                                                      \
    static int g##_is(const LIB(g) * x, const char *hex) {                         \
        bytes expected = from_hex(hex);                                            \
        uint8_t actual[size];                                                      \
        LIB(g##_to_bytes)(actual, x);                                              \
        return expected.len == size && memcmp(actual, expected.data, size) == 0;   \
    }                                                                              \
    static int g##_read(LIB(g) * x, const char *hex) {                             \
        bytes in = from_hex(hex);                                                  \
        return LIB(g##_from_bytes)(x, in.data, in.len);                            \
    }

/* The first rows of the multiples are those by 0, 1, 2 and r - 1. */
#define DEFINE_GROUP_TEST(g)                                                       \
    static void g##_test(void) {                                                   \
        LIB(g) generator, x, y;                                                    \
        LIB(g##_generator)(&generator);                                            \
        for (size_t i = 0; i < COUNT(g##_multiples); i++) {                        \
            bytes scalar = from_hex(g##_multiples[i][0]);                          \
            LIB(g##_mul)(&x, &generator, scalar.data, scalar.len);                 \
            CHECK(g##_is(&x, g##_multiples[i][1]));                                \
            CHECK(g##_read(&y, g##_multiples[i][1]) == LIB(OK) && LIB(g##_equal)(&x, &y)); \
        }                                                                          \
        for (size_t i = 0; i < COUNT(g##_refusals); i++)                           \
            CHECK(g##_read(&x, g##_refusals[i][1]) == from_hex(g##_refusals[i][0]).data[0]); \
        LIB(g##_add)(&x, &generator, &generator);                                  \
        CHECK(g##_is(&x, g##_multiples[2][1]) && !LIB(g##_equal)(&x, &generator)); \
        LIB(g##_neg)(&y, &generator);                                              \
        CHECK(g##_is(&y, g##_multiples[3][1]) && !LIB(g##_is_infinity)(&y));       \
        LIB(g##_add)(&x, &x, &y);                                                  \
        CHECK(LIB(g##_equal)(&x, &generator));                                     \
        LIB(g##_add)(&y, &x, &y);                                                  \
        CHECK(LIB(g##_is_infinity)(&y));                                           \
        LIB(g##_add)(&x, &y, &x);                                                  \
        CHECK(LIB(g##_equal)(&x, &generator));                                     \
        LIB(g##_mul)(&x, &y, (const uint8_t *)"\x07", 1);                          \
        CHECK(LIB(g##_is_infinity)(&x));                                           \
    }

#if LIB(HAS_ENCODINGS)
/* A row of the encodings has both forms of the multiple in the same row. */
#define DEFINE_ENCODING_TEST(g, size)                                              \
    static void g##_encoding_test(void) {                                          \
        LIB(g) x;                                                                  \
        uint8_t out[size];                                                         \
        for (size_t i = 0; i < 2 * COUNT(g##_encodings); i++) {                    \
            bytes in = from_hex(g##_encodings[i / 2][i % 2]);                      \
            CHECK(LIB(g##_deserialize)(&x, in.data, in.len) == LIB(OK));           \
            CHECK(g##_is(&x, g##_multiples[i / 2][1]));                            \
            (i % 2 ? LIB(g##_serialize) : LIB(g##_compress))(out, &x);             \
            CHECK(memcmp(out, in.data, in.len) == 0);                              \
        }                                                                          \
        for (size_t i = 0; i < COUNT(g##_encoding_refusals); i++) {                \
            bytes error = from_hex(g##_encoding_refusals[i][0]), in = from_hex(g##_encoding_refusals[i][1]); \
            CHECK(LIB(g##_deserialize)(&x, in.data, in.len) == error.data[0]);     \
        }                                                                          \
    }
#else
#define DEFINE_ENCODING_TEST(g, size)
#endif

DEFINE_CODEC(g1, LIB(G1_BYTES))
DEFINE_GROUP_TEST(g1)
DEFINE_ENCODING_TEST(g1, LIB(G1_BYTES))

#ifdef HAS_PAIRING
DEFINE_CODEC(g2, LIB(G2_BYTES))
DEFINE_CODEC(gt, LIB(GT_BYTES))
DEFINE_GROUP_TEST(g2)
DEFINE_ENCODING_TEST(g2, LIB(G2_BYTES))

static void test_gt(void) {
    LIB(gt) generator, e, f;
    LIB(gt_generator)(&generator);
    for (size_t i = 0; i < COUNT(gt_powers); i++) {
        bytes scalar = from_hex(gt_powers[i][0]);
        LIB(gt_pow)(&e, &generator, scalar.data, scalar.len);
        CHECK(gt_is(&e, gt_powers[i][1]));
    }
    CHECK(gt_read(&f, gt_powers[COUNT(gt_powers) - 1][1]) == LIB(OK) && LIB(gt_equal)(&e, &f));
    LIB(gt_inverse)(&f, &f);
    LIB(gt_mul)(&f, &e, &f);
    CHECK(LIB(gt_is_one)(&f) && !LIB(gt_is_one)(&generator));
    uint8_t constant[LIB(GT_BYTES)] = {0};
    CHECK(LIB(gt_from_bytes)(&e, constant, sizeof constant) == LIB(ERROR_SUBGROUP));
    constant[LIB(FP_BYTES) - 1] = 2;
    CHECK(LIB(gt_from_bytes)(&e, constant, sizeof constant) == LIB(ERROR_SUBGROUP));
}

static void test_pairing(void (*pairing)(LIB(gt) *, const LIB(g1) *, const LIB(g2) *)) {
    LIB(g1) p, no_p;
    LIB(g2) q, no_q;
    LIB(gt) e, generator;
    for (size_t i = 0; i < COUNT(pairings); i++) {
        CHECK(g1_read(&p, pairings[i][0]) == LIB(OK));
        CHECK(g2_read(&q, pairings[i][1]) == LIB(OK));
        pairing(&e, &p, &q);
        CHECK(gt_is(&e, pairings[i][2]));
    }
    LIB(g1_generator)(&p), LIB(g2_generator)(&q), LIB(gt_generator)(&generator);
    pairing(&e, &p, &q);
    CHECK(LIB(gt_equal)(&e, &generator));
    LIB(g1_infinity)(&no_p), LIB(g2_infinity)(&no_q);
    pairing(&e, &no_p, &q);
    CHECK(LIB(gt_is_one)(&e));
    pairing(&e, &p, &no_q);
    CHECK(LIB(gt_is_one)(&e));
}

/* Every size that takes its own path, with infinity among the points. */
static void test_product_and_batch(void) {
    enum { PAIRS = 15 };
    static const size_t sizes[] = {0, 1, 7, PAIRS};
    static LIB(g1) ps[PAIRS];
    static LIB(g2) qs[PAIRS];
    static LIB(gt) expected[PAIRS], actual[PAIRS + 1], product;
    for (size_t i = 0; i < PAIRS; i++) {
        const char *const *row = pairings[i % 3 % COUNT(pairings)];
        if (i < 3) CHECK(!g1_read(ps + i, row[0]) && !g2_read(qs + i, row[1]) && !gt_read(expected + i, row[2]));
        else ps[i] = ps[i % 3], qs[i] = qs[i % 3], expected[i] = expected[i % 3];
        if (i % 7 == 3) LIB(g1_infinity)(ps + i), LIB(gt_one)(expected + i);
        if (i % 7 == 5) LIB(g2_infinity)(qs + i), LIB(gt_one)(expected + i);
    }
    for (size_t s = 0; s < COUNT(sizes); s++) {
        size_t n = sizes[s];
        LIB(gt_one)(&product);
        for (size_t i = 0; i < n; i++) LIB(gt_mul)(&product, &product, expected + i);
        LIB(pairing_product)(actual + n, n ? ps : NULL, n ? qs : NULL, n);
        /* The batch must leave the product, just after its outputs, alone. */
        if (n != PAIRS || strcmp(LIB(backend)(), "ifma") == 0) {
            LIB(pairing_batch)(actual, ps, qs, n);
            for (size_t i = 0; i < n; i++) CHECK(LIB(gt_equal)(actual + i, expected + i));
        }
        CHECK(LIB(gt_equal)(actual + n, &product));
    }
}
#endif

int main(void) {
    for (const backend *const *b = LIB(backends); *b; b++) {
        if (!LIB(cpu_runs)(*b)) {
            printf("%s, %s: skipped, since this CPU cannot run it\n", CURVE_NAME, (*b)->name);
            continue;
        }
        int passed_before = passed, failed_before = failed;
        LIB(use_backend)(*b);
        g1_test();
#if LIB(HAS_ENCODINGS)
        g1_encoding_test();
#endif
#ifdef HAS_PAIRING
        g2_test();
#if LIB(HAS_ENCODINGS)
        g2_encoding_test();
#endif
        test_gt();
        test_pairing(LIB(pairing));
        test_pairing(LIB(pairing_net));
        test_product_and_batch();
#endif
        printf("%s, %s: %d checks passed, %d failed\n", CURVE_NAME, (*b)->name, passed - passed_before, failed - failed_before);
    }
    return failed != 0;
}
