"""The entry point: runs a command, and turns a user's mistake into one line."""

import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .arguments import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    args = build_parser().parse_args(argv)
    try:
        _log_only_what_matters()
        import_module(f".{args.command}", __package__).run(args)
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except (OSError, ValueError) as error:
        if args.debug:
            raise
        print(f"triplekit: error: {_one_line(error)}", file=sys.stderr)
        return 1
    return 0


def _log_only_what_matters() -> None:
    from transformers.utils import logging as transformers_logging

    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    logger = logging.getLogger("triplekit")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler()]


def _one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return " ".join(str(error).split())
