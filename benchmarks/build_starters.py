"""Train a starter model, and shrink it into `starters/`.

    python benchmarks/build_starters.py extraction DATA_DIR
    python benchmarks/build_starters.py classification DATA_DIR

A stopped run goes on from its last checkpoint in `--work-dir`.
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from transformers import set_seed

from triplekit import (
    IPEDForTripleExtraction,
    IPEDProcessor,
    PGLNetForRelationClassification,
    PGLNetProcessor,
    RelationTrainer,
    RelationTrainingArguments,
    load_benchmark,
)
from triplekit.dataset_scripts.wikidata import Corpora
from triplekit.registration import STARTERS
from triplekit.training.label_metrics import both_directions
from triplekit.training.triple_metric import as_fact
from triplekit_cli.train import DEFAULT_ENCODER

SMALLEST_SHRUNK_MATRIX = 30_000

FIRST = {"num_train_epochs": 14, "swap_names": 0.4, "warmup_steps": 820}  # two epochs
WIDEN = {
    "num_train_epochs": 2,
    "per_device_train_batch_size": 32,
    "swap_names": 0.4,
    "warmup_steps": 0.03,
    "save_strategy": "steps",
    "save_steps": 500,
    "load_best_model_at_end": False,
}
FINISH = {
    "num_train_epochs": 2,
    "per_device_train_batch_size": 32,
    "swap_names": 0.4,
    "learning_rate": 7e-5,
    "head_learning_rate": 3e-4,
}
CLASSIFIER = {"num_train_epochs": 5, "per_device_train_batch_size": 32}


def build_extraction(data_dir: Path, work_dir: Path) -> RelationTrainer:
    """Learn from Re-DocRED, complete the partial labels with that model, and learn from all.

    The last stage returns to Re-DocRED, with enough of the other rows that they are not forgotten.
    """
    corpora = Corpora(data_dir)
    full, dev = corpora.redocred("train"), corpora.redocred("validation")
    model = IPEDForTripleExtraction.from_encoder(DEFAULT_ENCODER, corpora.redocred_labels)
    processor = IPEDProcessor.from_encoder(DEFAULT_ENCODER, skip_pronouns=True)
    teacher = train(model, processor, full, dev, work_dir / "first", FIRST)

    if not (cache := work_dir / "completed.json").exists():
        with torch.autocast(model.device.type, torch.bfloat16, enabled=bool(teacher.args.bf16)):
            cache.write_text(json.dumps(completed(corpora.partly_labelled(), teacher)))
    others = json.loads(cache.read_bytes())

    model.config.encoder_config.attention_probs_dropout_prob = 0.0  # ample data from here on
    model = model.adapted(corpora.relations(), relations=corpora.relations())
    model.config.provenance |= {
        "license": "cc-by-sa-4.0",
        "credit": "It descends from Re-DocRED (Tan et al., 2022), FewRel and Wiki80 (Han et al., "
        "2018), KnowledgeNet (Mesquita et al., 2019) and CORE (Borchert et al., 2023).",
    }
    train(model, processor, full * 2 + others, dev, work_dir / "widen", WIDEN)
    return train(model, processor, full + others[::8], dev, work_dir / "finish", FINISH)


def completed(rows: list[Any], teacher: RelationTrainer) -> list[Any]:
    """The rows, with the teacher's triples for the relations that their labels leave open."""
    result = []
    for row, found in zip(rows, teacher.predict(rows), strict=True):
        listed = set(map(as_fact, row["triples"]))
        added = [
            triple
            for triple in found
            if triple["relation"] not in row["complete_for"] and as_fact(triple) not in listed
        ]
        result.append({"text": row["text"], "triples": row["triples"] + added})
    return result


def build_classification(data_dir: Path, work_dir: Path) -> RelationTrainer:
    """The epoch is chosen on dev without trees, as most users will run it."""
    splits = load_benchmark("semeval", data_dir=data_dir)
    labels = both_directions(splits["train"]["label"])
    model = PGLNetForRelationClassification.from_encoder(DEFAULT_ENCODER, labels)
    model.config.provenance |= {
        "license": "cc-by-3.0",
        "credit": "It descends from SemEval-2010 Task 8 (Hendrickx et al., 2010).",
    }
    processor = PGLNetProcessor.from_encoder(DEFAULT_ENCODER, split_sentences=True)
    dev = splits["validation"].remove_columns(["words", "heads"])
    return train(model, processor, splits["train"], dev, work_dir, CLASSIFIER)


def train(
    model: Any, processor: Any, rows: Any, dev: Any, folder: Path, settings: dict[str, Any]
) -> RelationTrainer:
    """Train, or go on training, in `folder`."""
    args = RelationTrainingArguments(str(folder), **settings)
    trainer = RelationTrainer(
        model, args, processing_class=processor, train_dataset=rows, eval_dataset=dev
    )
    trainer.train(resume_from_checkpoint=True)
    return trainer


def save_shrunk(trainer: RelationTrainer, folder: Path) -> None:
    """Save with the large matrices in 8 bits, which load as fp32, and with no shipped code."""
    trainer.save_pretrained(folder)
    path = folder / "model.safetensors"
    weights = {
        name: value.to(torch.float8_e4m3fn) if value.numel() >= SMALLEST_SHRUNK_MATRIX else value
        for name, value in load_file(path).items()
    }
    save_file(weights, path, metadata={"format": "pt"})
    path.chmod(0o644)
    for module in folder.glob("*.py"):
        module.unlink()
    for path in (folder / "config.json", folder / "processor_config.json"):
        config = json.loads(path.read_bytes())
        kept = {key: config[key] for key in config if key not in ("auto_map", "custom_pipelines")}
        path.write_text(json.dumps(kept, indent=2) + "\n")


BUILDERS = {"extraction": build_extraction, "classification": build_classification}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("starter", choices=BUILDERS)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--work-dir", type=Path, default=Path("runs"))
    options = parser.parse_args()
    set_seed(42)
    trained = BUILDERS[options.starter](options.data_dir, options.work_dir / options.starter)
    save_shrunk(trained, STARTERS / options.starter)
