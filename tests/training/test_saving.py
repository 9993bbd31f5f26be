import pytest
import torch
from samples import FAMILIES, ROWS, new_extractor, new_trainer, row, save_encoder
from transformers import AutoModel, pipeline

SETTINGS = {
    "num_train_epochs": 3,
    "per_device_train_batch_size": 2,
    "swap_names": 0.5,
    "save_strategy": "steps",
    "save_steps": 3,
    "save_total_limit": 1,
    "use_cpu": True,
}


def test_a_run_that_dies_while_saving_resumes_to_the_same_weights(task, tmp_path, monkeypatch):
    encoder, (new, rows) = save_encoder(tmp_path / "encoder", dropout=0.1), FAMILIES[task]
    unbroken = new_trainer(*new(encoder), rows, tmp_path / "a", **SETTINGS)
    unbroken.train()

    def save(value, path, save=torch.save):
        if "checkpoint-9" in str(path) and "optimizer" in str(path):
            raise KeyboardInterrupt
        save(value, path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(torch, "save", save)
        new_trainer(*new(encoder), rows, tmp_path / "b", **SETTINGS).train()
    assert {path.name for path in (tmp_path / "b").iterdir()} == {"checkpoint-6", "checkpoint-9"}
    resumed = new_trainer(*new(encoder), rows, tmp_path / "b", **SETTINGS)
    resumed.train(resume_from_checkpoint=True)
    torch.testing.assert_close(
        resumed.model.state_dict(), unbroken.model.state_dict(), atol=0, rtol=0
    )


def test_a_folder_with_a_model_is_taken_over_only_if_asked(encoder, extract, tmp_path):
    extract.save_pretrained(tmp_path)
    for resume in (None, True):
        with pytest.raises(FileExistsError, match="overwrite_output_dir"):
            new_trainer(*new_extractor(encoder), ROWS, tmp_path, max_steps=1).train(resume)
    settings = {"max_steps": 1, "overwrite_output_dir": True}
    assert new_trainer(*new_extractor(encoder), ROWS, tmp_path, **settings).train().global_step == 1


def test_one_long_example_is_trained_on_in_windows(encoder, tmp_path):
    long = row("a " * 5000 + "Orbis sued Nova", ("Orbis", "sued", "Nova"))
    trainer = new_trainer(*new_extractor(encoder), [*ROWS, long], tmp_path, max_steps=1)
    windows = trainer.train_dataset.windows
    assert max(window.size for window in windows) <= 126 and windows[-1].blocks


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision_keeps_late_positions(encoder, tmp_path, dtype):
    rows = [row("a " * n + "Orbis sued Nova", ("Orbis", "sued", "Nova")) for n in (397, 398, 399)]
    model, processor = new_extractor(encoder, blocks_per_word=0.0)
    processor.window_size = 512
    trainer = new_trainer(model, processor, rows, tmp_path, max_steps=60)
    trainer.train()
    trainer.save_model()
    half = pipeline("triple-extraction", tmp_path, dtype=dtype)
    assert half.model.dtype == dtype != AutoModel.from_pretrained(tmp_path).dtype
    for found, each in zip(half(rows), rows, strict=True):
        assert [t | {"score": 0} for t in found] == [t | {"score": 0} for t in each["triples"]]


def test_a_second_run_of_one_trainer_wipes_no_checkpoint(encoder, tmp_path):
    trainer = new_trainer(
        *new_extractor(encoder), ROWS, tmp_path, max_steps=1, save_strategy="epoch"
    )
    trainer.train()
    with pytest.raises(FileExistsError):
        trainer.train()
    assert (tmp_path / "checkpoint-1").exists()
