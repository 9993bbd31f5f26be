"""Imports run one way."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"configuration"},
    {"modeling", "processing"},
    {"pipelines", "dataset_scripts"},
    {"registration", "graph"},
    {"training"},
    {"cli"},
]


def imported_by(path):
    package = ".".join(["triplekit", *path.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield resolve_name("." * node.level + (node.module or ""), package)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("part", sorted(set().union(*LAYERS)))
def test_a_part_imports_only_from_the_layers_below_it(part):
    height = next(index for index, layer in enumerate(LAYERS) if part in layer)
    paths = [*ROOT.glob(f"{part}.py"), *ROOT.glob(f"{part}/**/*.py")]
    names = {name for path in paths for name in imported_by(path)}
    used = {name.split(".")[1] for name in names if name.startswith("triplekit.")}
    assert paths and used <= {part}.union(*LAYERS[:height])
    assert "triplekit" not in names
