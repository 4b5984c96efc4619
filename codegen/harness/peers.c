/* Our library beside blst and mcl: checks that the values are equal, then times them in one interleaved run.
 *
 * blst has only BLS12-381, and is the yardstick for every curve. A peer's curve is recognised by its prime.
 */
#define _POSIX_C_SOURCE 200809L
#include "harness-config.h"
#include "harness-timer.h"

#include <blst.h>
#include <mcl/bn.h>
#include <stdlib.h>

enum { PASSES = 60, FP = LIB(FP_BYTES), MAX_ROWS = 32, CASES = 8 };

static uint8_t scalar[SCALAR_BYTES], blst_scalar_bytes[32];
static LIB(g1) ps[CASES], p_out;
static LIB(g2) qs[CASES], q_out;
static LIB(gt) es[CASES];
static blst_p1_affine blst_ps[CASES];
static blst_p2_affine blst_qs[CASES];
static blst_p1 blst_p;
static blst_p2 blst_q;
static blst_fp12 blst_e;
static mclBnG1 mcl_ps[CASES], mcl_p;
static mclBnG2 mcl_qs[CASES], mcl_q;
static mclBnGT mcl_e;
static mclBnFr mcl_scalar;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "%s, %s: %s\n", CURVE_NAME, LIB(backend)(), what);
    exit(1);
}

static void blst_pair(size_t i) {
    blst_miller_loop(&blst_e, &blst_qs[i], &blst_ps[i]);
    blst_final_exp(&blst_e, &blst_e);
}

static void blst_pair_all(void) {
    const blst_p1_affine *p_array[] = {blst_ps, NULL};
    const blst_p2_affine *q_array[] = {blst_qs, NULL};
    blst_miller_loop_n(&blst_e, q_array, p_array, CASES);
    blst_final_exp(&blst_e, &blst_e);
}

static void mcl_pair_all(void) {
    mclBn_millerLoopVec(&mcl_e, mcl_ps, mcl_qs, CASES);
    mclBn_finalExp(&mcl_e, &mcl_e);
}

static void prepare_ours(void) {
    for (size_t i = 0; i < sizeof scalar; i++) scalar[i] = (uint8_t)(167 * i + 91);
    LIB(g1_generator)(&p_out), LIB(g2_generator)(&q_out);
    for (size_t i = 0; i < CASES; i++) {
        LIB(g1_mul)(&p_out, &p_out, scalar, sizeof scalar), ps[i] = p_out;
        LIB(g2_mul)(&q_out, &q_out, scalar, sizeof scalar), qs[i] = q_out;
    }
}

/* Gives blst our points if it has our curve, and else its generators. Returns whether it has. */
static int prepare_blst(void) {
    uint8_t ours[LIB(G2_BYTES) + 192] = {0}, theirs[192];
    for (size_t i = 0; i < 32; i++) blst_scalar_bytes[i] = (uint8_t)(167 * (31 - i) + 91);
    for (size_t i = 0; i < CASES; i++) blst_ps[i] = *blst_p1_affine_generator(), blst_qs[i] = *blst_p2_affine_generator();
    blst_p = *blst_p1_generator(), blst_q = *blst_p2_generator();
    LIB(g1_to_bytes)(ours, ps);
    blst_p1_affine first;
    if (LIB(G1_BYTES) != 96 || LIB(G2_BYTES) != 192 || blst_p1_deserialize(&first, ours) != BLST_SUCCESS) return 0;
    for (size_t i = 0; i < CASES; i++) {
        LIB(g1_to_bytes)(ours, ps + i);
        require(blst_p1_deserialize(blst_ps + i, ours) == BLST_SUCCESS, "blst refuses our G1 point");
        LIB(g2_to_bytes)(ours, qs + i);
        for (size_t c = 0; c < 4; c++) memcpy(theirs + 48 * (c ^ 1), ours + 48 * c, 48);
        require(blst_p2_deserialize(blst_qs + i, theirs) == BLST_SUCCESS, "blst refuses our G2 point");
    }
    return 1;
}

static void to_mcl(mclBnFp *out, const uint8_t *in, size_t count) {
    for (size_t c = 0; c < count; c++) mclBnFp_setBigEndianMod(out + c, in + c * FP, FP);
}

/* Returns whether mcl has our curve, with our tower. */
static int prepare_mcl(void) {
    static const int curves[] = {MCL_BLS12_381, MCL_BN_SNARK1, MCL_BN254, MCL_BLS12_377, MCL_BN462, MCL_BLS12_461};
    uint8_t p[LIB(G1_BYTES)], q[LIB(G2_BYTES)];
    if (LIB(GT_BYTES) != 12 * FP) return 0;
    for (size_t c = 0; c < sizeof curves / sizeof *curves; c++) {
        int valid = mclBn_init(curves[c], MCLBN_COMPILED_TIME_VAR) == 0;
        for (size_t i = 0; valid && i < CASES; i++) {
            LIB(g1_to_bytes)(p, ps + i), LIB(g2_to_bytes)(q, qs + i);
            memset(mcl_ps + i, 0, sizeof *mcl_ps), memset(mcl_qs + i, 0, sizeof *mcl_qs);
            to_mcl(&mcl_ps[i].x, p, 1), to_mcl(&mcl_ps[i].y, p + FP, 1), mclBnFp_setInt32(&mcl_ps[i].z, 1);
            to_mcl(mcl_qs[i].x.d, q, 2), to_mcl(mcl_qs[i].y.d, q + 2 * FP, 2), mclBnFp_setInt32(mcl_qs[i].z.d, 1);
            valid = mclBnG1_isValid(mcl_ps + i) && mclBnG2_isValid(mcl_qs + i);
        }
        if (valid) return mclBnFr_setBigEndianMod(&mcl_scalar, scalar, sizeof scalar) == 0;
    }
    return 0;
}

/* Compares a value of ours with the last results of the peers. */
static void compare(const LIB(gt) * e, int with_blst, int with_mcl) {
    uint8_t ours[LIB(GT_BYTES)], theirs[48];
    LIB(gt_to_bytes)(ours, e);
    for (size_t c = 0; with_blst && c < 12; c++) {
        blst_bendian_from_fp(theirs, &blst_e.fp6[c / 6].fp2[c / 2 % 3].fp[c % 2]);
        require(memcmp(theirs, ours + c * FP, FP < 48 ? FP : 48) == 0, "our value is not blst's");
    }
    for (size_t c = 0; with_mcl && c < 12; c++) {
        mclBnFp coefficient;
        to_mcl(&coefficient, ours + c * FP, 1);
        require(mclBnFp_isEqual(&coefficient, mcl_e.d + c), "our value is not mcl's");
    }
}

static void compare_values(int with_blst, int with_mcl) {
    LIB(gt) miller, net;
    LIB(pairing_batch)(es, ps, qs, CASES);
    for (size_t i = 0; i < CASES; i++) {
        LIB(pairing)(&miller, ps + i, qs + i), LIB(pairing_net)(&net, ps + i, qs + i);
        require(LIB(gt_equal)(&miller, &net) && LIB(gt_equal)(&miller, es + i), "Miller, the net and the batch differ");
        blst_pair(i);
        if (with_mcl) mclBn_pairing(&mcl_e, mcl_ps + i, mcl_qs + i);
        compare(&miller, with_blst, with_mcl);
    }
    LIB(pairing_product)(es, ps, qs, CASES);
    blst_pair_all();
    if (with_mcl) mcl_pair_all();
    compare(es, with_blst, with_mcl);
}

REPEAT(pairing, LIB(pairing)(es, ps, qs))
REPEAT(pairing_net, LIB(pairing_net)(es, ps, qs))
REPEAT(batch, LIB(pairing_batch)(es, ps, qs, CASES))
REPEAT(product, LIB(pairing_product)(es, ps, qs, CASES))
REPEAT(g1_mul, LIB(g1_mul)(&p_out, ps, scalar, sizeof scalar))
REPEAT(g2_mul, LIB(g2_mul)(&q_out, qs, scalar, sizeof scalar))
REPEAT(blst_pairing, blst_pair(0))
REPEAT(blst_product, blst_pair_all())
REPEAT(blst_g1, blst_p1_mult(&blst_p, &blst_p, blst_scalar_bytes, 255))
REPEAT(blst_g2, blst_p2_mult(&blst_q, &blst_q, blst_scalar_bytes, 255))
REPEAT(mcl_pairing, mclBn_pairing(&mcl_e, mcl_ps, mcl_qs))
REPEAT(mcl_product, mcl_pair_all())
REPEAT(mcl_g1, mclBnG1_mulCT(&mcl_p, mcl_ps, &mcl_scalar))
REPEAT(mcl_g2, mclBnG2_mulCT(&mcl_q, mcl_qs, &mcl_scalar))

/* The CPU's peak rate: independent IFMA instructions, and nothing else. */
enum { BARE_COUNT = 16 * 16 };
#ifdef __x86_64__
#define BARE_IFMA ".rept 16\n.irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\nvpmadd52luq %%zmm30,%%zmm31,%%zmm\\n\n.endr\n.endr\n"
#define LOW_REGISTERS "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"
#define HIGH_REGISTERS "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"
static void repeat_bare(size_t times) {
    __asm__ volatile("1:\n" BARE_IFMA "dec %0\njnz 1b\nvzeroupper" : "+r"(times) : : "cc", LOW_REGISTERS, HIGH_REGISTERS);
}
#else
static void repeat_bare(size_t times) { (void)times; }
#endif

typedef struct {
    const char *name;
    job ours, blst, mcl;
    double ifma_count;
    double share; /* of our time, for one of blst's operations */
    const backend *on;
} row;

#define JOB(name) {repeat_##name, 0, 0}
#define WORK(name, ours, theirs, share) {name, JOB(ours), JOB(blst_##theirs), JOB(mcl_##theirs), IFMA_COUNT_##ours, share, NULL}

static const row works[] = {
    WORK("pairing", pairing, pairing, 1),
    WORK("pairing_net", pairing_net, pairing, 1),
    WORK("each of a batch of 8", batch, pairing, 1.0 / CASES),
    WORK("a product of 8", product, product, 1),
    WORK("g1_mul", g1_mul, g1, 1),
    WORK("g2_mul", g2_mul, g2, 1),
};

static int is_on_lanes(const row *r) { return strcmp(r->on->name, "ifma") == 0; }

int main(void) {
    static row rows[MAX_ROWS];
    size_t count = 0;
    job bare = JOB(bare);
    printf("Curve: %s\n", CURVE_NAME);
    print_machine();
    prepare_ours();
    int with_blst = prepare_blst(), with_mcl = prepare_mcl();
    for (const backend *const *b = LIB(backends); *b; b++) {
        if (!LIB(cpu_runs)(*b)) {
            printf("Skipped: %s, which this CPU cannot run\n", (*b)->name);
            continue;
        }
        LIB(use_backend)(*b);
        compare_values(with_blst, with_mcl);
        for (size_t i = 0; i < sizeof works / sizeof *works; i++) rows[count] = works[i], rows[count++].on = *b;
    }
    printf("blst: %s\n", with_blst ? "equal values" : "runs its own curve, as a yardstick");
    printf("mcl: %s\n", with_mcl ? "equal values" : "does not have this curve");
    for (int pass = 0; pass < PASSES; pass++)
        for (row *r = rows; r < rows + count; r++) {
            LIB(use_backend)(r->on);
            run_batch(&r->ours), run_batch(&r->blst);
            if (with_mcl) run_batch(&r->mcl);
            if (is_on_lanes(r)) run_batch(&bare);
        }
    printf("%-10s%-22s %13s %13s %10s", "Back end", "Work", "ours", "blst", "ours/blst");
    printf(" %10s", "IFMA floor");
    if (with_mcl) printf(" %13s %10s", "mcl", "ours/mcl");
    for (row *r = rows; r < rows + count; r++) {
        double ours = r->ours.best_ns * r->share;
        printf("\n%-10s%-22s", r->on->name, r->name);
        print_time(ours), print_time(r->blst.best_ns), printf(" %10.3f", ours / r->blst.best_ns);
        if (is_on_lanes(r)) printf(" %10.3f", r->ifma_count * r->share * bare.best_ns / BARE_COUNT / r->blst.best_ns);
        else printf(" %10s", "");
        if (with_mcl) print_time(r->mcl.best_ns), printf(" %10.3f", ours / r->mcl.best_ns);
    }
    printf("\n");
    return 0;
}
