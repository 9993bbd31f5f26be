"""What the processors share: their settings, and turning windows of words into a padded batch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor
from transformers import AutoConfig, AutoTokenizer, BatchFeature, ProcessorMixin

from ..configuration.hub import Publishable
from ..configuration.shipping import shipped_name
from .words import MAX_WORD_PIECES, Span, Word, encode_word

SPECIAL_PIECES = 2  # one opens a window, and one closes it


@dataclass(slots=True, kw_only=True)
class Window:
    """Words that the encoder reads at once."""

    words: list[Word]

    @property
    def size(self) -> int:
        """The number of pieces in the words."""
        return sum(len(word.pieces) for word in self.words)


class Batch(BatchFeature):
    """The model's inputs, and beside them the windows of each text, to read the outputs by."""

    windows: list[list[Any]]


class RelationProcessor(Publishable, ProcessorMixin):
    """Base of the processors.

    Args:
        tokenizer: The encoder's tokenizer.
        labels: The relations' names, in the model's order.
        window_size: The most pieces that the encoder reads at once.
    """

    model_type: ClassVar[str]
    tokenizer: Any

    def __init__(self, tokenizer: Any, labels: Iterable[str], window_size: int) -> None:
        if window_size < SPECIAL_PIECES + MAX_WORD_PIECES:
            raise ValueError(f"window_size must be at least {SPECIAL_PIECES + MAX_WORD_PIECES}.")
        super().__init__(tokenizer)
        self.labels = list(labels)
        self.window_size = window_size
        self._opening, *_, self._closing = tokenizer.encode("")

    @classmethod
    def from_encoder(
        cls, encoder: str | PathLike[str], labels: Iterable[str] = (), **settings: Any
    ) -> Self:
        """Build the processor for a model that starts from `encoder`."""
        tokenizer = AutoTokenizer.from_pretrained(encoder)
        config = AutoConfig.from_pretrained(encoder)
        # RoBERTa and its kin start their positions after the padding id.
        positions = config.max_position_embeddings - 2 * (config.pad_token_id == 1)
        tokenizer.model_max_length = min(tokenizer.model_max_length, positions)
        return cls(tokenizer, labels, **settings)

    def __call__(self, inputs: Any) -> Batch:
        """Turn one input, or several, into one batch. Labelled rows give `labels` too."""
        items = [inputs] if isinstance(inputs, str | Mapping) else inputs
        windows = [self.windows(item) for item in items]
        batch = Batch(self.collate(list(chain.from_iterable(windows))))
        batch.windows = windows
        return batch

    def to_dict(self) -> dict[str, Any]:
        name = shipped_name(self.model_type, type(self).__name__)
        return super().to_dict() | {"auto_map": {"AutoProcessor": name}}

    @staticmethod
    def as_row(item: Any) -> Mapping[str, Any]:
        """A text or a row, as a row."""
        row = item if isinstance(item, Mapping) else {"text": item}
        if not isinstance(row.get("text"), str):
            raise TypeError(f"Expected a text, or a row with a 'text', but got {item!r:.80}.")
        return row

    def windows(self, item: Any) -> list[Any]:
        """Cut one input into windows."""
        raise NotImplementedError

    def collate(self, windows: Sequence[Any]) -> dict[str, Tensor]:
        """Pad windows into the model's inputs."""
        pieces, ends, shapes = [], [], []
        for window in windows:
            inner = chain.from_iterable(word.pieces for word in window.words)
            pieces.append([self._opening, *inner, self._closing])
            starts = accumulate((len(word.pieces) for word in window.words), initial=1)
            ends.append([(start, stop - 1) for start, stop in pairwise(starts)])
            shapes.append([word.shape for word in window.words])
        return {
            "input_ids": pad(pieces, self.tokenizer.pad_token_id),
            "attention_mask": (pad(pieces, -1) >= 0).long(),
            "word_pieces": pad(ends, 0, 2),
            "word_shapes": pad(shapes, 0),
            "word_mask": pad(shapes, -1) >= 0,
        }

    @property
    def capacity(self) -> int:
        """The most pieces that a window's words can have."""
        return min(self.window_size, self.tokenizer.model_max_length) - SPECIAL_PIECES

    def encode_words(self, text: str, spans: Iterable[Span]) -> list[Word]:
        """The words of `text` at `spans`."""
        return [encode_word(self.tokenizer, text[start:end]) for start, end in spans]


def pad(rows: Sequence[Sequence[Any]], value: int, *item_shape: int) -> Tensor:
    """Stack rows of different lengths, to a length of at least one."""
    padded = np.full((len(rows), max([1, *map(len, rows)]), *item_shape), value, dtype=np.int64)
    for target, row in zip(padded, rows, strict=True):
        if row:
            target[: len(row)] = row
    return torch.from_numpy(padded)
