"""A whole model, exported from its torch modules and run by ONNX Runtime."""

import copy
import hashlib
import inspect
import io
import logging
import shutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from huggingface_hub import cached_assets_path

from ..modeling.base import RelationModel

logger = logging.getLogger(__name__)

GRAPH = "model.onnx"
SLOW_FUSIONS = ["SkipLayerNormFusion"]  # on a CPU it takes several times as long as its two parts


class OnnxGraph:
    """Is called as the model is, for inference. A model is exported once, and then cached."""

    def __init__(self, model: RelationModel, processor: Any, backend: str) -> None:
        try:
            import onnxruntime
        except ImportError as error:
            raise ImportError(f"The backend {backend} needs the extra: triplekit[onnx].") from error
        if model.device.type != "cpu":
            raise ValueError(f"The backend {backend} runs on a CPU, and not on {model.device}.")

        name = _digest(model)
        path = exact = _cached(name, lambda target: _export(model, processor, target))
        if backend == "onnx-int8":
            bits = _safe_weight_bits()
            path = _cached(f"{name}-int{bits}", lambda target: _quantize(exact, target, bits))

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        self.model = model
        self.session = onnxruntime.InferenceSession(
            path, options, ["CPUExecutionProvider"], disabled_optimizers=SLOW_FUSIONS
        )
        self.inputs = [each.name for each in self.session.get_inputs()]
        self.outputs = [each.name for each in self.session.get_outputs()]

    def __call__(self, **inputs: Any) -> Any:
        inputs = self.model.with_defaults(**inputs)
        arrays = self.session.run(None, {name: inputs[name].numpy() for name in self.inputs})
        outputs = zip(self.outputs, map(torch.from_numpy, arrays), strict=True)
        return self.model.output_class(**dict(outputs))


def _digest(model: RelationModel) -> str:
    """Of all that decides the graph: the settings, the weights and the code."""
    digest = hashlib.sha256(model.config.to_json_string().encode())
    for tensor in model.state_dict().values():
        digest.update(tensor.float().contiguous().numpy().data)
    modules = sorted(Path(inspect.getfile(RelationModel)).parent.rglob("*.py"))
    for source in (Path(__file__), *modules):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:32]


def _cached(name: str, write: Callable[[Path], None]) -> Path:
    """The path of a graph, which one process writes, and none reads before it is whole."""
    folder = cached_assets_path("triplekit", "onnx", name)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / GRAPH).exists():
            logger.warning("Exporting the model to ONNX. That can take a minute or two, once.")
            draft = folder.with_suffix(".partial")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            with _quietly():
                write(draft / GRAPH)
            shutil.rmtree(folder)
            draft.rename(folder)
    return folder / GRAPH


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporters print and warn of their own internals, on which a user cannot act."""
    level, stand_in = logging.root.manager.disable, logging.NullHandler()
    logging.root.addHandler(stand_in)  # or ONNX Runtime would install a handler for good
    logging.disable(logging.WARNING)
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
        logging.root.removeHandler(stand_in)


def _export(model: RelationModel, processor: Any, target: Path) -> None:
    from torch.export._patches import register_lstm_while_loop_decomposition
    from transformers.exporters import OnnxConfig, OnnxExporter

    model = copy.deepcopy(model).float().eval()
    inputs = model.with_defaults(**processor([model.config.example] * 2))
    axes = {name: 1 if name == "entities" else min(t.ndim, 2) for name, t in inputs.items()}
    shapes = {name: dict.fromkeys(range(n), torch.export.Dim.DYNAMIC) for name, n in axes.items()}
    config = OnnxConfig(dynamic_shapes=shapes)
    with register_lstm_while_loop_decomposition():  # or the example's length would be the only one
        OnnxExporter.save_program(OnnxExporter().export(model, inputs, config).program, target)


def _safe_weight_bits() -> int:
    """On x86 without VNNI, sums of full 8-bit products can saturate."""
    has = torch.cpu.get_capabilities().get
    return 7 if has("avx2") and not (has("avx512_vnni") or has("avx_vnni")) else 8


def _quantize(source: Path, target: Path, bits: int) -> None:
    from transformers.exporters import OnnxExporter, OnnxRuntimeDynamicConfig, OnnxRuntimeQuantizer

    config = OnnxRuntimeDynamicConfig(["MatMul"], per_channel=True, reduce_range=bits < 8)
    quantizer = OnnxRuntimeQuantizer(config)
    graph = quantizer.quantize(OnnxExporter.load_program(source), {}, OnnxExporter.export_format)
    OnnxExporter.save_program(graph, target)
