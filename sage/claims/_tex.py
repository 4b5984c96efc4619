r"""
The TeX of our own statements, as text for a terminal.

EXAMPLES::

    sage: from pairforge.claims._tex import plain
    sage: plain(r"\frac{q^{12} - 1}{n} \in \mathbb{F}_{q^2}, \lambda_0 \ne y_P")
    '(q¹² - 1)/n ∈ F_(q²), λ₀ ≠ y_P'
"""

import re
import unicodedata
from collections.abc import Iterator

_SIGNS = """
    cdot · times × equiv ≡ ne ≠ neq ≠ le ≤ leq ≤ ge ≥ geq ≥ in ∈ notin ∉ mid | nmid ∤ pm ± mp ∓ sum Σ prod Π lfloor ⌊
    rfloor ⌋ lceil ⌈ rceil ⌉ langle ⟨ rangle ⟩ to → rightarrow → mapsto ↦ leftarrow ← gets ← dots … ldots … cdots …
    infty ∞ approx ≈ circ ∘ cap ∩ cup ∪ subset ⊂ subseteq ⊆ ell ℓ ast * sim ~ cong ≅ lvert | rvert | setminus ∖
    varphi φ varepsilon ε lambda λ Lambda Λ oplus ⊕ otimes ⊗ colon : bmod mod
""".split()  # noqa: RUF001, SIM905
_SYMBOLS = dict(zip(_SIGNS[::2], _SIGNS[1::2])) | dict.fromkeys([",", ";", " ", "quad", "qquad"], " ")
_SYMBOLS |= dict.fromkeys(["!", "left", "right", "big", "Big", "bigl", "bigr"], "") | {c: c for c in "{}#%&_|"}
_WORDS = ("log", "gcd", "max", "min", "deg", "det", "ker", "exp")
_FONTS = ("mathbb", "mathcal", "mathrm", "mathbf", "mathit", "operatorname", "text")
_ACCENTS = {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303"}
_SCRIPTS = {"^": dict(zip("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")), "_": dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉"))}


def plain(tex: str) -> str:
    """A command that is not known here stays as it is."""
    return " ".join(_group(iter(re.findall(r"\\[a-zA-Z]+|\\.|.", tex))).split())


def _group(tokens: Iterator[str]) -> str:
    pieces = []
    while (token := next(tokens, "}")) != "}":
        pieces.append(_item(token, tokens))
    return "".join(pieces)


def _argument(tokens: Iterator[str]) -> str:
    return _item(next((token for token in tokens if token != " "), ""), tokens)


def _enclosed(text: str) -> str:
    return text if re.fullmatch(r"\d+|.[\u0300-\u0304]?|[a-zA-Z]+", text) else f"({text})"


def _item(token: str, tokens: Iterator[str]) -> str:
    if token == "{":
        return _group(tokens)
    if token in _SCRIPTS:
        script = _argument(tokens)
        small = _SCRIPTS[token]
        return "".join(map(small.__getitem__, script)) if set(script) <= set(small) else token + _enclosed(script)
    if not token.startswith("\\"):
        return token
    name = token[1:]
    if name in _SYMBOLS or name in _WORDS:
        return _SYMBOLS.get(name, name)
    if name in _FONTS or name in _ACCENTS:
        return _argument(tokens) + _ACCENTS.get(name, "")
    if name in ("frac", "tfrac", "dfrac"):
        return f"{_enclosed(_argument(tokens))}/{_enclosed(_argument(tokens))}"
    if name == "sqrt":
        return f"√{_enclosed(_argument(tokens))}"
    if name == "pmod":
        return f" (mod {_argument(tokens)})"
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[:1].isupper() else 'SMALL'} LETTER {name.upper()}")
    except KeyError:
        return token
