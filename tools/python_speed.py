"""Time a pairing from Python beside Sage's own ``ate_pairing``, in one interleaved run."""

import sys
import time

import pairforge


def main(name: str) -> None:
    C = pairforge.curve(name)
    P, Q = 5 * C.g1, 7 * C.g2
    untwisted = C.untwist(Q)
    lifted, compiled = untwisted.curve()(P.xy()), C.compile()
    jobs = {
        "Sage's ate_pairing": lambda: lifted.ate_pairing(untwisted, C.r, C.k, C.trace, C.p),
        "Curve.pairing": lambda: C.pairing(P, Q),
        f"CompiledCurve.pairing, {compiled.backend}": lambda: compiled.pairing(P, Q),
    }
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(10):
        for label, job in jobs.items():
            start = time.perf_counter()
            job()
            best[label] = min(best[label], time.perf_counter() - start)
    for label, seconds in best.items():
        print(f"{label:36} {1e3 * seconds:8.2f} ms {max(best.values()) / seconds:8.1f} times as fast")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(f"Curve: {argument}")
        main(argument)
