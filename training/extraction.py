"""What is particular to training an extractor: its windows, its score and its threshold."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from ..pipelines.extraction import TripleExtractionPipeline
from ..processing.iped import IPEDProcessor
from ..processing.rows import ExtractionRow
from .arguments import RelationTrainingArguments
from .name_swapping import NameSwapper
from .sampling import Examples
from .triple_metric import best_threshold, score_triples

logger = logging.getLogger(__name__)

LOWEST_THRESHOLD = 0.1
TOLERATED_LOSS = 0.02
WIDEST_WINDOW = 512


class Extraction:
    """The extraction task, as `RelationTrainer` needs it."""

    pipeline_class = TripleExtractionPipeline

    def __init__(
        self, config: Any, processor: IPEDProcessor, args: RelationTrainingArguments
    ) -> None:
        self.config, self.processor, self.args = config, processor, args

    def examples(self, rows: Sequence[ExtractionRow]) -> Examples:
        """The training windows, after saying how many triples they hold."""
        total = sum(len(row["triples"]) for row in rows)
        self._widen_windows(rows, TOLERATED_LOSS * total)
        lost = self._lost(rows)
        if len(lost) == total:
            raise ValueError("The training rows hold no triple that the model can learn.")
        logger.log(
            logging.WARNING if lost else logging.INFO,
            f"{total - len(lost)} of {total} training triples can be learned.",
        )
        for number, triple in lost[:3]:
            head, relation, tail = (
                triple["head"]["text"],
                triple["relation"],
                triple["tail"]["text"],
            )
            logger.warning(f"Row {number} loses {head, relation, tail}: {self._cause(triple)}.")
        windows = [window for row in rows for window in self.processor.windows(row)]
        swapper = NameSwapper(windows, self.args.swap_names, self.processor.capacity)
        return Examples(windows, swapper, self.args.seed)

    def score(
        self, predict: Callable[..., list[Any]], rows: Sequence[ExtractionRow], tune: bool
    ) -> dict[str, float]:
        """Score the rows. With `tune`, first set the model's threshold to the best one for them."""
        gold = [row["triples"] for row in rows]
        found = predict(rows, threshold=LOWEST_THRESHOLD if tune else self.config.threshold)
        if tune:
            if (threshold := best_threshold(found, gold, self.args.match)) is not None:
                self.config.threshold = max(threshold, LOWEST_THRESHOLD)
            found = [[t for t in each if t["score"] >= self.config.threshold] for each in found]
        scores = score_triples(found, gold, self.args.match)
        headline = {name: scores[name] for name in ("f1", "precision", "recall")}
        return headline | {"threshold": self.config.threshold}

    def _widen_windows(self, rows: Sequence[ExtractionRow], tolerated: float) -> None:
        """Read across sentences, and then in longer windows, where the data's triples need it."""
        processor = self.processor
        if (first_loss := len(self._lost(rows))) <= tolerated:
            return
        first = processor.split_sentences, processor.window_size
        losses = {first: first_loss}
        for size in (first[1], 2 * first[1], 4 * first[1]):
            setting = False, max(first[1], min(size, WIDEST_WINDOW))
            processor.split_sentences, processor.window_size = setting
            losses[setting] = len(self._lost(rows))
        enough = min(losses.values()) + tolerated
        chosen = next(setting for setting, loss in losses.items() if loss <= enough)
        processor.split_sentences, processor.window_size = chosen
        if chosen != first:
            logger.info(f"The model reads across sentences, in windows of {chosen[1]} pieces.")

    def _lost(self, rows: Sequence[ExtractionRow]) -> list[tuple[int, Any]]:
        numbered = enumerate(rows, start=1)
        return [(n, triple) for n, row in numbered for triple in self.processor.lost_triples(row)]

    def _cause(self, triple: Any) -> str:
        if triple["relation"] not in self.processor.labels:
            return "the model has no such relation"
        if triple["head"].get("start") is None or triple["tail"].get("start") is None:
            return "an entity has no place in the text"
        return "an entity ends inside a word, or no window holds both"
