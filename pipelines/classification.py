"""The `relation-classification` pipeline."""

from collections.abc import Mapping
from typing import Any, Literal

from ..processing.parsing import load_parser
from ..processing.pglnet import ClassificationWindow
from .base import RelationPipeline


class RelationClassificationPipeline(RelationPipeline):
    """Names the relation between entities that are tagged in a text, or given by their offsets.

    These options go to the call, or to `pipeline` to hold for every call:

    Args:
        top_k: Return a list of that many labels, or with `None` of all, in place of the best one.
        all_pairs: Return a result for each ordered pair of the entities, with `head` and `tail`.
        return_graph: Add `graph`, the edges between words that pruning kept.
        batch_size: How many relations the model reads at once.

    This one goes to `pipeline` alone:

    Args:
        parser: The spaCy pipeline for texts that bring no tree. By default the model's, if any.
            `False` turns that off.
    """

    def __init__(
        self, model: Any, processor: Any, parser: str | Literal[False] | None = None, **kwargs: Any
    ) -> None:
        super().__init__(model, processor, **kwargs)
        if parser:
            if self.processor.trees == "unused":
                raise ValueError("This model was trained without trees, so it can use no parser.")
            load_parser(parser)
        if parser is not None:
            self.processor.parser = parser or None

    def _sanitize_parameters(
        self, top_k: Any = ..., all_pairs: bool | None = None, return_graph: bool | None = None
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        preprocess: dict[str, Any] = {}
        forward: dict[str, Any] = {}
        if top_k is not ...:
            if top_k is not None and not (isinstance(top_k, int) and top_k > 0):
                raise ValueError(f"top_k must be a whole number above zero, not {top_k!r}.")
            forward["top_k"] = top_k or len(self.processor.labels)
        if all_pairs is not None:
            preprocess["all_pairs"] = forward["all_pairs"] = all_pairs
        if return_graph is not None:
            forward["return_graph"] = return_graph
        return preprocess, forward, preprocess

    def preprocess(self, item: Any, all_pairs: bool = False) -> list[ClassificationWindow]:
        unlabelled = {**item, "label": None} if isinstance(item, Mapping) else item
        windows = self.processor.windows(unlabelled, all_pairs)
        wanted = self.model.config.num_entities
        if windows and (given := len(windows[0].entities)) != wanted:
            hint = " For each pair of them, ask for all_pairs." if wanted == 2 else ""
            raise ValueError(f"The model relates {wanted} entities, not {given}.{hint}")
        return windows

    def _forward(
        self,
        windows: list[ClassificationWindow],
        top_k: int | None = None,
        all_pairs: bool = False,
        return_graph: bool = False,
    ) -> list[Any]:
        outputs = self._outputs(windows)
        graphs = self.processor.read_graphs(outputs, windows) if return_graph else None
        rankings = self.processor.read(outputs, top_k or 1)
        for index, (window, ranking) in enumerate(zip(windows, rankings, strict=True)):
            for result in ranking:
                if all_pairs:
                    result["head"], result["tail"] = map(window.entity, window.entities)
                if graphs:
                    result["graph"] = graphs[index]
        return rankings if top_k else [best for best, *_ in rankings]

    def postprocess(
        self, results: list[Any], windows: list[ClassificationWindow], all_pairs: bool = False
    ) -> Any:
        return results[0] if results and not all_pairs else results
