"""The methods of scalar multiplication, as a user sees them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from sage.all import ZZ

from ._errors import InputError
from ._members import Members, integer
from .fields._absolute import probable_primes
from .twists._expansions import METHODS, expansion_of
from .twists._scalar import DOUBLING_COST, IMAGE_COST

_SAMPLES = 32


class Method:
    r"""
    One way to multiply in one group. Call it on a scalar and an element. Its time depends on the scalar.

    INPUT:

    - ``curve`` -- a :class:`~pairforge.Curve`, or anything that :func:`~pairforge.curve` takes
    - ``group`` -- ``"g1"``, ``"g2"`` or ``"gt"``
    - ``name`` -- one of

      - ``"binary"``: Algorithm 1
      - ``"ate"``: Method 1, in base ``T_n``, on G2 or GT
      - ``"vector"``: Method 2, in base the largest coefficient of the optimal vector, on G2 or GT
      - ``"chi"``: Nogami et al.'s method for BN curves, on G2 or GT
      - ``"automorphism"``: two digits in base an automorphism's eigenvalue, on G1
      - ``"lattice"``: GLV on G1 and GLS on G2 or GT, with signed digits

    A scalar is ``sum(digits[j] * weights[j])`` modulo ``r``, and ``abs(digits[j]) <= bounds[j]`` for every scalar.

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge.multiplication import Method
        sage: C = pairforge.curve("cp16-318")
        sage: M = Method(C, "g2", "ate"); M
        ate on G2 of cp16-318: base T_14, of 41 bits
        sage: M.weights[1], M.bounds
        (1108101562368, [1108101562367, 1108101562367, 1108101562367, 1108101562368])
        sage: M(3^99, C.g2) == 3^99 * C.g2
        True
        sage: Method(C, "g2", "chi")
        Traceback (most recent call last):
        ...
        InputError: G2 of cp16-318 has no method 'chi': it is for BN curves, with their seed
    """

    @probable_primes()
    def __init__(self, curve: Any, group: str, name: str) -> None:
        if not isinstance(name, str) or name not in METHODS:
            raise InputError(f"unknown method {name!r}: choose from {', '.join(METHODS)}")
        self._members = members = Members(curve, group)
        self.name, self._place = name, f"{members.label.upper()} of {members.curve.name}"
        try:
            self._expansion = expansion_of(members.parameters, members.label, name)
        except InputError as reason:
            raise InputError(f"{self._place} has no method {name!r}: {reason}") from None
        self.weights, self.bounds = (list(map(ZZ, x)) for x in (self._expansion.weights, self._expansion.bounds))

    def __repr__(self) -> str:
        return f"{self.name} on {self._place}: {self._expansion.summary}"

    @probable_primes()
    def __call__(self, scalar: Any, x: Any) -> Any:
        members, scalar = self._members, integer(scalar, "the scalar")
        return members.to_sage(self._expansion.multiple(members.operations, scalar, members.member(x)))

    def digits(self, scalar: Any) -> list[Any]:
        r"""
        Return the digits of a scalar modulo ``r``, lowest first.

        EXAMPLES:

        The top digit may equal the base, or ``r - 1`` would have no digits::

            sage: from pairforge.multiplication import Method
            sage: Method("cp16-318", "g2", "ate").digits(-1)
            [0, 0, 0, 1108101562368]
        """
        return list(map(ZZ, self._expansion.digits(integer(scalar, "the scalar"))))

    @probable_primes()
    def table(self, x: Any) -> list[Any]:
        r"""
        Return the look-up table of Algorithm 3 or 5: entry ``i`` is ``x`` times the weights at the bits of ``i``.

        It serves the first four digits. Each further four have a table of their own.

        EXAMPLES::

            sage: import pairforge
            sage: from pairforge.multiplication import Method
            sage: C = pairforge.curve("cp16-318"); M = Method(C, "g1", "automorphism"); T = M.weights[1]
            sage: M.table(C.g1) == [n * C.g1 for n in (0, 1, T, T + 1)]
            True
        """
        members = self._members
        return list(map(members.to_sage, self._expansion.tables(members.operations, members.member(x))[0]))

    def count(self, scalar: Any) -> dict[str, int]:
        r"""
        Return the doublings, additions and endomorphism images that this scalar takes, with the tables.

        EXAMPLES::

            sage: from pairforge.multiplication import Method
            sage: Method("cp16-318", "g2", "ate").count(2^39 + 1)
            {'additions': 8, 'doublings': 39, 'images': 7}
        """
        model, integers, tally = self._expansion.on_integers()
        model.multiple(integers, integer(scalar, "the scalar"), 1)
        return {name: tally[name] for name in ("additions", "doublings", "images")}

    @cached_property
    def _mean(self) -> dict[str, float]:
        random = Random(0)
        counts = [self.count(random.randrange(self._expansion.psi.r)) for _ in range(_SAMPLES)]
        return {name: sum(count[name] for count in counts) / _SAMPLES for name in counts[0]}

    @property
    def _cost(self) -> float:
        return self._mean["additions"] + DOUBLING_COST * self._mean["doublings"] + IMAGE_COST * self._mean["images"]


@dataclass(frozen=True)
class Advice:
    r"""
    What :func:`recommend` returns: the best ``method``, and the ``reason`` as text.

    EXAMPLES::

        sage: from pairforge.multiplication import recommend
        sage: recommend("p384", "g1").method.name
        'binary'
    """

    method: Method
    reason: str

    def __repr__(self) -> str:
        return self.reason


def recommend(curve: Any, group: str = "g2") -> Advice:
    r"""
    Say which :class:`Method` suits a group, and why.

    INPUT:

    - ``curve`` -- any CURVE
    - ``group`` -- ``"g1"``, ``"g2"`` (default) or ``"gt"``

    OUTPUT: an :class:`Advice`. Counts are means over 32 seeded scalars. The cost takes a doubling as 0.6 of an
    addition, and an image under the endomorphism as 0.25.

    EXAMPLES::

        sage: from pairforge.multiplication import recommend
        sage: recommend("bn254", "g1")
        Use 'lattice' on G1 of bn254: it costs 0.62 of the binary method.
        method        digits bits doublings additions  cost
        lattice            2  126       124        96   171  rounding in a lattice of dimension 2
        automorphism       2  192       189       113   227  base an eigenvalue of 192 bits
        binary             1  254       252       125   276  one bit at a time
        ate           not available: Frobenius fixes G1
        vector        not available: Frobenius fixes G1
        chi           not available: Frobenius fixes G1
    """
    members, methods, missing = Members(curve, group), [], []
    for name in METHODS:
        try:
            methods.append(Method(members.curve, group, name))
        except InputError as error:
            missing.append(f"{name:<13} not available: {str(error).rpartition(': ')[2]}")
    methods.sort(key=lambda method: method._cost)
    best, binary = methods[0], next(method for method in methods if method.name == "binary")
    gain = "nothing is cheaper" if best is binary else f"it costs {best._cost / binary._cost:.2f} of the binary method"
    rows = [
        f"{m.name:<13} {len(m.weights):>6} {max(m.bounds).nbits():>4} {m._mean['doublings']:>9.0f} "
        f"{m._mean['additions']:>9.0f} {m._cost:>5.0f}  {m._expansion.summary}"
        for m in methods
    ]
    heading = [f"Use {best.name!r} on {best._place}: {gain}.", "method        digits bits doublings additions  cost"]
    return Advice(best, "\n".join(heading + rows + missing))


def multiply(curve: Any, scalar: Any, x: Any, method: str | None = None) -> Any:
    r"""
    Return a multiple of a point of G1 or G2, or a power of an element of GT.

    INPUT:

    - ``curve`` -- any CURVE
    - ``scalar`` -- any integer
    - ``x`` -- an element of one of the three groups
    - ``method`` -- the name of a :class:`Method` (default: the one that :func:`recommend` gives)

    EXAMPLES::

        sage: import pairforge
        sage: from pairforge.multiplication import multiply
        sage: C = pairforge.curve("bn254")
        sage: multiply(C, -7^80, C.g1) == -7^80 * C.g1, multiply(C, 7^80, C.g2, "chi") == 7^80 * C.g2
        (True, True)
        sage: multiply(C, 2, C.g2.curve().lift_x(C.element([1, 0])))
        Traceback (most recent call last):
        ...
        InputError: the point is not in the subgroup of order r
    """
    members = Members.around(curve, x)
    if method is None:
        cache, key = members.parameters.g1.level.cache, ("best method", members.parameters, members.label)
        if key not in cache:
            cache[key] = recommend(members.curve, members.label).method.name
        method = cache[key]
    return Method(members.curve, members.label, str(method))(scalar, x)


def cost_inequality(bits: Any, digits: Any, doubling: Any, addition: Any, image: Any) -> tuple[Any, Any]:
    r"""
    Return both sides of inequality (4): what simultaneous multiplication saves, and what its table costs.

    INPUT:

    - ``bits`` -- the length of ``r``
    - ``digits`` -- the number of digits, which share one table
    - ``doubling``, ``addition``, ``image`` -- the cost of each operation, as numbers or symbols

    EXAMPLES::

        sage: from pairforge.multiplication import cost_inequality
        sage: cost_inequality(161, 4, 0.15, 0.15, 0.02)
        (24.1500000000000, 1.19000000000000)
    """
    n = ZZ(integer(digits, "the number of digits"))
    if n < 1:
        raise InputError("there must be at least one digit")
    saved = bits * ((1 - 1 / n) * doubling + (ZZ(1) / 2 - 1 / n) * addition)
    return saved, (2 ** (n - 1) - 1) * (image + addition)
