"""What is particular to training a classifier: its trees and its score."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..processing.marks import locate_entities
from ..processing.pglnet import ClassificationWindow, PGLNetProcessor, has_tree
from ..processing.rows import ClassificationRow, source_of
from .arguments import RelationTrainingArguments
from .label_metrics import opposite
from .protocols import LabelProtocol
from .sampling import Examples

logger = logging.getLogger(__name__)

MIRRORED_SHARE = 0.25


class Readings(NamedTuple):
    """A row's window, and one with its entities in the other order if that has a known label."""

    stated: ClassificationWindow
    mirrored: ClassificationWindow | None

    @property
    def size(self) -> int:
        return self.stated.size


class Classification:
    """The classification task, as `RelationTrainer` needs it."""

    def __init__(
        self, config: Any, processor: PGLNetProcessor, args: RelationTrainingArguments
    ) -> None:
        self.config, self.processor, self.args = config, processor, args

    def examples(self, rows: Sequence[ClassificationRow], dev: Sequence[Any]) -> Examples:
        """The training windows. The processor is told what the model learns of trees."""
        self.processor.trees = self._tree_use(rows)
        for number, row in enumerate(dev, start=1):  # now, and not an epoch later
            self._window(
                row | {"label": self.processor.labels[0]}, f"Dev: {source_of(row, number)}"
            )
        windows = [self._window(row, source_of(row, n)) for n, row in enumerate(rows, start=1)]
        readings = list(map(Readings, windows, self._mirrored(rows), strict=True))
        return Examples(readings, self._draw, self.args.seed)

    def reset(self) -> None:
        """A classifier has nothing tuned to forget. Its card is told if it needs spaCy."""
        self.config.provenance["needs_parser"] = bool(self.processor.parser)

    def score(
        self,
        predict: Callable[..., list[Any]],
        rows: Sequence[Any],
        protocol: LabelProtocol,
        tune: bool,
    ) -> dict[str, Any]:
        """Score the rows. There is nothing to tune."""
        return protocol.score(predict(rows), rows)

    def _window(self, row: ClassificationRow, source: str) -> ClassificationWindow:
        try:
            windows = self.processor.windows(row)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{source}: {error}") from error
        if not windows or windows[0].label is None:
            raise ValueError(f"{source} needs a text, entities and a label.")
        if (count := len(windows[0].entities)) != self.config.num_entities:
            raise ValueError(f"{source} has {count} entities, not {self.config.num_entities}.")
        return windows[0]

    def _mirrored(self, rows: Sequence[ClassificationRow]) -> Iterator[ClassificationWindow | None]:
        """Each row with its entities in the other order, if the labels state their direction.

        In SemEval, e1 always comes first. That alone would not teach a model to read the tags.
        """
        opposites = {label: opposite(label) for label in self.processor.labels}
        directed = any(label != other for label, other in opposites.items())
        for row in rows:
            if directed and (label := opposites[row["label"]]) in opposites:
                text, entities = locate_entities(row)
                turned = {**row, "text": text, "entities": entities[::-1], "label": label}
                yield self.processor.windows(turned)[0]
            else:
                yield None

    def _tree_use(self, rows: Sequence[ClassificationRow]) -> str:
        if self.config.pruning != "no_graph":
            if not self.config.tree_dropout:
                return "required"
            if self.config.tree_dropout < 1 and (self.processor.parser or any(map(has_tree, rows))):
                return "optional"
        logger.info("The model learns without dependency trees.")
        return "unused"

    def _draw(self, readings: Readings, generator: random.Random) -> ClassificationWindow:
        window = readings.stated
        if readings.mirrored and generator.random() < MIRRORED_SHARE:
            window = readings.mirrored
        return window.without_tree() if generator.random() < self.config.tree_dropout else window
