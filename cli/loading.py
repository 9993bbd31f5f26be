"""From the command's arguments to pipelines and data."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, pipeline

import triplekit
from triplekit.registration import FAMILIES


def load_pipeline(args: Namespace, task: str, **options: Any) -> Any:
    """The pipeline for `--model`, on `--device`."""
    model = args.model or str(FAMILIES[task].starter)
    if read_config(model).model_type != FAMILIES[task].model.config_class.model_type:
        raise ValueError(f"{model} is not a triplekit model for {task}.")
    try:
        return pipeline(
            task, model, device=_device(args.device), batch_size=args.batch_size, **options
        )
    except SafetensorError as error:
        raise ValueError(f"The weights of {model} are damaged: {error}.") from error


def read_config(name: str) -> Any:
    """The config in a folder or a Hub repository."""
    try:
        return AutoConfig.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        if (Path(name) / "config.json").is_file():
            raise
        reason = str(error).splitlines()[0]
        raise ValueError(
            f"{name} is neither a model's folder nor a Hub repository within reach ({reason})"
        ) from error


def is_benchmark(args: Namespace) -> bool:
    """Whether DATA names a benchmark, and not a file."""
    from triplekit.dataset_scripts.benchmarks import BENCHMARKS

    if args.data in BENCHMARKS:
        return True
    if not Path(args.data).exists():
        raise ValueError(f"{args.data} is neither a file nor one of {', '.join(BENCHMARKS)}.")
    if args.variant or args.data_dir:
        raise ValueError("--variant and --data-dir go with a benchmark's name, not with a file.")
    return False


def load_splits(args: Namespace, needed: str) -> Any:
    """The splits of the benchmark DATA, which must include `needed`."""
    splits = triplekit.load_benchmark(args.data, args.variant, args.data_dir)
    if needed not in splits:
        raise ValueError(f"{args.data_dir} has no {needed} split, only {', '.join(splits)}.")
    return splits


def match_of(args: Namespace) -> str:
    """How the triples of DATA are compared."""
    return "last_word" if args.variant == "last_word" else "exact"


def _device(name: str | None) -> torch.device | None:
    if name is None:
        return None
    try:
        return torch.empty(0, device=int(name) if name.isdigit() else name).device
    except (AssertionError, ImportError, RuntimeError) as error:
        raise ValueError(f"The device {name!r} is not available here.") from error
