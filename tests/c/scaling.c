/* Usage: scaling product|batch N BACKEND. Prints the bytes of stack that the call touches, and its CPU seconds. */
#define _POSIX_C_SOURCE 200809L
#include "driver.h"

#include <pthread.h>
#include <time.h>

enum { STACK = 1 << 23, PAINT = 0xa5 };

static size_t n;
static LIB(g1) *ps;
static LIB(g2) *qs;
static LIB(gt) *outs;

/* Not inlined, so that an instruction counter can find it. */
NOINLINE void *measured(void *kind) {
    (strcmp(kind, "batch") ? LIB(pairing_product) : LIB(pairing_batch))(outs, ps, qs, n);
    return NULL;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 4);
    LIB(use_backend)(backend_named(argv[3]));
    n = strtoul(argv[2], NULL, 10);
    ps = malloc(n * sizeof *ps), qs = malloc(n * sizeof *qs), outs = malloc(n * sizeof *outs);
    uint8_t *stack = aligned_alloc(4096, STACK);
    REQUIRE(ps && qs && outs && stack);
    for (size_t i = 0; i < n; i++) LIB(g1_generator)(ps + i), LIB(g2_generator)(qs + i);
    memset(stack, PAINT, STACK);
    pthread_t thread;
    pthread_attr_t attributes;
    REQUIRE(!pthread_attr_init(&attributes) && !pthread_attr_setstack(&attributes, stack, STACK));
    clock_t start = clock();
    REQUIRE(!pthread_create(&thread, &attributes, measured, argv[1]) && !pthread_join(thread, NULL));
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    size_t untouched = 0;
    while (untouched < STACK && stack[untouched] == PAINT) untouched++;
    printf("%zu %f\n", STACK - untouched, seconds);
    return 0;
}
