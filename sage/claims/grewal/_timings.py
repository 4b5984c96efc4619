"""Section 6: the arithmetic of the timings, which are in microseconds."""

from .._findings import MEASUREMENT, Check
from .._registry import claim

#: Of Table 3: the Miller loop, the final exponentiation, and the affine and the homogeneous pairing.
TABLE_3 = {
    "Kirkwood, assembly": {254: (9722, 6176, 16076, 15898)},
    "Kirkwood": {
        254: (11877, 7550, 19427, 19509),
        446: (42857, 23137, 65994, 65958),
        638: (98044, 51351, 149395, 153713),
    },
    "iPad 2": {254: (8338, 5483, 14604, 13821), 446: (32087, 17180, 49365, 49267), 638: (79056, 40572, 119628, 123410)},
    "Galaxy Nexus, assembly": {254: (6147, 3758, 10573, 9905)},
    "Galaxy Nexus": {
        254: (6859, 4382, 11839, 11241),
        446: (25792, 13752, 39886, 39544),
        638: (65698, 33658, 99356, 99466),
    },
}
EARLIER = {254: 51010, 446: 184280, 638: 649850}


@claim("grewal.table-3", "A pairing's time is that of its loop plus its final exponentiation.", MEASUREMENT, "counted")
def _sums(check: Check) -> None:
    check.measured("the times are from three ARM devices")
    for device, rows in TABLE_3.items():
        for bits, (loop, final, *totals) in rows.items():
            check.that(loop + final in totals, "each row sums to one of its two totals", device=device, bits=bits)
            if loop + final != min(totals):
                check.note("this row sums to the slower total, though the caption says faster", row=(device, bits))


@claim(
    "grewal.section-6-speed-up",
    "On the iPad 2 the pairings are 3.7, 3.7 and 5.4 times as fast as those of Acar et al.",
    MEASUREMENT,
    "counted",
)
def _speed_up(check: Check) -> None:
    check.measured("the two sets of times are from different devices with the same core")
    ratios = [round(EARLIER[bits] / min(row[2:]), 1) for bits, row in TABLE_3["iPad 2"].items()]
    check.equal([3.7, 3.7, 5.4], ratios, "Table 3 gives these ratios")


@claim(
    "grewal.section-6.1",
    "Assembly makes the pairing on BN-254 roughly a fifth faster, and helps the homogeneous one more than the affine.",
    MEASUREMENT,
    "counted",
)
def _assembly(check: Check) -> None:
    check.measured("the times are from two ARM devices")
    for device in ("Kirkwood", "Galaxy Nexus"):
        c, assembly = (TABLE_3[name][254][2:] for name in (device, f"{device}, assembly"))
        check.that(c[1] / assembly[1] > c[0] / assembly[0], "the homogeneous pairing gains more", device=device)
        check.note(f"the gain on the {device}", percent=round(100 * (min(c) / min(assembly) - 1)))
