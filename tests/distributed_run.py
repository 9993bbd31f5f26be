"""Trains both models for a few steps, in as many processes as it is started in."""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from samples import FAMILIES, new_trainer

from triplekit.modeling.iped.noise import fixed_noise


def with_fixed_noise(model, args, inputs):
    if "labels" in inputs:
        noise = fixed_noise(30, model.device).expand(len(inputs["labels"]), -1, -1)
        inputs = inputs | {"noise": noise, "timesteps": torch.full(noise.shape[:2], 700)}
    return args, inputs


def run(encoder, folder, processes, **settings):
    """Plain SGD on whole batches of eight rows, so that equal weights mean equal gradients."""
    for task, (new, rows) in FAMILIES.items():
        extracts = task == "triple-extraction"
        model, processor = new(encoder, **{} if extracts else {"tree_dropout": 0.0})
        if extracts:
            model.register_forward_pre_hook(with_fixed_noise, with_kwargs=True)
        trainer = new_trainer(
            model,
            processor,
            [*rows, rows[-1]] if extracts else rows[:4],
            Path(folder, task),
            dev=rows,
            max_steps=3,
            optim="sgd",
            learning_rate=0.1,
            head_learning_rate=0.1,
            load_best_model_at_end=False,
            use_cpu=True,
            **settings,
        )
        assert trainer.accelerator.num_processes == processes
        trainer.train()
        scores, results = trainer.evaluate(), trainer.predict(rows[:1])
        if trainer.is_world_process_zero():
            save_file(model.state_dict(), Path(folder, f"{task}.safetensors"))
            Path(folder, f"{task}.json").write_text(json.dumps(scores | {"results": len(results)}))


def check_resume(encoder, folder):
    """A run that is resumed in the middle of its second epoch ends as an unbroken one does."""
    new, rows = FAMILIES["triple-extraction"]
    settings = {"per_device_train_batch_size": 1, "save_strategy": "steps", "save_steps": 6}
    weights = []
    for name, checkpoint in (("unbroken", None), ("resumed", f"{folder}/unbroken/checkpoint-6")):
        trainer = new_trainer(*new(encoder), rows, Path(folder, name), max_steps=10, **settings)
        trainer.train(checkpoint)
        weights.append(trainer.model.state_dict())
    torch.testing.assert_close(*weights)


if __name__ == "__main__":
    check_resume(*sys.argv[1:])
    run(
        *sys.argv[1:],
        processes=2,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=4,
        activation_checkpointing=True,
    )
