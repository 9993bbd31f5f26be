"""The command's arguments. This module imports nothing slow, so `--help` answers at once."""

import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Parser(ArgumentParser):
    """Reports a mistake in one line, without the usage text."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"triplekit: error: {message} (see '{self.prog} --help')\n")


def build_parser() -> ArgumentParser:
    """The parser of the whole command line."""
    parser = Parser(prog="triplekit", description="Turn text into (head, relation, tail) facts.")
    parser.add_argument("--version", action="version", version=version("triplekit"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, add_arguments in {
        "extract": _extract,
        "train": _train,
        "evaluate": _evaluate,
    }.items():
        summary = add_arguments.__doc__
        command = commands.add_parser(name, help=summary, description=summary)
        add_arguments(command)
        command.add_argument(
            "--encoding", type=_encoding, default="utf-8-sig", help="of the files (default: UTF-8)"
        )
        command.add_argument("--debug", action="store_true", help="show an error's traceback")
    return parser


def _extract(parser: ArgumentParser) -> None:
    """Find the triples in text, and print one JSON row a text."""
    parser.add_argument("files", nargs="*", metavar="FILE", help="(default: standard input)")
    parser.add_argument("--lines", action="store_true", help="take each line as a text of its own")
    parser.add_argument("--relations", nargs="+", metavar="NAME", help="return only these")
    _add_inference(parser)


def _train(parser: ArgumentParser) -> None:
    """Train a model on a benchmark or on your own rows."""
    _add_data(parser)
    add = parser.add_argument
    add("--output", type=Path, required=True, metavar="DIR", help="where the model is saved")
    add("--dev", type=Path, metavar="FILE", help="dev rows (default: a tenth of your file)")
    add("--encoder", default=DEFAULT_ENCODER, help="(default: %(default)s)")
    add("--preset", default="default", help="'paper' for the model as published")
    add(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting of the model's config, such as co_attention=false",
    )
    add("--epochs", type=_positive(float), help="(default: 10, and more for few rows)")
    add("--batch-size", type=_positive(int), default=16, help="(default: %(default)s)")
    add("--learning-rate", type=_positive(float), help="the encoder's (default: by its width)")
    add("--head-learning-rate", type=_positive(float), help="(default: 1e-3)")
    add("--swap-names", type=float, metavar="SHARE", help="of sentences that get other names")
    add("--seed", type=int, default=42, help="(default: %(default)s)")
    add("--resume", action="store_true", help="go on from the last checkpoint in DIR")


def _evaluate(parser: ArgumentParser) -> None:
    """Score a model on a benchmark or on your own rows."""
    _add_data(parser)
    parser.add_argument(
        "--split", choices=["train", "validation", "test"], help="of a benchmark (default: test)"
    )
    parser.add_argument("--json", action="store_true", help="print all scores as JSON")
    _add_inference(parser)


def _add_data(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a JSON Lines file, or a benchmark's name")
    parser.add_argument("--variant", help="of the benchmark, such as last_word")
    parser.add_argument("--data-dir", metavar="DIR", help="its files (default: download them)")


def _add_inference(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="a folder or a Hub repository (default: the starter)")
    parser.add_argument("--threshold", type=float, help="the lowest score (default: the model's)")
    parser.add_argument("--batch-size", type=_positive(int), help="sentences read at once")
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")


def _positive(kind: type) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not 0 < kind(text) < float("inf"):
            raise ArgumentTypeError(f"{text} is not above zero")
        return kind(text)

    return number


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"unknown encoding {name!r}") from None
    return name


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value
