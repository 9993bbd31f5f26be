"""What is particular to training a classifier: its trees and its score."""

import logging
import random
from collections.abc import Callable, Sequence
from typing import Any

from ..processing.pglnet import ClassificationWindow, PGLNetProcessor, has_tree
from ..processing.rows import ClassificationRow, source_of
from .arguments import RelationTrainingArguments
from .label_metrics import opposite
from .protocols import LabelProtocol
from .sampling import Examples

logger = logging.getLogger(__name__)


class Classification:
    """The classification task, as `RelationTrainer` needs it."""

    def __init__(
        self, config: Any, processor: PGLNetProcessor, args: RelationTrainingArguments
    ) -> None:
        self.config, self.processor, self.args = config, processor, args

    def examples(self, rows: Sequence[ClassificationRow]) -> Examples:
        """The training windows. The processor is told what the model learns of trees."""
        self.processor.trees = self._tree_use(rows)
        windows = []
        for number, row in enumerate(rows, start=1):
            try:
                windows.append(self._window(row))
            except (TypeError, ValueError) as error:
                raise ValueError(f"{source_of(row, number)}: {error}") from error
        windows += [self._window(row) for row in self._mirrored(rows)]
        return Examples(windows, self._drop_tree, self.args.seed)

    def reset(self) -> None:
        """Forget what was tuned for earlier weights, which for a classifier is nothing."""

    def score(
        self,
        predict: Callable[..., list[Any]],
        rows: Sequence[Any],
        protocol: LabelProtocol,
        tune: bool,
    ) -> dict[str, Any]:
        """Score the rows. There is nothing to tune."""
        return protocol.score(predict(rows), rows)

    def _window(self, row: ClassificationRow) -> ClassificationWindow:
        windows = self.processor.windows(row)
        if not windows or windows[0].label is None:
            raise ValueError("it needs a text, entities and a label.")
        if (count := len(windows[0].entities)) != self.config.num_entities:
            raise ValueError(f"it has {count} entities, not {self.config.num_entities}.")
        return windows[0]

    def _mirrored(self, rows: Sequence[ClassificationRow]) -> list[Any]:
        """The rows with their entities in the other order, if the labels state their direction.

        In SemEval, e1 always comes first. That alone would not teach a model to read the tags.
        """
        opposites = {label: opposite(label) for label in self.processor.labels}
        if all(label == other for label, other in opposites.items()):
            return []
        return [
            {**row, "entities": row["entities"][::-1], "label": opposites[row["label"]]}
            for row in rows
            if opposites[row["label"]] in opposites
        ]

    def _tree_use(self, rows: Sequence[ClassificationRow]) -> str:
        parsed = len(rows) if self.processor.parser else sum(map(has_tree, rows))
        if not parsed or self.config.tree_dropout == 1 or self.config.pruning == "no_graph":
            logger.info("The model learns without dependency trees.")
            return "unused"
        return "required" if parsed == len(rows) and not self.config.tree_dropout else "optional"

    def _drop_tree(self, window: ClassificationWindow, generator: random.Random) -> Any:
        return window.without_tree() if generator.random() < self.config.tree_dropout else window
