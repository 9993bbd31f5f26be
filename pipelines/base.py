"""What the pipelines share: any number of inputs, run in batches of windows of like length."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import chain, islice
from operator import or_
from os import PathLike
from typing import Any

import torch
from transformers import Pipeline

from ..configuration.hub import Publishable
from ..processing.base import Window
from .onnx_graph import OnnxGraph

BACKENDS = ("torch", "onnx", "onnx-int8")
PIECES_PER_THREAD = 512  # a larger batch outgrows a core's cache
PIECES_PER_CPU = 4096
PIECES_PER_ACCELERATOR = 16_384
SHORTEST_COUNTED = 16  # pieces: a shorter window costs the head as much
BATCHES_SORTED_TOGETHER = 64
USUAL_BATCH_SIZE = 32


class RelationPipeline(Publishable, Pipeline):
    """Base of the pipelines.

    `preprocess` cuts an input into windows, `_forward` gives a result for each window of a batch,
    and `postprocess` joins the results of one input.

    Args:
        backend: What runs the model: `"torch"`, or on a CPU `"onnx"` or `"onnx-int8"`.
    """

    _load_processor = True
    _load_tokenizer = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False

    processor: Any

    def __init__(self, model: Any, processor: Any, backend: str = "torch", **kwargs: Any) -> None:
        if backend not in BACKENDS:
            raise ValueError(f"backend must be one of {', '.join(BACKENDS)}, not {backend!r}.")
        if backend != "torch" and kwargs.get("device") is None:
            kwargs["device"] = "cpu"
        processor = copy.copy(processor)
        processor.labels = model.config.labels
        kwargs.pop("local_files_only", None)  # `pipeline` passes it on after loading
        super().__init__(model, processor=processor, **kwargs)
        self.graph = None if backend == "torch" else OnnxGraph(model, processor, backend)

    def __call__(self, inputs: Any, *, batch_size: int | None = None, **options: Any) -> Any:
        """One result for one input, a list for a collection, and an iterator for a stream."""
        batch_size = self._batch_size if batch_size is None else batch_size
        if batch_size is not None and batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}.")
        standing = self._preprocess_params, self._forward_params, self._postprocess_params
        settings = list(map(or_, standing, self._sanitize_parameters(**options), strict=True))
        if isinstance(inputs, str | bytes | Mapping) or not _is_iterable(inputs):
            return next(self._stream([inputs], batch_size, *settings))
        results = self._stream(inputs, batch_size, *settings)
        return list(results) if isinstance(inputs, Sized) else results

    def save_pretrained(self, save_directory: str | PathLike[str], **kwargs: Any) -> None:
        """Save the model and its processor, with the pipeline's threshold if it was given one."""
        self.model.save_pretrained(save_directory, **kwargs)
        if "threshold" in self._forward_params:
            config = self.model.config.changed(threshold=self._forward_params["threshold"])
            config.save_pretrained(save_directory)
        self.processor.save_pretrained(save_directory)

    def _stream(
        self,
        inputs: Iterable[Any],
        batch_size: int | None,
        preprocess: dict[str, Any],
        forward: dict[str, Any],
        postprocess: dict[str, Any],
    ) -> Iterator[Any]:
        size = (batch_size or USUAL_BATCH_SIZE) * BATCHES_SORTED_TOGETHER
        for chunk in self._chunks(inputs, size, preprocess):
            results = iter(self._run(list(chain.from_iterable(chunk)), batch_size, forward))
            for windows in chunk:
                yield self.postprocess(list(islice(results, len(windows))), windows, **postprocess)

    def _chunks(
        self, inputs: Iterable[Any], size: int, preprocess: dict[str, Any]
    ) -> Iterator[list[list[Window]]]:
        """The inputs' windows, in groups of whole inputs with about `size` windows."""
        chunk: list[Any] = []
        count = 0
        for index, item in enumerate(inputs):
            try:
                chunk.append(self.preprocess(item, **preprocess))
            except (TypeError, ValueError) as error:
                kind = TypeError if isinstance(error, TypeError) else ValueError
                raise kind(f"Input {index}: {error}") from error
            count += max(1, len(chunk[-1]))
            if count >= size:
                yield chunk
                chunk, count = [], 0
        yield chunk

    def _run(
        self, windows: list[Window], batch_size: int | None, forward: dict[str, Any]
    ) -> list[Any]:
        """Each window's result, in the order given."""
        if self.model.training:
            self.model.eval()
        results: dict[int, Any] = {}
        with self.device_placement(), torch.inference_mode():
            for indices in self._batches([window.size for window in windows], batch_size):
                batch: Any = [windows[index] for index in indices]
                results.update(zip(indices, self._forward(batch, **forward), strict=True))
        return [results[index] for index in range(len(windows))]

    def _batches(self, sizes: list[int], batch_size: int | None) -> Iterator[list[int]]:
        """Indices in batches, longest first. By default, the shorter the windows, the more."""
        on_cpu = min(PIECES_PER_THREAD * torch.get_num_threads(), PIECES_PER_CPU)
        pieces = on_cpu if self.device.type == "cpu" else PIECES_PER_ACCELERATOR
        order = iter(sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True))
        for longest in order:
            count = batch_size or 1 + pieces // max(sizes[longest], SHORTEST_COUNTED)
            yield [longest, *islice(order, count - 1)]

    def _outputs(self, windows: list[Any], **options: Any) -> Any:
        """The model's outputs for a batch, from the chosen backend."""
        inputs = {name: t.to(self.device) for name, t in self.processor.collate(windows).items()}
        return (self.graph or self.model)(**inputs, **options)


def _is_iterable(inputs: Any) -> bool:
    return isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")
