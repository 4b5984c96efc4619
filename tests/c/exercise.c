/* Calls every public function with outputs that alias inputs and with buffers of the exact size, from many threads
 * at once, on each back end. Every thread and back end must give the same digest, which is printed. */
#define _POSIX_C_SOURCE 200809L
#include "driver.h"

#include <pthread.h>

enum { THREADS = 4, PAIRS = 9 };

static void absorb(uint64_t *digest, const void *data, size_t len) {
    for (size_t i = 0; i < len; i++) *digest = (*digest ^ ((const uint8_t *)data)[i]) * 0x100000001b3u;
}

/* `call` writes to `out`, which is first a new object, and then the input `shared` itself. */
#define ALIASED(g, shared, call)                  \
    do {                                          \
        LIB(g) apart, saved = shared, *out = &apart; \
        call;                                     \
        out = &shared;                            \
        call;                                     \
        REQUIRE(LIB(g##_equal)(&apart, &shared)); \
        absorb(digest, &apart, sizeof apart);     \
        shared = saved;                           \
    } while (0)

#define ROUND_TRIP(g, size, write, read)                           \
    do {                                                           \
        uint8_t *data = malloc(size);                              \
        LIB(g) back;                                               \
        LIB(g##_##write)(data, &x);                                \
        REQUIRE(LIB(g##_##read)(&back, data, size) == LIB(OK));    \
        REQUIRE(LIB(g##_##read)(&back, data + 1, size - 1) == LIB(ERROR_LENGTH)); \
        REQUIRE(LIB(g##_##read)(&back, NULL, 0) == LIB(ERROR_LENGTH)); \
        REQUIRE(LIB(g##_equal)(&back, &x));                        \
        absorb(digest, data, size);                                \
        free(data);                                                \
    } while (0)

#define DEFINE_EXERCISE(g, G, add, negate, multiply, more)                     \
    static void exercise_##g(uint64_t *digest, uint64_t *state) {              \
        LIB(g) x, y;                                                           \
        random_##g(&x, state), random_##g(&y, state);                          \
        ALIASED(g, x, LIB(g##_##add)(out, &x, &y));                            \
        ALIASED(g, y, LIB(g##_##add)(out, &x, &y));                            \
        ALIASED(g, x, LIB(g##_##add)(out, &x, &x));                            \
        ALIASED(g, x, LIB(g##_##negate)(out, &x));                             \
        ALIASED(g, x, LIB(g##_##multiply)(out, &x, NULL, 0));                  \
        uint8_t *scalar = malloc(2 * SCALAR_BYTES + 1);                        \
        fill_random(scalar, 2 * SCALAR_BYTES + 1, state);                      \
        ALIASED(g, x, LIB(g##_##multiply)(out, &x, scalar, 2 * SCALAR_BYTES + 1)); \
        free(scalar);                                                          \
        ROUND_TRIP(g, LIB(G##_BYTES), to_bytes, from_bytes);                   \
        more                                                                   \
    }

#define ENCODINGS(g, G)                                              \
    IF_ENCODINGS(ROUND_TRIP(g, LIB(G##_BYTES), serialize, deserialize); \
                 ROUND_TRIP(g, LIB(G##_COMPRESSED_BYTES), compress, deserialize);)

DEFINE_EXERCISE(g1, G1, add, neg, mul, ENCODINGS(g1, G1))
DEFINE_EXERCISE(g2, G2, add, neg, mul, ENCODINGS(g2, G2))
DEFINE_EXERCISE(gt, GT, mul, inverse, pow, )

static void exercise_pairings(uint64_t *digest, uint64_t *state) {
    LIB(g1) ps[PAIRS];
    LIB(g2) qs[PAIRS];
    LIB(gt) values[PAIRS], products[PAIRS + 1], e;
    random_g1(ps, state), random_g2(qs, state);
    for (int i = 1; i < PAIRS; i++) LIB(g1_add)(ps + i, ps + i - 1, ps), LIB(g2_add)(qs + i, qs + i - 1, qs + i - 1);
    LIB(g1_infinity)(ps + 1), LIB(g2_infinity)(qs + 4), LIB(gt_one)(products);
    for (int i = 0; i < PAIRS; i++) {
        LIB(pairing)(values + i, ps + i, qs + i);
        LIB(gt_mul)(products + i + 1, products + i, values + i);
    }
    absorb(digest, values, sizeof values);
    LIB(pairing_net)(&e, ps, qs);
    REQUIRE(LIB(gt_equal)(&e, values));
    static const size_t counts[] = {0, 2, PAIRS};
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        size_t n = counts[c];
        LIB(g1) *p = exact_copy(ps, n * sizeof *p);
        LIB(g2) *q = exact_copy(qs, n * sizeof *q);
        LIB(gt) *outs = malloc(n * sizeof *outs);
        LIB(pairing_product)(&e, p, q, n);
        REQUIRE(LIB(gt_equal)(&e, products + n));
        LIB(pairing_batch)(outs, p, q, n);
        for (size_t i = 0; i < n; i++) REQUIRE(LIB(gt_equal)(outs + i, values + i));
        free(p), free(q), free(outs);
    }
}

static pthread_barrier_t start;

static void *exercise(void *digest) {
    uint64_t state = 1;
    pthread_barrier_wait(&start);
    exercise_g1(digest, &state), exercise_g2(digest, &state), exercise_gt(digest, &state);
    exercise_pairings(digest, &state);
    return NULL;
}

static uint64_t in_threads(unsigned count) {
    pthread_t threads[THREADS];
    uint64_t digests[THREADS] = {0};
    REQUIRE(pthread_barrier_init(&start, NULL, count) == 0);
    for (unsigned i = 0; i < count; i++) REQUIRE(pthread_create(threads + i, NULL, exercise, digests + i) == 0);
    for (unsigned i = 0; i < count; i++) REQUIRE(pthread_join(threads[i], NULL) == 0 && digests[i] == digests[0]);
    pthread_barrier_destroy(&start);
    return digests[0];
}

/* With an argument, one thread. Otherwise the first threads also race to choose the back end. */
int main(int argc, char **argv) {
    unsigned count = argc > 1 && argv[1] ? 1 : THREADS;
    uint64_t digest = in_threads(count);
    const backend *first = LIB(current_backend)();
    for (const backend *const *b = LIB(backends); *b; b++)
        if (*b != first && LIB(cpu_runs)(*b)) {
            LIB(use_backend)(*b);
            REQUIRE(in_threads(count) == digest);
        }
    printf("%016llx\n", (unsigned long long)digest);
    return 0;
}
