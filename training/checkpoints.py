"""What an output folder holds, so that a run neither trusts half a checkpoint nor wipes a model."""

import json
from pathlib import Path

from transformers.trainer import TRAINER_STATE_NAME
from transformers.trainer_utils import sort_checkpoints


def last_whole_checkpoint(folder: str | Path) -> str | None:
    """The latest checkpoint that was written to its end, which is the trainer's state."""
    for checkpoint in reversed(sort_checkpoints(str(folder))):
        try:
            json.loads(Path(checkpoint, TRAINER_STATE_NAME).read_bytes())
        except FileNotFoundError, ValueError:
            continue
        return checkpoint
    return None


def holds_model(folder: str | Path) -> bool:
    """Whether weights are saved in the folder itself."""
    return any(Path(folder).glob("*.safetensors"))
