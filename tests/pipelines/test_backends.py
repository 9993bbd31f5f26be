"""Each export takes half a minute, so the tests share a cache and keep to a few models."""

import json
import logging
import sys

import pytest
import torch
from samples import BORN, FAMILIES, FILLER, PAIRS, ROWS, new_classifier, placed, save_encoder_of
from transformers import pipeline

TEXTS = [each["text"] for each in ROWS] + ["", "x", f"{BORN[:-1]} and " * 60]


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / "assets"
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", str(folder))
    return folder


def scores(results):
    return [triple["score"] for triples in results for triple in triples]


@pytest.mark.parametrize("options", [{}, {"batch_size": 1}, {"threshold": 0.01}, {"threshold": 1}])
def test_onnx_extracts_what_torch_does(extract, extractor_folder, options):
    found = pipeline(extract.task, extractor_folder, backend="onnx")(TEXTS, **options)
    expected = extract(TEXTS, **options)
    assert list(map(placed, found)) == list(map(placed, expected))
    assert scores(found) == pytest.approx(scores(expected), abs=1e-3)


@pytest.mark.parametrize("vnni", [True, False])
def test_int8_finds_the_gold_triples(extract, extractor_folder, monkeypatch, vnni):
    if not vnni:
        monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True})
    monkeypatch.setattr(logging.root, "handlers", [])
    run = pipeline(extract.task, extractor_folder, backend="onnx-int8")
    assert logging.root.handlers == []
    assert list(map(placed, run(ROWS))) == [placed(each["triples"]) for each in ROWS]
    assert run(FILLER) == []


def test_the_command_writes_nothing_but_rows(command, classifier_folder):
    lines = "".join(json.dumps(each | {"label": None}) + "\n" for each in PAIRS).encode()
    arguments = "classify", "--model", classifier_folder, "--backend", "onnx-int8"
    status, output, _ = command(*arguments, stdin=lines)
    assert status == 0
    assert [json.loads(r)["label"] for r in output.splitlines()] == [p["label"] for p in PAIRS]


def test_a_second_load_exports_nothing(classify, classifier_folder, monkeypatch):
    pipeline(classify.task, classifier_folder, backend="onnx")
    monkeypatch.delattr(torch.onnx, "export")
    run = pipeline(classify.task, classifier_folder, backend="onnx")
    for found, expected in zip(
        *(r(PAIRS, return_graph=True) for r in (run, classify)), strict=True
    ):
        assert found["label"] == expected["label"]
        weights = ([w for e in each["graph"] for w in e["weights"]] for each in (found, expected))
        assert next(weights) == pytest.approx(next(weights), abs=1e-3)

    run.model.classifier.bias.data[0] += 1  # other weights are another graph
    with pytest.raises(AttributeError, match="export"):
        pipeline(classify.task, run.model, processor=run.processor, backend="onnx")


def test_an_encoder_with_local_attention_is_exported_for_any_length(tmp_path):
    model, processor = new_classifier(save_encoder_of("modernbert", tmp_path, layers=2))
    text = f"<e1>Orbis</e1> {FILLER * 12} <e2>Nova</e2>"
    exported, eager = (
        pipeline(model.config.task, model, processor=processor, backend=backend)(text, top_k=None)
        for backend in ("onnx", "torch")
    )
    assert scores([exported]) == pytest.approx(scores([eager]), abs=1e-3)


def test_a_backend_that_cannot_run_is_refused(extract, extractor_folder, monkeypatch):
    with pytest.raises(ValueError, match="onnx-int8, not 'tensorrt'"):
        pipeline(extract.task, extractor_folder, backend="tensorrt")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError, match=r"triplekit\[onnx\]"):
        pipeline(extract.task, extractor_folder, backend="onnx")


def test_fast_kernels_give_what_the_stock_ones_do(task, encoder):
    new, rows = FAMILIES[task]
    model, processor = new(encoder)
    inputs, losses = processor(rows * 3), []
    for stock in (True, False):
        torch.manual_seed(0)
        with torch.set_grad_enabled(stock):  # only torch's own kernels have gradients
            losses.append(model.eval()(**inputs).loss.item())
    assert losses[0] == pytest.approx(losses[1], rel=1e-5)
