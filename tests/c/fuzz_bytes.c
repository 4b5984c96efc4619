/* A libFuzzer target for from_bytes and deserialize, on every back end that the CPU runs.
 *
 * Byte 0 picks the group and the format. If its top bit is set, the rest is the input. Otherwise the input is the
 * encoding of a multiple of the generator, by byte 1, and the rest is pairs of a position and a mask to flip there:
 * chance alone would never reach a valid element.
 */
#include "driver.h"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#include "selftest-vectors.h"

static uint8_t r_less_1[SCALAR_BYTES];
static size_t r_len;
static unsigned long outcomes[LIB(ERROR_FLAGS) + 1];

static void report(void) {
    fprintf(stderr, "outcomes by error code:");
    for (size_t i = 0; i < sizeof outcomes / sizeof *outcomes; i++) fprintf(stderr, " %lu", outcomes[i]);
    fprintf(stderr, "\n");
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    for (const char *hex = g1_multiples[3][0]; *hex; hex += 2) REQUIRE(sscanf(hex, "%2hhx", r_less_1 + r_len++) == 1);
    return atexit(report);
}

/* The order is checked by doubling and adding, since mul and pow may rely on it. */
#define DEFINE_GROUP(g, add, neutral, multiply)                         \
    static int has_order_r_##g(const LIB(g) * x) {                      \
        LIB(g) total, zero;                                             \
        LIB(g##_##neutral)(&zero), total = zero;                        \
        for (size_t bit = 0; bit < 8 * r_len; bit++) {                  \
            LIB(g##_##add)(&total, &total, &total);                     \
            if (r_less_1[bit / 8] << bit % 8 & 0x80) LIB(g##_##add)(&total, &total, x); \
        }                                                               \
        LIB(g##_##add)(&total, &total, x);                              \
        return LIB(g##_equal)(&total, &zero);                           \
    }                                                                   \
    static const LIB(g) * multiple_##g(uint8_t n) {                     \
        static LIB(g) table[256];                                       \
        static uint8_t is_known[256];                                   \
        if (!is_known[n]) LIB(g##_generator)(table + n), LIB(g##_##multiply)(table + n, table + n, &n, 1); \
        is_known[n] = 1;                                                \
        return table + n;                                               \
    }

DEFINE_GROUP(g1, add, infinity, mul)
DEFINE_GROUP(g2, add, infinity, mul)
DEFINE_GROUP(gt, mul, one, pow)

#define DEFINE_TARGET(name, g, size, write, read, rewrite)                                  \
    static void name(const uint8_t *data, size_t len) {                                     \
        uint8_t valid[size], again[LIB(GT_BYTES) + LIB(G2_BYTES)];                          \
        int is_raw = data[0] & 0x80, errors[4], count = 0;                                  \
        LIB(g##_##write)(valid, multiple_##g(data[1]));                                     \
        size_t n = is_raw ? len - 1 : size;                                                 \
        uint8_t *in = exact_copy(is_raw ? data + 1 : valid, n);                             \
        for (size_t i = 2; !is_raw && i + 1 < len; i += 2) in[(data[i] + 128 * (i - 2)) % n] ^= data[i + 1]; \
        int is_known = n == size && !memcmp(in, valid, n);                                  \
        for (const backend *const *b = LIB(backends); *b; b++) {                            \
            if (!LIB(cpu_runs)(*b)) continue;                                               \
            LIB(use_backend)(*b);                                                           \
            LIB(g) x = *multiple_##g(1);                                                    \
            int error = errors[count++] = LIB(g##_##read)(&x, in, n);                       \
            REQUIRE(error == errors[0] && error >= 0 && error <= LIB(ERROR_FLAGS));         \
            REQUIRE(error ? !is_known && LIB(g##_equal)(&x, multiple_##g(1)) : is_known || has_order_r_##g(&x)); \
            if (error) continue;                                                            \
            (rewrite)(again, &x);                                                           \
            REQUIRE(memcmp(again, in, n) == 0);                                             \
        }                                                                                   \
        outcomes[errors[0]]++;                                                              \
        free(in);                                                                           \
    }

#define DEFINE_PLAIN(g, G) DEFINE_TARGET(fuzz_##g, g, LIB(G##_BYTES), to_bytes, from_bytes, LIB(g##_to_bytes))
#define DEFINE_FLAGGED(g, G, size, write)                           \
    DEFINE_TARGET(fuzz_##g##_##write, g, LIB(G##size), write, deserialize, \
                  n == LIB(G##_BYTES) ? LIB(g##_serialize) : LIB(g##_compress))

DEFINE_PLAIN(g1, G1)
DEFINE_PLAIN(g2, G2)
DEFINE_PLAIN(gt, GT)
#if LIB(HAS_ENCODINGS)
DEFINE_FLAGGED(g1, G1, _BYTES, serialize)
DEFINE_FLAGGED(g2, G2, _BYTES, serialize)
DEFINE_FLAGGED(g1, G1, _COMPRESSED_BYTES, compress)
DEFINE_FLAGGED(g2, G2, _COMPRESSED_BYTES, compress)
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    static void (*const targets[])(const uint8_t *, size_t) = {
        fuzz_g1, fuzz_g2, fuzz_gt, IF_ENCODINGS(fuzz_g1_serialize, fuzz_g2_serialize, fuzz_g1_compress, fuzz_g2_compress)};
    if (len >= 2) targets[(data[0] & 0x7f) % (sizeof targets / sizeof *targets)](data, len);
    return 0;
}
