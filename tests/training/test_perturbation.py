import pytest
import torch
from samples import PAIRS, new_classifier, new_trainer

from triplekit import RelationTrainingArguments


@pytest.mark.parametrize("frozen", [True, False])
def test_the_second_pass_is_harder_by_a_move_of_the_stated_size(encoder, tmp_path, frozen):
    (model, processor), embedded, losses = new_classifier(encoder), [], []
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    words, norm = model.get_input_embeddings(), model.encoder.embeddings.LayerNorm
    usual = words.weight.norm(dim=-1).mean().item()
    norm.register_forward_pre_hook(lambda _, inputs: embedded.append(inputs[0].detach()))
    model.register_forward_hook(lambda *seen: losses.append(seen[2].loss.item()))
    settings = {"perturbation": 0.2, "freeze_embeddings": frozen, "bf16": False}
    new_trainer(model, processor, PAIRS, tmp_path, max_steps=1, **settings).train()

    plain, moved = embedded
    lengths = (moved - plain).flatten(1).norm(dim=1)
    assert lengths.tolist() == pytest.approx([0.2 * usual] * len(plain), rel=1e-3)
    assert losses[1] > losses[0]


def test_a_negative_size_is_refused(tmp_path):
    with pytest.raises(ValueError, match="perturbation"):
        RelationTrainingArguments(tmp_path, perturbation=-0.1)
