"""Our side of the races, and the bare encoder. The heads are random: good for timing only."""

import json
from collections.abc import Callable
from itertools import batched
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer, PrinterCallback, pipeline

from triplekit import RelationTrainer, RelationTrainingArguments
from triplekit.registration import FAMILIES
from triplekit_cli.corpus import json_line
from triplekit_cli.main import main

Run = Callable[[list[Any]], int]  # processes the inputs, and counts the triples or labels given

BATCH_SIZE = 8 * torch.get_num_threads()  # faster than 32 on a CPU
TRAINING_BATCH_SIZE = 16
PAIRS_PER_SENTENCE = 16  # as the starter scores on news


def save_model(task: str, encoder: str, labels: list[str], folder: Path) -> Any:
    """Save a fresh model, and return its pipeline."""
    torch.manual_seed(0)
    family = FAMILIES[task]
    model = family.model.from_encoder(encoder, labels)
    run = family.pipeline(model, family.processor.from_encoder(encoder), device="cpu")
    run.save_pretrained(folder)
    return run


def steer(extract: Any, sample: list[str], triples: int) -> None:
    """Shift a random head until it scores as many pairs and finds as many triples as a trained one.

    A sentence's n-th entity brings 2n - 1 more pairs.
    """
    denoiser = extract.model.denoiser
    entity, level = denoiser.span_encoder.entity, denoiser.pair_scorer.level_predictor.perceptron[4]
    level.bias.data -= 100  # or the trial runs would return every relation for every pair
    ranked = [each.sort(descending=True).values for each in _logits(extract, entity, sample)]
    logits, order = torch.cat(ranked).sort(descending=True)
    pairs = torch.cat([2 * torch.arange(len(each)) + 1 for each in ranked])[order].cumsum(0)
    entity.bias.data -= logits[pairs > PAIRS_PER_SENTENCE * len(sample)][0].item()
    level.bias.data -= torch.cat(_logits(extract, level, sample)).topk(triples).values[-1].item()


def _logits(extract: Any, layer: Any, sample: list[str]) -> list[torch.Tensor]:
    logits = []
    with layer.register_forward_hook(lambda _, __, output: logits.append(output.flatten())):
        extract(sample, batch_size=1)
    return logits


def through_pipeline(task: str, folder: Path | None, backend: str = "torch", **options: Any) -> Run:
    run = pipeline(task, folder and str(folder), backend=backend, device="cpu", **options)
    return lambda inputs: sum(map(_count, run(inputs)))


def through_model(task: str, folder: Path) -> Run:
    """A user's own loop, over batches that are sorted by length."""
    model = FAMILIES[task].model.from_pretrained(folder)
    processor = FAMILIES[task].processor.from_pretrained(folder)

    @torch.inference_mode()
    def run(inputs: list[Any]) -> int:
        batches = map(processor, _batches(inputs, lambda row: len(row["text"]), BATCH_SIZE))
        return sum(_count(r) for b in batches for r in processor.post_process(model(**b), b))

    return run


def through_command(verb: str, folder: Path) -> Run:
    """From a file to a file, with the loading of the model and without the imports."""
    source, target = folder / "input.jsonl", folder / "output.jsonl"

    def run(rows: list[Any]) -> int:
        source.write_bytes(b"".join(map(json_line, rows)))
        main([verb, str(source), "--model", str(folder), "--output", str(target), "--overwrite"])
        written = map(json.loads, target.read_bytes().splitlines())
        return sum(_count(row.get("triples")) for row in written)

    return run


def through_trainer(task: str, folder: Path, rows: list[Any]) -> Run:
    """One epoch of `rows`."""
    family = FAMILIES[task]
    settings = RelationTrainingArguments(
        str(folder / "run"), num_train_epochs=1, save_strategy="no", disable_tqdm=True, use_cpu=True
    )
    trainer = RelationTrainer(
        family.model.from_pretrained(folder),
        settings,
        processing_class=family.processor.from_pretrained(folder),
        train_dataset=rows,
    )
    trainer.remove_callback(PrinterCallback)
    return lambda _: trainer.train().global_step


def bare_encoder(encoder: str) -> Run:
    """Stock torch: tokenize, sort by length, and encode."""
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), _stock(encoder)

    @torch.inference_mode()
    def run(rows: list[Any]) -> int:
        for batch in _encoded(tokenizer, rows, BATCH_SIZE):
            model(**batch)
        return 0

    return run


def bare_training(encoder: str) -> Run:
    """Steps of the encoder alone, with the trainer's precision, attention and optimizer."""
    bf16 = bool(RelationTrainingArguments(use_cpu=True).bf16)
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = _stock(encoder, attn_implementation="eager" if bf16 else None).train()
    model.get_input_embeddings().requires_grad_(False)
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)

    def run(rows: list[Any]) -> int:
        batches = _encoded(tokenizer, rows, TRAINING_BATCH_SIZE)
        for batch in batches:
            with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
                states = model(**batch).last_hidden_state
            states.float().square().mean().backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        return len(batches)

    return run


def _stock(encoder: str, **options: Any) -> Any:
    return AutoModel.from_pretrained(encoder, add_pooling_layer=False, **options)


def _encoded(tokenizer: Any, rows: list[Any], size: int) -> list[Any]:
    pieces = tokenizer([row["text"] for row in rows]).input_ids
    return [
        tokenizer.pad({"input_ids": b}, return_tensors="pt") for b in _batches(pieces, len, size)
    ]


def _batches(items: list[Any], length: Callable[[Any], int], size: int) -> list[list[Any]]:
    return list(map(list, batched(sorted(items, key=length), size, strict=False)))


def _count(result: Any) -> int:
    return len(result) if isinstance(result, list) else 1
