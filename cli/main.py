"""The entry point: runs a command, and turns a user's mistake into one line."""

import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .arguments import build_parser
from .messages import report


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    args = build_parser().parse_args(argv)
    try:
        _log_only_what_matters()
        return import_module(f".{args.command}", __package__).run(args) or 0
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from huggingface_hub.utils import httpx

        mistakes = OSError, ValueError, ImportError, httpx.TransportError
        if args.debug or not isinstance(error, mistakes):
            raise
        report(error)
        return 1


def _log_only_what_matters() -> None:
    from transformers.utils import logging as transformers_logging

    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    logger = logging.getLogger("triplekit")
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    logger.handlers = [logging.StreamHandler()]
