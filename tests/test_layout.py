import ast
import inspect
import sys
import tomllib

import pairforge
from support import ROOT, run

LAYERS = [
    "_errors",
    "_expression",
    "fields",
    "opcount",
    "families",
    "twists",
    "pairings",
    "nets",
    "_curve",
    "claims",
    "codegen",
    "_cli",
]


def layer(name):
    """The other modules at the top of the package work on whole curves."""
    return LAYERS.index(name) if name in LAYERS else LAYERS.index("_curve") + 0.5


def modules():
    for folder, package in (("sage", ["pairforge"]), ("codegen", ["pairforge", "codegen"])):
        for path in (ROOT / folder).rglob("*.py"):
            yield path, [*package, *path.relative_to(ROOT / folder).with_suffix("").parts]


def imports(path, name):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            base = name[: -node.level] if node.level else []
            yield from ([*base, *(node.module.split(".") if node.module else []), alias.name] for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_each_layer_imports_only_those_above_it():
    for path, name in modules():
        if name[1] in ("__init__", "__main__"):
            continue
        for target in imports(path, name):
            if target[0] == "pairforge" and target[1] != "__version__":
                assert layer(target[1]) <= layer(name[1]), f"{path} imports {target}"


def test_the_reference_pairing_uses_none_of_our_code():
    targets = imports(ROOT / "sage/pairings/_reference.py", ["pairforge", "pairings", "_reference"])
    assert {target[0] for target in targets} - sys.stdlib_module_names == {"sage"}


def test_every_folder_is_packaged():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(name[:-1]) for _, name in modules()}


def test_no_code_names_a_catalogue_curve():
    for path, name in modules():
        if "claims" in name or "papers" in name:
            continue
        tree = ast.parse(path.read_text())
        docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        texts = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in docstrings]
        assert not [c for c in pairforge.curves() for text in texts if isinstance(text, str) and c in text], path


def test_every_public_function_has_an_example():
    for name in pairforge.__all__:
        item = getattr(pairforge, name)
        members = [x for key, x in vars(item).items() if key[0] != "_"] if inspect.isclass(item) else []
        for member in (item, *filter(callable, members)):
            assert "sage: " in (member.__doc__ or ""), member


def test_sagemath_is_found_from_the_checkout():
    assert run(sys.executable, "-c", "from sage.all import factor; print(factor(12))", cwd=ROOT) == "2^2 * 3\n"
