/* Timing on a noisy machine: short batches of every job in turn, and the best batch of each. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#if defined(__x86_64__) && defined(__GNUC__)
#include <cpuid.h>
#endif

typedef struct {
    void (*repeat)(size_t times);
    size_t times;
    double best_ns;
} job;

#define REPEAT(name, call)                    \
    static void repeat_##name(size_t times) { \
        while (times--) call;                 \
    }

static inline double now_ns(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return 1e9 * (double)t.tv_sec + (double)t.tv_nsec;
}

/* Runs one batch. The first call finds how many rounds fill a fifth of a millisecond. */
static inline void run_batch(job *j) {
    for (;;) {
        size_t times = j->times ? j->times : 1;
        double start = now_ns();
        j->repeat(times);
        double elapsed = now_ns() - start;
        if (j->best_ns == 0 && elapsed < 2e5) {
            j->times = 2 * times;
            continue;
        }
        if (j->best_ns == 0 || elapsed / (double)times < j->best_ns) j->best_ns = elapsed / (double)times;
        return;
    }
}

static inline void print_time(double ns) {
    if (ns < 1e4) printf(" %10.1f ns", ns);
    else printf(" %10.1f us", ns / 1e3);
}

static inline void print_machine(void) {
    char cpu[49] = "unknown";
#if defined(__x86_64__) && defined(__GNUC__)
    unsigned brand[12] = {0}, a = 0, b, c, d;
    for (unsigned i = 0; i < 3; i++) __get_cpuid(0x80000002 + i, brand + 4 * i, brand + 4 * i + 1, brand + 4 * i + 2, brand + 4 * i + 3);
    memcpy(cpu, brand, sizeof brand);
    __get_cpuid(1, &a, &b, &c, &d);
    printf("CPU: %s (family %u, model %u)\n", cpu, (a >> 8 & 15) + (a >> 20 & 255), (a >> 4 & 15) | (a >> 12 & 240));
#else
    printf("CPU: %s\n", cpu);
#endif
#if defined(__clang__)
    printf("Compiler: %s\n", __VERSION__);
#elif defined(__GNUC__)
    printf("Compiler: gcc %s\n", __VERSION__);
#else
    printf("Compiler: unknown\n");
#endif
}
