import json
import re

import pytest
from huggingface_hub import ModelCard
from samples import FAMILIES, new_trainer, python
from transformers import AutoModel, pipeline

NEEDED = {
    "config.json",
    "model.safetensors",
    "processor_config.json",
    "tokenizer.json",
    "README.md",
}


def test_every_way_of_pushing_gives_the_same_complete_repository(hub, task, encoder, tmp_path):
    new, rows = FAMILIES[task]
    trainer = new_trainer(*new(encoder), rows, tmp_path / "out", rows, max_steps=2)
    trainer.train()
    (tmp_path / "out" / "secret.txt").write_text("not for the Hub")
    trainer.push_to_hub("me/trainer", private=True)
    trainer.pipeline().push_to_hub("me/pipeline")
    trainer.processing_class.push_to_hub("me/parts")
    trainer.model.push_to_hub("me/parts")
    files = hub.repos["me/trainer"]
    assert files.keys() == hub.repos["me/pipeline"].keys() == hub.repos["me/parts"].keys()
    assert {n for n in files if not n.endswith(".py")} == NEEDED | {"tokenizer_config.json"}
    assert hub.private["me/trainer"]

    for private in (str(tmp_path), encoder, "Kestrel"):
        assert not any(private.encode() in content for content in files.values())
    card = ModelCard(files["README.md"].decode())
    scores = {result.metric_type: result.metric_value for result in card.data.eval_results}
    assert scores["f1"] == pytest.approx(trainer.evaluate()["eval_f1"], abs=1e-4)
    assert all(label in card.text for label in trainer.model.config.labels)


def test_the_cards_snippet_runs_without_the_package_and_nobody_else_is_asked(
    hub, task, trained, tmp_path
):
    trained.push_to_hub("me/model")
    card = hub.repos["me/model"]["README.md"].decode()
    snippet = re.search("```python(.*?)```", card, re.DOTALL)[1]
    expected = f"{trained(trained.model.config.example)}\n"
    assert python(snippet, tmp_path, without_package=True) == expected
    trusting_nothing = "import triplekit\n" + snippet.replace(", trust_remote_code=True", "")
    assert python(trusting_nothing, tmp_path) == expected


def test_a_checkpoint_runs_and_saves_again_offline_without_the_package(task, trained, tmp_path):
    trained.save_pretrained(tmp_path / "first")
    rows = FAMILIES[task][1]
    program = f"""
import json
from transformers import AutoModel, pipeline
pipeline({task!r}, model="first", trust_remote_code=True).save_pretrained("second")
print(type(AutoModel.from_pretrained("second", trust_remote_code=True)).__name__)
print(json.dumps(pipeline({task!r}, model="second", trust_remote_code=True)({rows!r})))
"""
    name, results = python(program, tmp_path, True, HF_HOME=str(tmp_path / "hf")).splitlines()
    assert (name, json.loads(results)) == (type(trained.model).__name__, trained(rows))


def test_an_edited_card_is_kept_and_a_generated_one_follows_the_model(hub, extract, tmp_path):
    other = extract.model.adapted(["</pre>`x`"])
    extract.save_pretrained(tmp_path / "model")
    other.save_pretrained(tmp_path / "model")
    card = tmp_path / "model" / "README.md"
    assert "\n    </pre>`x`\n" in card.read_text() and "based in" not in card.read_text()

    card.write_text(edited := card.read_text().replace("## Use", "## My notes"))
    extract.save_pretrained(tmp_path / "model")
    hub.repos["me/model"] = {"README.md": edited.encode()}
    extract.push_to_hub("me/model")
    assert card.read_text() == hub.repos["me/model"]["README.md"].decode() == edited


def test_a_pipelines_own_threshold_is_saved(extractor_folder, tmp_path):
    pipeline("triple-extraction", extractor_folder, threshold=0.25).save_pretrained(tmp_path)
    assert AutoModel.from_pretrained(tmp_path).config.threshold == 0.25


def test_a_newer_format_says_to_upgrade(task, trained, tmp_path):
    trained.save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"format_version": 99}))
    with pytest.raises(ValueError, match="Upgrade triplekit"):
        pipeline(task, tmp_path)
