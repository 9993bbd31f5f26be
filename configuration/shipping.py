"""The code that travels with a checkpoint, for those who load it without the package.

transformers takes such code as flat files only. So each module that a model needs is written
beside the weights under a flat name, `modeling_iped_model.py`, with its imports changed to match.
"""

import re
from collections.abc import Iterable
from pathlib import Path

IS_SHIPPED = Path(__file__).stem == "configuration_shipping"

_ROOT = Path(__file__).parents[0 if IS_SHIPPED else 1]
_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]+) import", re.MULTILINE)


def shipped_name(model_type: str, class_name: str) -> str:
    """How a checkpoint refers to a class: through one module, so that each is loaded once."""
    return f"triplekit_{model_type}.{class_name}"


def ship_code(folder: Path, model_type: str, classes: Iterable[str]) -> None:
    """Write the modules of `classes`, such as `configuration.iped.IPEDConfig`, and all they use."""
    waiting, entry = [], '"""The classes that this checkpoint names."""\n\n'
    for module, _, name in (each.rpartition(".") for each in classes):
        waiting.append(_flat(module) if IS_SHIPPED else module)
        entry += f"from .{_flat(module)} import {name}\n"
    (folder / f"triplekit_{model_type}.py").write_text(entry, encoding="utf-8")

    written = set()
    while waiting:
        if (module := waiting.pop()) not in written:
            source, imported = _flattened(module)
            (folder / f"{_flat(module)}.py").write_text(source, encoding="utf-8")
            written.add(module)
            waiting += imported


def _flattened(module: str) -> tuple[str, list[str]]:
    """A module's source with flat imports, and the modules that it imports."""
    imported = []

    def flatten(statement: re.Match[str]) -> str:
        package = module.split(".")[: -len(statement[1])]
        imported.append(".".join([*package, statement[2]]))
        return f"from .{_flat(imported[-1])} import"

    source = (_ROOT / f"{module.replace('.', '/')}.py").read_text(encoding="utf-8")
    return _RELATIVE_IMPORT.sub(flatten, source), imported


def _flat(module: str) -> str:
    return module.replace(".", "_")
