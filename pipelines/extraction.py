"""The `triple-extraction` pipeline."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import chain
from typing import Any

from ..processing.excerpts import Triples
from ..processing.iped import ExtractionWindow
from ..processing.rows import Triple
from .base import RelationPipeline


class TripleExtractionPipeline(RelationPipeline):
    """Finds the triples in texts of any length.

    These options go to the call, or to `pipeline` to hold for every call:

    Args:
        threshold: The lowest score to return. By default the one saved with the model.
        relations: The relations to return. By default all.
        batch_size: How many sentences the model reads at once.
    """

    def _sanitize_parameters(
        self, threshold: float | None = None, relations: str | Iterable[str] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        forward, postprocess = {}, {}
        if threshold is not None:
            if not 0 <= threshold <= 1:
                raise ValueError(f"threshold must lie between 0 and 1, not {threshold}.")
            forward["threshold"] = threshold
        if relations is not None:
            postprocess["relations"] = {relations} if isinstance(relations, str) else set(relations)
            if lacking := postprocess["relations"] - set(self.processor.labels):
                unknown = min(lacking)
                nearest = get_close_matches(unknown, self.processor.labels, cutoff=0)
                raise ValueError(f"The model has no relation {unknown!r}. The nearest: {nearest}.")
        return {}, forward, postprocess

    def preprocess(self, item: Any) -> list[ExtractionWindow]:
        return self.processor.windows(self.processor.as_row(item)["text"])

    def _forward(
        self, windows: list[ExtractionWindow], threshold: float | None = None
    ) -> list[list[Triple]]:
        return self.processor.read(self._outputs(windows, threshold=threshold), windows)

    def postprocess(
        self,
        found: list[list[Triple]],
        windows: list[ExtractionWindow],
        relations: Collection[str] | None = None,
    ) -> Triples:
        every = chain.from_iterable(found)
        triples = Triples(t for t in every if relations is None or t["relation"] in relations)
        triples.text = windows[0].text if triples else ""
        return triples
