/* A statistical test of constant time, after Reparaz, Balasch and Verbauwhede (dudect, DATE 2017).
 *
 * Each call gets either a fixed, extreme secret or a random one, in random order, and Welch's t compares the two
 * sets of times. The last row is a planted leak of one addition, which the test must find.
 * Usage: timing SECONDS_PER_ROW [BACKEND]
 */
#define _POSIX_C_SOURCE 200809L
#include "driver.h"

#include <math.h>
#include <time.h>

enum { POOL = 64, PAIRS = 8, MAX_SAMPLES = 1 << 20, THRESHOLD = 10 };

typedef struct {
    uint8_t scalar[SCALAR_BYTES];
    LIB(g1) p[PAIRS];
    LIB(g2) q[PAIRS];
    LIB(gt) e;
} secrets;

/* Both classes are read from pools of one size, so that the cache treats them alike. */
static secrets pools[2][POOL], in, out;
static LIB(gt) values[PAIRS];

static void time_g1_mul(void) { LIB(g1_mul)(out.p, in.p, in.scalar, SCALAR_BYTES); }
static void time_g2_mul(void) { LIB(g2_mul)(out.q, in.q, in.scalar, SCALAR_BYTES); }
static void time_gt_pow(void) { LIB(gt_pow)(&out.e, &in.e, in.scalar, SCALAR_BYTES); }
static void time_pairing(void) { LIB(pairing)(&out.e, in.p, in.q); }
static void time_pairing_net(void) { LIB(pairing_net)(&out.e, in.p, in.q); }
static void time_pairing_product(void) { LIB(pairing_product)(&out.e, in.p, in.q, PAIRS); }
static void time_pairing_batch(void) { LIB(pairing_batch)(values, in.p, in.q, PAIRS); }

static void time_planted_leak(void) {
    time_g1_mul();
    if (in.scalar[1]) LIB(g1_add)(out.p, in.p, in.p);
}

#define ROW(name) {#name, time_##name}
static const struct {
    const char *name;
    void (*call)(void);
} rows[] = {ROW(g1_mul),      ROW(g2_mul),          ROW(gt_pow),        ROW(pairing),
            ROW(pairing_net), ROW(pairing_product), ROW(pairing_batch), ROW(planted_leak)};

typedef struct {
    double time;
    int is_random;
} sample;

static sample samples[MAX_SAMPLES];

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static int by_time(const void *a, const void *b) {
    double x = ((const sample *)a)->time, y = ((const sample *)b)->time;
    return (x > y) - (x < y);
}

static double welch(size_t count) {
    double n[2] = {0}, mean[2] = {0}, squares[2] = {0};
    for (size_t i = 0; i < count; i++) {
        int c = samples[i].is_random;
        double step = samples[i].time - mean[c];
        mean[c] += step / ++n[c];
        squares[c] += step * (samples[i].time - mean[c]);
    }
    if (n[0] < 30 || n[1] < 30) return 0;
    return fabs(mean[0] - mean[1]) / sqrt(squares[0] / (n[0] - 1) / n[0] + squares[1] / (n[1] - 1) / n[1]);
}

/* Interrupts only add time, so t is taken on the fastest samples, for several cuts. */
static double largest_t(size_t count) {
    static const double cuts[] = {0.3, 0.5, 0.7, 0.9, 0.99};
    double t = 0;
    qsort(samples, count, sizeof *samples, by_time);
    for (size_t i = 0; i < sizeof cuts / sizeof *cuts; i++) t = fmax(t, welch((size_t)(cuts[i] * (double)count)));
    return t;
}

static size_t measure(void (*call)(void), double seconds, uint64_t *state) {
    size_t count = 0;
    for (double end = now() + seconds; count < MAX_SAMPLES && (count < 400 || now() < end); count++) {
        uint8_t draw;
        fill_random(&draw, 1, state);
        in = pools[draw & 1][draw / 2 % POOL];
        double start = now();
        call();
        samples[count] = (sample){now() - start, draw & 1};
    }
    return count;
}

int main(int argc, char **argv) {
    uint64_t state = 1;
    int failed = 0;
    REQUIRE(argc > 1);
    if (argc > 2) LIB(use_backend)(backend_named(argv[2]));
    REQUIRE(LIB(cpu_runs)(LIB(current_backend)()));
    for (int i = 0; i < POOL; i++) {
        secrets *fixed = &pools[0][i], *random = &pools[1][i];
        fixed->scalar[SCALAR_BYTES - 1] = 1;
        fill_random(random->scalar, SCALAR_BYTES, &state);
        LIB(gt_generator)(&fixed->e), random_gt(&random->e, &state);
        for (int j = 0; j < PAIRS; j++) {
            LIB(g1_generator)(fixed->p + j), LIB(g2_generator)(fixed->q + j);
            random_g1(random->p + j, &state), random_g2(random->q + j, &state);
        }
    }
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        size_t count = measure(rows[i].call, atof(argv[1]), &state);
        double t = largest_t(count);
        int leaks = t > THRESHOLD, is_wrong = leaks != (rows[i].call == time_planted_leak);
        printf("%s, %s, %-16s %7zu calls, |t| = %6.1f: %s%s\n", CURVE_NAME, LIB(backend)(), rows[i].name, count, t,
               leaks ? "leak" : "no leak found", is_wrong ? " (FAILED)" : "");
        failed |= is_wrong;
    }
    return failed;
}
