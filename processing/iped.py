"""From texts to IPED's tensors, and from its blocks back to triples."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from torch import Tensor
from transformers.utils import logging

from .base import Batch, RelationProcessor, Window, pad
from .pronouns import is_pronoun
from .rows import Entity, ExtractionRow, Triple, entity_at
from .windows import overlapping_windows, sentences
from .words import Span, split_words

logger = logging.get_logger(__name__)


class Block(NamedTuple):
    """A triple as the first and last words of its head and tail, and its relation's id."""

    up: int
    down: int
    left: int
    right: int
    level: int

    def moved(self, words: int) -> Block:
        """The same block, that many words later."""
        up, down, left, right, level = self
        return Block(up + words, down + words, left + words, right + words, level)


@dataclass(slots=True, kw_only=True)
class ExtractionWindow(Window):
    """A stretch of `text`, with its gold blocks if it is labelled."""

    text: str
    spans: list[Span]
    core: range
    blocks: list[Block] | None = None
    complete_for: Collection[str] | None = None

    def reports(self, block: Block) -> bool:
        """Whether the block is this window's to report, and not an overlapping window's."""
        return (min(block.up, block.left) + max(block.down, block.right)) // 2 in self.core

    def has_pronoun(self, block: Block) -> bool:
        """Whether the block's head or tail is a pronoun."""
        return any(
            first == last and is_pronoun(self.entity(first, last)["text"])
            for first, last in (block[:2], block[2:4])
        )

    def entity(self, first: int, last: int) -> Entity:
        """The entity from one word to another."""
        return entity_at(self.text, self.spans[first][0], self.spans[last][1])


class IPEDProcessor(RelationProcessor):
    """Prepares texts or extraction rows for `IPEDForTripleExtraction`, and reads its output.

    Args:
        split_sentences: Whether each sentence is read alone. If not, facts may span sentences.
        skip_pronouns: Whether a triple with an English pronoun for an entity is left out.
    """

    model_type = "iped"

    def __init__(
        self,
        tokenizer: Any,
        labels: Iterable[str] = (),
        window_size: int = 128,
        split_sentences: bool = True,
        skip_pronouns: bool = False,
    ) -> None:
        super().__init__(tokenizer, labels, window_size)
        self.split_sentences, self.skip_pronouns = split_sentences, skip_pronouns

    def __call__(self, inputs: Any) -> Batch:
        """Turn texts or rows into one batch. Rows with `triples` give `labels` too."""
        items: list[Any] = [inputs] if isinstance(inputs, str | Mapping) else list(inputs)
        batch = super().__call__(items)
        if "labels" in batch and (lost := sum(len(self.lost_triples(row)) for row in items)):
            logger.warning(f"{lost} triples are left out of the labels: see `lost_triples`.")
        return batch

    def windows(self, item: str | Mapping[str, Any]) -> list[ExtractionWindow]:
        """Cut a text or a row into sentences, and long sentences into overlapping windows."""
        row = self.as_row(item)
        text = row["text"]
        spans = split_words(text)
        words = self.encode_words(text, spans)
        gold = defaultdict(list)
        for block in dict.fromkeys(filter(None, self._locate(row.get("triples") or [], spans))):
            gold[min(block.up, block.left)].append(block)

        windows = []
        complete_for = None if row.get("complete_for") is None else frozenset(row["complete_for"])
        for passage in sentences(text, spans) if self.split_sentences else [range(len(spans))]:
            sizes = [len(words[index].pieces) for index in passage]
            for part, core in overlapping_windows(sizes, self.capacity):
                start, stop = passage.start + part.start, passage.start + part.stop
                window = ExtractionWindow(
                    words=words[start:stop],
                    text=text,
                    spans=spans[start:stop],
                    core=range(core.start - part.start, core.stop - part.start),
                )
                if "triples" in row:
                    window.complete_for = complete_for
                    window.blocks = [
                        block.moved(-start)
                        for index in range(start, stop)
                        for block in gold.get(index, ())
                        if max(block.down, block.right) < stop
                    ]
                windows.append(window)
        return windows if words else []

    def collate(self, windows: Sequence[ExtractionWindow]) -> dict[str, Tensor]:
        inputs = super().collate(windows)
        gold = [window.blocks for window in windows if window.blocks is not None]
        if gold and len(gold) < len(windows):
            raise ValueError("Either every row of a batch has 'triples', or none has.")
        if any(window.complete_for is not None for window in windows):
            listed = (self.labels if w.complete_for is None else w.complete_for for w in windows)
            inputs["complete"] = pad([[r in own for r in self.labels] for own in listed], 0).bool()
        return inputs | {"labels": pad(gold, -1, 5)} if gold else inputs

    def post_process(self, outputs: Any, inputs: Batch) -> list[list[Triple]]:
        """The triples of each text in `inputs`, from the model's outputs for that batch."""
        found = iter(self.read(outputs, list(chain.from_iterable(inputs.windows))))
        return [list(chain.from_iterable(islice(found, len(own)))) for own in inputs.windows]

    def read(self, outputs: Any, windows: Sequence[ExtractionWindow]) -> list[list[Triple]]:
        """Each window's triples, in the order of the text.

        This is the paper's parallel boundary emitting (PBES): a block's edges are its entities'
        boundaries, and its level is their relation.
        """
        best: list[dict[Block, float]] = [{} for _ in windows]
        columns = outputs.windows.tolist(), outputs.blocks.tolist(), outputs.scores.tolist()
        for index, indices, score in zip(*columns, strict=True):
            if windows[index].reports(block := Block(*indices)):
                best[index][block] = max(score, best[index].get(block, 0.0))
        return [
            [
                {
                    "head": window.entity(block.up, block.down),
                    "relation": self.labels[block.level],
                    "tail": window.entity(block.left, block.right),
                    "score": round(score, 4),
                }
                for block, score in sorted(scores.items())
                if not (self.skip_pronouns and window.has_pronoun(block))
            ]
            for window, scores in zip(windows, best, strict=True)
        ]

    def lost_triples(self, row: ExtractionRow) -> list[Triple]:
        """The row's triples that the model can neither learn nor return.

        Their relation is unknown, an entity is not whole words of the text, or no window holds
        both entities.
        """
        spans = split_words(row["text"])
        word_at = {span: index for index, span in enumerate(spans)}
        held = {
            block.moved(word_at[window.spans[0]])
            for window in self.windows(row)
            for block in window.blocks or ()
            if window.reports(block)
        }
        located = zip(row["triples"], self._locate(row["triples"], spans), strict=True)
        return [triple for triple, block in located if block not in held]

    def _locate(self, triples: Sequence[Triple], spans: Sequence[Span]) -> list[Block | None]:
        """Each triple's block over the whole text, if it has one."""
        if not triples:
            return []
        levels = {label: level for level, label in enumerate(self.labels)}
        starting = {start: index for index, (start, _) in enumerate(spans)}
        ending = {end: index for index, (_, end) in enumerate(spans)}

        def edges(entity: Entity) -> tuple[int, int]:
            start, end, name = entity.get("start"), entity.get("end"), entity["text"]
            if start is None or end is None or not name.strip():
                return -1, -1
            start += len(name) - len(name.lstrip())  # labelling tools let spaces slip in
            end -= len(name) - len(name.rstrip())
            return starting.get(start, -1), ending.get(end, -1)

        blocks = (
            Block(
                *edges(triple["head"]), *edges(triple["tail"]), levels.get(triple["relation"], -1)
            )
            for triple in triples
        )
        return [block if min(block) >= 0 else None for block in blocks]
