"""What is particular to training an extractor: its windows, its score and its threshold."""

import logging
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from scipy.special import expit, logit

from ..processing.iped import ExtractionWindow, IPEDProcessor
from ..processing.rows import ExtractionRow, source_of
from .arguments import RelationTrainingArguments
from .calibration import FEWEST_OF_EACH, fit_calibration
from .ceiling import fit_windows
from .name_swapping import NameSwapper
from .protocols import TripleProtocol
from .sampling import Examples
from .triple_metric import best_threshold, judge, scorable

logger = logging.getLogger(__name__)

LOWEST_THRESHOLD = 0.1
CAUTIOUS_THRESHOLDS = 0.3, 0.7  # for a dev set too small to justify an extreme one
MOST_HIDDEN_SHARE = 0.05  # of the triples: so few are names like the film It, or slips


class Extraction:
    """The extraction task, as `RelationTrainer` needs it."""

    def __init__(
        self, config: Any, processor: IPEDProcessor, args: RelationTrainingArguments
    ) -> None:
        self.config, self.processor, self.args = config, processor, args

    def examples(self, rows: Sequence[ExtractionRow], dev: Sequence[ExtractionRow]) -> Examples:
        """The training windows, after saying how many triples they hold."""
        for prefix, split in (("", rows), ("Dev: ", dev)):
            for number, row in enumerate(split, start=1):
                if "triples" not in row:
                    raise ValueError(f"{prefix}{source_of(row, number)} has no 'triples'.")
        ceiling = fit_windows(self.processor, rows)
        logger.log(logging.WARNING if ceiling.losses else logging.INFO, ceiling.report(failures=3))
        if len(ceiling.losses) == ceiling.total:
            raise ValueError("The training rows hold no triple that the model can learn.")
        windows = [window for row in rows for window in self.processor.windows(row)]
        if self.processor.skip_pronouns:
            self._fit_pronoun_filter(windows)
        swapper = NameSwapper(windows, self.args.swap_names, self.processor.capacity)
        return Examples(windows, swapper, self.args.seed)

    def reset(self) -> None:
        """Forget the threshold and the calibration of earlier weights."""
        if (self.config.score_scale, self.config.score_shift) != (1, 0):
            self.config.score_scale, self.config.score_shift, self.config.threshold = 1.0, 0.0, 0.5

    def score(
        self,
        predict: Callable[..., list[Any]],
        rows: Sequence[Any],
        protocol: TripleProtocol,
        tune: bool,
    ) -> dict[str, Any]:
        """Score the rows. With `tune`, first fit the model's scores and threshold to them."""
        if tune:
            self.reset()
            found = list(
                map(scorable, predict(rows, threshold=LOWEST_THRESHOLD), rows, strict=True)
            )
            self._tune(found, [row["triples"] for row in rows], protocol.match)
            found = [[t for t in each if t["score"] >= self.config.threshold] for each in found]
        else:
            found = predict(rows)
        return protocol.score(found, rows) | {"threshold": self.config.threshold}

    def _fit_pronoun_filter(self, windows: Sequence[ExtractionWindow]) -> None:
        """Turn the filter off if pronouns are labelled on purpose, or else say what it hides."""
        hidden = [w.has_pronoun(b) for w in windows for b in w.blocks or () if w.reports(b)]
        found = f"{sum(hidden)} of {len(hidden)} training triples have a pronoun for an entity"
        if sum(hidden) > MOST_HIDDEN_SHARE * len(hidden):
            self.processor.skip_pronouns = False
            logger.info(f"{found}, so the model will return pronouns.")
        elif any(hidden):
            logger.warning(f"{found}. The processor hides such triples: see its skip_pronouns.")

    def _tune(self, found: list[Any], gold: list[Any], match: str) -> None:
        """Calibrate the model and `found` with it, and then choose the threshold."""
        scale, shift = fit_calibration(judge(found, gold, match))
        self.config.score_scale, self.config.score_shift = scale, shift

        def calibrated(score: float) -> float:
            return round(float(expit(scale * logit(score) + shift)), 4)

        for triple in chain.from_iterable(found):
            triple["score"] = calibrated(triple["score"])
        enough = sum(map(len, gold)) >= FEWEST_OF_EACH
        lowest, highest = (calibrated(LOWEST_THRESHOLD), 1.0) if enough else CAUTIOUS_THRESHOLDS
        if (threshold := best_threshold(found, gold, match)) is not None:
            self.config.threshold = min(max(threshold, lowest), highest)
