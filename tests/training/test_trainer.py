import copy
import logging
import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import LABELS, ROWS, new_extractor, new_trainer, row
from transformers import AutoModel, AutoProcessor, TrainerCallback, TrainingArguments, pipeline

from triplekit import IPEDProcessor, RelationTrainer, RelationTrainingArguments
from triplekit.training.name_swapping import NameSwapper


def test_the_best_epoch_and_its_threshold_are_saved(encoder, tmp_path):
    class Sabotage(TrainerCallback):
        def on_step_end(self, args, state, control, model, **kwargs):
            if state.global_step == state.max_steps:
                torch.nn.init.zeros_(model.lstm.norm.weight)

    model, processor = new_extractor(encoder)
    trainer = new_trainer(
        model, processor, ROWS * 40, tmp_path, ROWS, [Sabotage()], num_train_epochs=4
    )
    trainer.train()
    trainer.save_model(tmp_path / "best")
    by_epoch = [entry["eval_f1"] for entry in trainer.state.log_history if "eval_f1" in entry]
    assert by_epoch[-1] < max(by_epoch) == pytest.approx(trainer.evaluate()["eval_f1"])

    reloaded = pipeline("triple-extraction", model=str(tmp_path / "best"))
    assert reloaded.model.config.threshold == model.config.threshold != 0.5
    assert reloaded(ROWS) == trainer.predict(ROWS)


def test_scoring_other_rows_tunes_nothing_and_drops_no_gold(extractor_folder, tmp_path):
    model = AutoModel.from_pretrained(extractor_folder)
    trainer = new_trainer(model, AutoProcessor.from_pretrained(extractor_folder), None, tmp_path)
    beyond_reach = copy.deepcopy(ROWS[0])
    beyond_reach["triples"] += row(beyond_reach["text"], ("Ada", "unseen", "Pol"))["triples"]
    scores = trainer.evaluate([beyond_reach], metric_key_prefix="test")
    assert scores["test_recall"] == pytest.approx(2 / 3)
    assert scores["test_threshold"] == model.config.threshold == 0.5


def test_the_encoder_and_the_head_have_their_own_rates(encoder, tmp_path):
    model, processor = new_extractor(encoder)
    before = copy.deepcopy(model.state_dict())
    rates = {"learning_rate": 1e-4, "head_learning_rate": 1e-2, "weight_decay": 0.0}
    new_trainer(model, processor, ROWS, tmp_path, max_steps=1, warmup_steps=0, **rates).train()
    moved = {name: (w.cpu() - before[name]).abs().max() for name, w in model.state_dict().items()}
    assert moved["encoder.encoder.layer.0.output.dense.weight"] == pytest.approx(1e-4, rel=0.01)
    assert moved["word_pooler.projection.weight"] == pytest.approx(1e-2, rel=0.01)
    assert moved["encoder.embeddings.word_embeddings.weight"] == 0


def test_stock_arguments_serve(encoder, tmp_path):
    model, processor = new_extractor(encoder)
    args = TrainingArguments(tmp_path, max_steps=2, eval_strategy="epoch", use_cpu=True)
    trainer = RelationTrainer(
        model, args, processing_class=processor, train_dataset=ROWS, eval_dataset=ROWS
    )
    assert trainer.train().global_step == 2
    assert any("eval_f1" in entry for entry in trainer.state.log_history)


@pytest.mark.skipif(torch.accelerator.is_available(), reason="the rule under test is the CPU's")
@pytest.mark.parametrize("native", [True, False])
def test_bf16_is_on_only_where_it_is_native(monkeypatch, tmp_path, native):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: native)
    assert RelationTrainingArguments(tmp_path).bf16 is native


def test_after_bf16_training_the_model_equals_its_reload(encoder, tmp_path):
    settings = {"max_steps": 20, "bf16": True, "save_strategy": "steps", "save_steps": 10}
    trainer = new_trainer(*new_extractor(encoder), ROWS, tmp_path, ROWS, **settings)
    trainer.train()
    trainer.save_model()
    reloaded = pipeline("triple-extraction", model=str(tmp_path))
    assert trainer.predict(ROWS, threshold=0.1) == reloaded(ROWS, threshold=0.1) != [[]] * len(ROWS)


def test_a_second_run_keeps_mixed_precision(encoder, tmp_path):
    (model, processor), dtypes = new_extractor(encoder), []
    model.word_pooler.projection.register_forward_hook(lambda *seen: dtypes.append(seen[2].dtype))
    for name in ("first", "second"):
        new_trainer(model, processor, ROWS, tmp_path / name, max_steps=1, bf16=True).train()
    assert dtypes == [torch.bfloat16] * 2


def test_windows_widen_for_facts_that_span_sentences(encoder, tmp_path):
    rows = [row("Ada left. She sued Orbis.", ("Ada", "sued", "Orbis"))]
    model, processor = new_extractor(encoder)
    new_trainer(model, processor, ROWS, tmp_path)
    assert processor.split_sentences
    new_trainer(model, processor, rows, tmp_path)
    assert (processor.split_sentences, processor.window_size) == (False, 128)
    far = [row("Ada " + "a " * 200 + "Orbis", ("Ada", "sued", "Orbis"))]
    new_trainer(model, processor, far, tmp_path)
    assert processor.window_size == 256


def test_triples_that_cannot_be_learned_are_reported(encoder, tmp_path, caplog):
    hopeless = row("Annabel sued Orbis.", ("Ann", "sued", "Orbis"))
    with caplog.at_level(logging.WARNING):
        new_trainer(*new_extractor(encoder), [*ROWS, hopeless], tmp_path)
    assert "9 of 10 relations" in caplog.text and "Row 8" in caplog.text
    with pytest.raises(ValueError, match="no triple"):
        new_trainer(*new_extractor(encoder), [hopeless], tmp_path)


@pytest.mark.parametrize(
    ("pronouns", "skips", "said"),
    [
        (0, True, []),
        (2, True, [("WARNING", "2 of 47")]),
        (3, False, [("INFO", "3 of 48")]),
    ],
)
def test_only_a_real_share_of_pronouns_turns_their_filter_off(
    encoder, tmp_path, caplog, pronouns, skips, said
):
    model, processor = new_extractor(encoder)
    processor.skip_pronouns = True
    # Two overlapping windows hold this triple, and it counts once.
    film = row("a " * 100 + "Orbis bought It" + " a" * 100, ("Orbis", "bought", "It"))
    assert sum(len(window.blocks) for window in processor.windows(film)) == 2
    with caplog.at_level(logging.INFO, "triplekit"):
        new_trainer(model, processor, ROWS * 5 + [film] * pronouns, tmp_path)
    assert processor.skip_pronouns is skips
    logged = (record for record in caplog.records if "pronoun" in record.message)
    assert [(each.levelname, each.message.partition(" training")[0]) for each in logged] == said


@given(st.integers(0, 10**6))
def test_swapped_names_keep_their_roles_and_their_context(encoder, seed):
    processor = IPEDProcessor.from_encoder(encoder, LABELS)
    windows = [window for each in ROWS for window in processor.windows(each)]
    swap = NameSwapper(windows, rate=1.0, capacity=100)

    def parts(window):
        ends = [(b[i], b[i + 1] + 1) for b in window.blocks for i in (0, 2)]
        names = [tuple(window.words[start:stop]) for start, stop in ends]
        inside = {index for start, stop in ends for index in range(start, stop)}
        return names, [word for index, word in enumerate(window.words) if index not in inside]

    known = {name for window in windows for name in parts(window)[0]}
    swapped = [swap(window, random.Random(seed)) for window in windows]
    assert swapped != windows
    for old, new in zip(windows, swapped, strict=True):
        assert [block.level for block in new.blocks] == [block.level for block in old.blocks]
        assert set(parts(new)[0]) <= known
        assert parts(new)[1] == parts(old)[1]
    assert parts(swapped[1])[0][0] == parts(swapped[1])[0][2]  # both mentions of Orbis
    assert swapped[2].words == windows[2].words  # nested names stay
