"""A training run's folder, and how the run is described to itself and on the model's card."""

import hashlib
import json
import shlex
import shutil
from argparse import Namespace
from pathlib import Path
from typing import Any

from triplekit.training.checkpoints import holds_model

from .arguments import build_parser
from .data import is_benchmark
from .models import processes

# Options that change no weight, or that only say where things lie.
INCIDENTAL = {"output", "data_dir", "push_to_hub", "public", "resume", "overwrite", "debug"}
PATHS = {"dev", "model", "encoder", "parser"}


def check_output(args: Namespace) -> None:
    """Refuse to overwrite anything unasked."""
    if args.overwrite or not args.output.exists():
        return
    if _run_file(args).exists():
        if not args.resume:
            raise ValueError(f"{args.output} holds an unfinished run. Add --resume or --overwrite.")
    elif args.resume and holds_model(args.output):
        raise ValueError(f"{args.output} holds a finished model, and no run to resume.")
    elif args.output.is_file() or any(path.is_file() for path in args.output.rglob("*")):
        raise ValueError(f"{args.output} is not empty. Name another folder, or add --overwrite.")


def begin(args: Namespace, *splits: Any) -> None:
    """Record what the run depends on, or check that a resumed one has not changed."""
    digest = hashlib.sha256()
    for rows in splits:
        for row in rows:
            digest.update(json.dumps(row | {"source": None}).encode())
    count = processes().num_processes
    run = f"{command_line(args, public=False)}\n{count} processes, rows {digest.hexdigest()}\n"
    path = _run_file(args)
    if args.resume and path.exists() and path.read_text(encoding="utf-8") not in ("", run):
        raise ValueError(f"The run in {args.output} had other options or rows: see {path}.")
    processes().wait_for_everyone()
    if processes().is_main_process:
        if args.overwrite and path.exists():
            shutil.rmtree(path.parent)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(run, encoding="utf-8")
    processes().wait_for_everyone()


def finish(args: Namespace) -> None:
    """Remove the checkpoints of a run whose model is saved."""
    shutil.rmtree(checkpoints_of(args))


def checkpoints_of(args: Namespace) -> Path:
    """Where the run keeps its checkpoints until it is done."""
    return args.output / "triplekit-checkpoints"


def command_line(args: Namespace, public: bool = True) -> str:
    """The command with the options that differ from their defaults. A public one has no path."""

    def shown(name: str) -> str:
        value = str(vars(args)[name])
        may_be_path = name in PATHS or (name == "data" and not is_benchmark(args))
        return (
            name.upper() if public and may_be_path and Path(value).expanduser().exists() else value
        )

    defaults = vars(build_parser().parse_args(["train", args.data, "--output", "."]))
    words = ["triplekit", "train", shown("data"), "--output", "model"]
    for name, value in vars(args).items():
        option = f"--{name.replace('_', '-')}"
        if name == "set":
            words += [word for key, setting in value for word in (option, f"{key}={setting}")]
        elif name not in INCIDENTAL and value != defaults[name]:
            words += [option] if value is True else [option, shown(name)]
    return shlex.join(words)


def _run_file(args: Namespace) -> Path:
    return checkpoints_of(args) / "run.txt"
