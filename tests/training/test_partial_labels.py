import numpy as np
import pytest
import torch
from samples import BORN, LABELS, PAIRS, ROWS, named, new_extractor, new_trainer, row
from scipy.special import expit, logit
from transformers import pipeline

from triplekit.training.calibration import fit_calibration
from triplekit.training.invented_names import replace_names


@pytest.mark.parametrize("complete_for", [None, [], ["sued"]])
def test_the_loss_pushes_down_only_what_is_known_to_be_false(encoder, complete_for):
    model, processor = new_extractor(encoder)
    partial = row(BORN, ("Ada Quill", "born in", "Warsaw")) | {"complete_for": complete_for}
    model(**processor(partial)).loss.backward()
    gradients = model.denoiser.pair_scorer.level_predictor.perceptron[4].bias.grad
    moved = {label for label, gradient in zip(LABELS, gradients, strict=True) if gradient}
    assert moved == {"born in", *(LABELS if complete_for is None else complete_for)}


def test_two_partial_views_of_a_text_teach_both_facts(encoder, tmp_path):
    views = [
        {"text": BORN, "triples": [triple], "complete_for": [triple["relation"], "sued", "bought"]}
        for triple in ROWS[0]["triples"]
    ]
    trainer = new_trainer(*new_extractor(encoder), [*views, *ROWS[1:]], tmp_path, max_steps=150)
    trainer.train()
    assert named(trainer.predict([BORN], threshold=0.9)[0]) == named(ROWS[0]["triples"])
    assert trainer.evaluate(views)["eval_precision"] == 1


def test_calibration_undoes_overconfidence_and_leaves_a_small_sample_alone():
    generator = np.random.default_rng(0)
    truth = generator.uniform(0.02, 0.98, 20_000)
    judged = list(
        zip(expit(2 * logit(truth) + 1), generator.random(len(truth)) < truth, strict=True)
    )
    assert fit_calibration(judged) == pytest.approx((0.5, -0.5), abs=0.05)
    assert fit_calibration(judged[:40]) == (1, 0)


def test_a_threshold_applies_to_the_calibrated_score(extract, extractor_folder):
    calibrated = pipeline("triple-extraction", extractor_folder)
    calibrated.model.config.update({"score_scale": 0.5, "score_shift": 2.0})
    raw = torch.tensor([triple["score"] for triple in extract(BORN, threshold=0.0)])
    expected = (0.5 * raw.logit() + 2).sigmoid()
    scores = [triple["score"] for triple in calibrated(BORN, threshold=0.6)]
    assert scores == pytest.approx(expected[expected >= 0.6].tolist(), abs=0.02)


def test_invented_names_keep_offsets_relations_and_common_words():
    rows = [*ROWS, row("A university."), *PAIRS]
    replaced = replace_names(rows)
    assert (
        replaced[2]["text"].startswith("The University of ") and "Tartu" not in replaced[2]["text"]
    )
    for old, new in zip(rows[:5], replaced, strict=False):
        assert new["text"] != old["text"] and len(new["text"].split()) == len(old["text"].split())
        for before, after in zip(old["triples"], new["triples"], strict=True):
            for side in ("head", "tail"):
                places = (
                    r["text"][: t[side]["start"]].count(" ")
                    for r, t in ((old, before), (new, after))
                )
                assert len(set(places)) == 1
                assert len(after[side]["text"].split()) == len(before[side]["text"].split())
    last = replaced[-1]
    assert [last["text"][w["start"] : w["end"]] for w in last["words"]][3:] == [
        "opened",
        "a",
        "lab",
        ".",
    ]
