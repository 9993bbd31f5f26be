"""The command's arguments. This module imports nothing slow, so `--help` answers at once."""

import json
import shlex
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

BACKENDS = ["torch", "onnx", "onnx-int8"]
TASKS = ["triple-extraction", "relation-classification"]


class Parser(ArgumentParser):
    """Reports a mistake in one line, and reads `@recipe` files as a shell would."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings, suggest_on_error=True)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"triplekit: error: {message} (see '{self.prog} --help')\n")

    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        return shlex.split(arg_line, comments=True)


def build_parser() -> ArgumentParser:
    """The parser of the whole command line."""
    parser = Parser(prog="triplekit", description="Turn text into (head, relation, tail) facts.")
    parser.add_argument("--version", action="version", version=version("triplekit"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for add_arguments in (_extract, _classify, _train, _evaluate, _inspect, _export):
        name, summary = add_arguments.__name__.lstrip("_"), add_arguments.__doc__
        recipes = "@" if name == "train" else None
        command = commands.add_parser(
            name, help=summary, description=summary, fromfile_prefix_chars=recipes
        )
        add_arguments(command)
        command.add_argument(
            "--encoding", type=_encoding, default="utf-8-sig", help="of the files (default: UTF-8)"
        )
        command.add_argument("--debug", action="store_true", help="show an error's traceback")
    return parser


def _extract(parser: ArgumentParser) -> None:
    """Find the triples in documents, and write one JSON row a document."""
    _add_corpus(parser)
    add = parser.add_argument
    add("--lines", action="store_true", help="take each line as a document of its own")
    add("--relations", nargs="+", metavar="NAME", help="return only these")
    add("--threshold", type=float, help="the lowest score (default: the model's)")
    _add_inference(parser)


def _classify(parser: ArgumentParser) -> None:
    """Name the relation in each line with <e1> and <e2> tags, or in each JSON row with entities."""
    _add_corpus(parser)
    add = parser.add_argument
    add("--top-k", type=_positive(int), metavar="K", help="give the K likeliest labels")
    add("--all-pairs", action="store_true", help="classify each ordered pair of the entities")
    add("--graph", action="store_true", help="give the edges that pruning kept")
    _add_parser(parser)
    _add_inference(parser)


def _train(parser: ArgumentParser) -> None:
    """Train a model on your own labels or on a benchmark. @FILE reads options from a recipe."""
    _add_data(parser)
    add = parser.add_argument
    add("--output", type=Path, required=True, metavar="DIR", help="where the model is saved")
    add("--split", choices=["train", "validation"], help="of a benchmark (default: train)")
    dev = parser.add_mutually_exclusive_group().add_argument
    dev("--dev", metavar="FILE", help="dev rows (default: a tenth of the texts)")
    dev("--no-dev", action="store_true", help="train on the dev rows too, and keep the last epoch")
    start = parser.add_mutually_exclusive_group().add_argument
    start("--model", help="a model to fine-tune (default, for your own labels: the starter)")
    start("--encoder", help="an encoder to start from (default, for a benchmark: MiniLM)")
    add("--preset", help="'paper' for the model as published; PGLNet also has 'paper_nary'")
    add(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a setting of the model's config, such as co_attention=false",
    )
    add("--epochs", type=_positive(float), help="(default: by the number of rows)")
    add("--batch-size", type=_positive(int), default=16, help="a device (default: %(default)s)")
    add("--learning-rate", type=_positive(float), help="the encoder's (default: by its width)")
    add("--head-learning-rate", type=_positive(float), help="(default: 1e-3)")
    add(
        "--swap-names",
        type=float,
        default=0.3,
        metavar="SHARE",
        help="for extraction (default: %(default)s)",
    )
    add(
        "--perturbation",
        type=_positive(float),
        metavar="SIZE",
        help="train adversarially, in twice the time; try 0.3",
    )
    add("--precision", choices=["fp32", "bf16", "fp16"], help="(default: bf16 where it is fast)")
    add("--gradient-accumulation-steps", type=_positive(int), metavar="N")
    add("--gradient-checkpointing", action="store_true", help="save memory, and spend time")
    add("--seed", type=int, default=42, help="(default: %(default)s)")
    _add_parser(parser)
    add("--push-to-hub", metavar="REPO", help="upload the model when it is done")
    add("--public", action="store_true", help="make a new REPO public (default: private)")
    _add_rerun(parser)


def _evaluate(parser: ArgumentParser) -> None:
    """Score a model on your own labels or on a benchmark, and show where it errs."""
    _add_data(parser)
    add = parser.add_argument
    add("--split", choices=["train", "validation", "test"], help="of a benchmark (default: test)")
    add("--threshold", type=float, help="the lowest score (default: the model's)")
    add("--replace-names", action="store_true", help="invent other names, to see what is memory")
    add("--no-trees", action="store_true", help="ignore the rows' dependency trees")
    add("--predictions", type=Path, metavar="FILE", help="write each row's result there")
    add("--overwrite", action="store_true", help="replace that file if it exists")
    add("--json", action="store_true", help="print all scores as JSON")
    _add_parser(parser)
    _add_inference(parser)


def _inspect(parser: ArgumentParser) -> None:
    """Show what labelled data holds, and how much of it a model can learn."""
    _add_data(parser)
    parser.add_argument("--dev", metavar="FILE", help="dev rows, to look for overlap with")


def _export(parser: ArgumentParser) -> None:
    """Merge rows of triples into a graph, and write it in the format of the file's suffix."""
    add = parser.add_argument
    add("rows", metavar="ROWS", help="JSON Lines from 'triplekit extract', or - for standard input")
    add(
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help=".ttl, .jsonld, .graphml, .cypher, .csv or .html; for Label Studio, "
        ".json for the tasks and .xml for the labelling interface",
    )
    add(
        "--aliases",
        type=Path,
        metavar="FILE",
        help="CSV with the columns alias and name, in --encoding",
    )
    add("--model", help="the model whose inverses and Wikidata ids hold (default: the starter)")
    add("--overwrite", action="store_true", help="replace FILE if it exists")


def _add_corpus(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="PATH", help="files or folders (default: standard input)")
    add("--text-column", default="text", help="in CSV and JSON Lines (default: %(default)s)")
    add("--id-column", default="id", help="in CSV and JSON Lines (default: %(default)s)")
    add("--output", type=Path, metavar="FILE", help="(default: standard output)")
    _add_rerun(parser)


def _add_rerun(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--resume", action="store_true", help="go on where a stopped run left off")
    add("--overwrite", action="store_true", help="replace what the output holds")


def _add_data(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="a file, folder or ZIP with labels, or a benchmark's name")
    add("--task", choices=TASKS, help="(default: by the model or the data)")
    add("--format", help="the file's layout, such as doccano (default: recognise it)")
    add("--variant", help="of the benchmark, such as last_word")
    add("--fold", type=int, help="of PubMed (default: 0)")
    add("--data-dir", metavar="DIR", help="the benchmark's files (default: download them)")


def _add_parser(parser: ArgumentParser) -> None:
    parser.add_argument("--parser", help="a spaCy pipeline for trees, such as en_core_web_sm")


def _add_inference(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", help="a folder or a Hub repository (default: the starter)")
    add("--batch-size", type=_positive(int), help="sentences read at once")
    add("--backend", choices=BACKENDS, default="torch", help="ONNX needs a CPU")
    add("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")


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
    return "utf-8-sig" if name.lower() in ("utf8", "utf-8") else name


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value
