"""From the command's arguments to pipelines."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from safetensors import SafetensorError
from transformers import AutoConfig, pipeline

from triplekit.registration import FAMILIES


def load_pipeline(args: Namespace, task: str, **options: Any) -> Any:
    """The pipeline for `--model`, on `--device`, with those of `options` that are set."""
    model = args.model or str(FAMILIES[task].starter)
    if task_of(model) != task:
        raise ValueError(f"{model} is not a model for {task}.")
    options = {name: value for name, value in options.items() if value is not None}
    device = _device(args.device or (None if args.backend == "torch" else "cpu"))
    try:
        return pipeline(
            task, model, device=device, batch_size=args.batch_size, backend=args.backend, **options
        )
    except SafetensorError as error:
        raise ValueError(f"The weights of {model} are damaged: {error}.") from error


def task_of(model: str) -> str:
    """The task of the triplekit model in a folder or a Hub repository."""
    if (task := getattr(read_config(model), "task", None)) not in FAMILIES:
        raise ValueError(f"{model} is not a triplekit model.")
    return str(task)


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


def processes() -> PartialState:
    """This process's place among those that `accelerate launch` started."""
    return PartialState(cpu=not torch.accelerator.is_available())


def _device(name: str | None) -> torch.device:
    if name is None:
        return processes().device
    try:
        return torch.empty(0, device=int(name) if name.isdigit() else name).device
    except (AssertionError, ImportError, RuntimeError) as error:
        raise ValueError(f"The device {name!r} is not available here.") from error
