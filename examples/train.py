"""Fine-tune the default extractor on labelled rows, in one process or many.

python examples/train.py examples/export.jsonl model
accelerate launch --config_file examples/accelerate.yaml examples/train.py DATA OUTPUT
"""

import sys

from transformers import pipeline, set_seed

from triplekit import RelationTrainer, RelationTrainingArguments, load_annotations

data, output = sys.argv[1:]
splits = load_annotations(data).train_test_split(test_size=0.2, seed=0)
labels = sorted({triple["relation"] for row in splits["train"] for triple in row["triples"]})

set_seed(0)
starter = pipeline("triple-extraction", device="cpu")
trainer = RelationTrainer(
    starter.model.adapted(labels),
    RelationTrainingArguments(output, num_train_epochs=3, gradient_accumulation_steps=2),
    processing_class=starter.processor,
    train_dataset=splits["train"],
    eval_dataset=splits["test"],
)
trainer.train()
trainer.save_model()
