/* Runs the leaves of the portable back end on records from standard input, and writes each result. */
#include "pf_portable.c"

#include <stdio.h>

typedef union {
    fp narrow;
    wide full;
} number;

/* The result goes to x[target], which may be an operand. */
static struct {
    int32_t leaf, target, c, d;
    number x[4];
} record;

/* Through a volatile pointer, so that the compiler cannot fit a leaf to this caller. */
#define CALL(leaf, ...) { __typeof__(&leaf) volatile function = leaf; function(out, __VA_ARGS__); break; }

int main(void) {
    while (fread(&record, sizeof record, 1, stdin) == 1) {
        void *out = record.x + record.target, *a = record.x, *b = record.x + 1, *third = record.x + 2;
        switch (record.leaf) {
#include "cases.h"
        }
        fwrite(out, sizeof(number), 1, stdout);
    }
    return 0;
}
