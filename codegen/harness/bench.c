/* Times the kernels and the public functions on every back end of this build that the CPU runs.
 *
 * `bench stack` prints the stack that each uses, and `bench model` its time for each cycle that the generator estimated.
 */
#define _POSIX_C_SOURCE 200809L
#include "harness-config.h"
#include "harness-timer.h"

enum { PASSES = 25, MAX_BACKENDS = 4, MAX_JOBS = 48 };

static uint8_t scalar[SCALAR_BYTES];

static LIB(g1) p;
static uint8_t p_bytes[LIB(G1_BYTES)];
REPEAT(g1_mul, LIB(g1_mul)(&p, &p, scalar, sizeof scalar))
REPEAT(g1_decode, LIB(g1_from_bytes)(&p, p_bytes, sizeof p_bytes))

#ifdef HAS_PAIRING
static LIB(g2) q;
static LIB(gt) e;
static uint8_t q_bytes[LIB(G2_BYTES)];
REPEAT(g2_mul, LIB(g2_mul)(&q, &q, scalar, sizeof scalar))
REPEAT(g2_decode, LIB(g2_from_bytes)(&q, q_bytes, sizeof q_bytes))
REPEAT(gt_pow, LIB(gt_pow)(&e, &e, scalar, sizeof scalar))
REPEAT(pairing, LIB(pairing)(&e, &p, &q))
REPEAT(pairing_net, LIB(pairing_net)(&e, &p, &q))

static LIB(g1) ps[8];
static LIB(g2) qs[8];
static LIB(gt) es[8];
REPEAT(product, LIB(pairing_product)(es, ps, qs, 8))
REPEAT(batch, LIB(pairing_batch)(es, ps, qs, 8))
#endif

static const timed_kernel public_functions[] = {
#ifdef HAS_PAIRING
    {"pairing", repeat_pairing, 0},
    {"pairing_net", repeat_pairing_net, 0},
    {"pairing_product of 8", repeat_product, 0},
    {"pairing_batch of 8", repeat_batch, 0},
    {"gt_pow", repeat_gt_pow, 0},
    {"g2_mul", repeat_g2_mul, 0},
    {"g2_from_bytes", repeat_g2_decode, 0},
#endif
    {"g1_mul", repeat_g1_mul, 0},
    {"g1_from_bytes", repeat_g1_decode, 0},
    {NULL, NULL, 0},
};

static void prepare_operands(void) {
    for (size_t i = 0; i < sizeof scalar; i++) scalar[i] = (uint8_t)(167 * i + 91);
    LIB(g1_generator)(&p);
    LIB(g1_to_bytes)(p_bytes, &p);
#ifdef HAS_PAIRING
    LIB(g2_generator)(&q);
    LIB(g2_to_bytes)(q_bytes, &q);
    LIB(gt_generator)(&e);
    for (size_t i = 0; i < 8; i++) ps[i] = p, qs[i] = q;
#endif
}

enum { PAINTED = 6 << 20, PAINT = 0xa5 };

/* Fills the stack below the caller, and returns where. What a later call overwrites there, it has used. */
static NOINLINE uintptr_t paint_stack(void) {
    volatile uint8_t area[PAINTED];
    for (size_t i = 0; i < PAINTED; i++) area[i] = PAINT;
    return (uintptr_t)opaque((uintptr_t)area);
}

static size_t stack_used(const job *j) {
    const volatile uint8_t *area = (const volatile uint8_t *)paint_stack();
    size_t untouched = 0;
    j->repeat(1);
    while (untouched < PAINTED && area[untouched] == PAINT) untouched++;
    return PAINTED - untouched;
}

int main(int argc, char **argv) {
    int stack = argc > 1 && strcmp(argv[1], "stack") == 0, model = argc > 1 && strcmp(argv[1], "model") == 0;
    if (argc > 1 + stack + model) return fprintf(stderr, "usage: bench [stack | model]\n"), 2;
    static double cycles[MAX_BACKENDS][MAX_JOBS];
    static job jobs[MAX_BACKENDS][MAX_JOBS];
    const backend *backends[MAX_BACKENDS];
    const char *names[MAX_JOBS];
    size_t columns = 0, rows = 0;
    printf("Curve: %s\n", CURVE_NAME);
    print_machine();
    for (const backend *const *b = LIB(backends); *b; b++) {
        if (!LIB(cpu_runs)(*b)) {
            printf("Skipped: %s, which this CPU cannot run\n", (*b)->name);
            continue;
        }
        const timed_kernel *lists[] = {(*b)->kernels, public_functions};
        rows = 0;
        for (size_t list = 0; list < 2; list++)
            for (const timed_kernel *k = lists[list]; k->name && rows < MAX_JOBS; k++, rows++)
                names[rows] = k->name, jobs[columns][rows].repeat = k->repeat, cycles[columns][rows] = k->estimated_cycles;
        backends[columns++] = *b;
    }
    prepare_operands();
    for (int pass = 0; pass < PASSES && !stack; pass++)
        for (size_t row = 0; row < rows; row++)
            for (size_t column = 0; column < columns; column++) {
                LIB(use_backend)(backends[column]);
                run_batch(&jobs[column][row]);
            }
    printf("%-24s", "Back end");
    for (size_t column = 0; column < columns; column++) printf(" %13s", backends[column]->name);
    for (size_t row = 0; row < rows && (!model || cycles[0][row]); row++) {
        printf("\n%-24s", names[row]);
        for (size_t column = 0; column < columns; column++) {
            const job *j = &jobs[column][row];
            LIB(use_backend)(backends[column]);
            if (stack) printf(" %10.1f kB", (double)stack_used(j) / 1e3);
            else if (model) printf(" %10.3f ns", j->best_ns / cycles[column][row]);
            else print_time(j->best_ns);
        }
    }
    printf("\n");
    return 0;
}
