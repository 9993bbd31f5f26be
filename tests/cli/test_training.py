import json

import pytest
from benchmark_files import write, write_benchmark
from safetensors.torch import load_file
from samples import PAIRS, ROWS, row
from transformers import AutoConfig, Trainer

from triplekit.dataset_scripts.benchmarks import BENCHMARKS


def write_rows(path, rows):
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))
    return path.name


@pytest.mark.parametrize("name", BENCHMARKS)
def test_each_benchmark_goes_through_train_and_evaluate(command, encoder, tmp_path, name):
    data = [name, "--data-dir", write_benchmark(name, tmp_path / "files")]
    assert command("train", *data, "--output", "m", "--encoder", encoder, "--epochs", "2")[0] == 0
    scores = json.loads(command("evaluate", *data, "--model", "m", "--json")[1])
    official = {"semeval": "without Other", "tacred": "no_relation", "pubmed": "five classes"}
    assert official.get(name, "exact match") in scores["protocol"]
    assert scores["data"] == f"{name} test"
    card = (tmp_path / "m" / "README.md").read_text()
    assert f"triplekit train {name} --output model --encoder ENCODER --epochs 2" in card


def test_a_few_rows_give_a_dev_score_and_are_then_all_learned(command, extractor_folder, tmp_path):
    rows = [row(f"Nova {n} hired Ada.", (f"Nova {n}", f"r{n}", "Ada")) for n in range(10)]
    data = write_rows(tmp_path / "few.jsonl", rows)
    rates = ["--learning-rate", "3e-3", "--head-learning-rate", "5e-3"]
    status, output, said = command(
        "train", data, "--output", "m", "--model", extractor_folder, *rates
    )
    assert (status, json.loads(output)["dev_recall"]) == (0, 0)  # dev's label is its own
    assert "validation: 1 rows" in said and "1 of them are not in train" in said
    assert json.loads(command("evaluate", data, "--model", "m", "--json")[1])["f1"] == 1


def test_a_stopped_command_resumes_to_the_same_weights(command, encoder, tmp_path, monkeypatch):
    data = write_rows(tmp_path / "pairs.jsonl", PAIRS)
    arguments = ["train", data, "--encoder", encoder, "--epochs", "70", "--set", "head_size=12"]
    command(*arguments, "--output", "unbroken")

    def step(self, *inputs, step=Trainer.training_step):
        if self.state.global_step == 60:
            raise KeyboardInterrupt
        return step(self, *inputs)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "training_step", step)
        assert command(*arguments, "--output", "m")[0] == 130
    assert "unfinished run" in command(*arguments, "--output", "m")[2]
    assert "other options" in command(*arguments, "--output", "m", "--resume", "--seed", "1")[2]
    assert command(*arguments, "--output", "m", "--resume")[0] == 0
    one, other = (load_file(tmp_path / name / "model.safetensors") for name in ("m", "unbroken"))
    assert all(one[name].equal(other[name]) for name in other)


def test_a_recipe_trains_and_pushes_privately(command, hub, encoder, tmp_path):
    (tmp_path / "recipe.txt").write_text("# A comment\nrows.jsonl --epochs 1\n--set num_blocks=7\n")
    options = ["--encoder", encoder, "--output", "m", "--push-to-hub", "me/m"]
    assert command("train", "@recipe.txt", *options)[0] == 0
    assert AutoConfig.from_pretrained("me/m").num_blocks == 7 and hub.private["me/m"]
    assert b"rows.jsonl" not in hub.repos["me/m"]["README.md"]


def test_inspect_names_duplicates_overlap_and_the_first_failures(command, tmp_path):
    hopeless = {"text": "Ann left.", "triples": [{"head": "Ann", "relation": "sued", "tail": "Bo"}]}
    data = write_rows(tmp_path / "a.jsonl", [*ROWS, hopeless, ROWS[3]])
    status, output, _ = command("inspect", data, "--dev", "rows.jsonl")
    assert status == 0
    for expected in (
        "Layout: native",
        "train and validation share 7 texts",
        "10 of 11 relations can be learned",
        "a.jsonl, line 8 loses ('Ann', 'sued', 'Bo'): an entity is not in the text",
        "Duplicates: 1 (first: a.jsonl, line 9)",
        "5  sued",
    ):
        assert expected in output


def test_evaluate_names_each_kind_of_error(command, extractor_folder, tmp_path):
    gold = [
        row(ROWS[0]["text"], ("Quill", "born in", "Warsaw"), ("Poland", "based in", "Warsaw")),
        row(ROWS[1]["text"], ("Orbis", "bought", "Kestrel")),
        row(ROWS[6]["text"], ("It", "sued", "day")),
        ROWS[2],
    ]
    arguments = ["evaluate", write_rows(tmp_path / "a.jsonl", gold), "--model", extractor_folder]
    scores = json.loads(command(*arguments, "--json", "--predictions", "found.jsonl")[1])
    kinds = ["wrong boundary", "reversed", "wrong relation", "invented", "missed"]
    assert scores["errors"] == dict.fromkeys(kinds, 1)
    assert scores["interval"][0] < scores["f1"] == 0.2 < scores["interval"][1]
    assert len((tmp_path / "found.jsonl").read_text(encoding="utf-8").splitlines()) == 4
    assert "gold: ('Quill', 'born in', 'Warsaw')" in command(*arguments)[1]


def test_replaced_names_expose_a_model_that_only_remembers(command, extractor_folder):
    arguments = ["evaluate", "rows.jsonl", "--model", extractor_folder, "--json"]
    plain, replaced = (json.loads(command(*arguments, *o)[1]) for o in ([], ["--replace-names"]))
    assert plain["gold"] == replaced["gold"] and replaced["f1"] < plain["f1"] == 1


def test_a_directed_label_is_learned_in_both_directions(command, encoder, tmp_path):
    rows = [each | {"label": "Cause-Effect(e1,e2)"} for each in PAIRS]
    data = write_rows(tmp_path / "pairs.jsonl", [*rows, PAIRS[0] | {"label": "Other"}])
    assert command("train", data, "--output", "m", "--encoder", encoder, "--epochs", "1")[0] == 0
    labels = AutoConfig.from_pretrained(tmp_path / "m").labels
    assert sorted(labels) == ["Cause-Effect(e1,e2)", "Cause-Effect(e2,e1)", "Other"]


@pytest.mark.parametrize(
    ("options", "train", "dev"),
    [([], 20, 10), (["--no-dev"], 30, 0), (["--split", "validation"], 9, 1)],
)
def test_the_rows_to_train_on_can_be_chosen(command, encoder, tmp_path, options, train, dev):
    for split, count in {"train": 20, "dev": 10}.items():
        triples = [["Orbis", "sued", "Nova"]]
        records = [{"text": f"Orbis sued Nova {n}", "triple_list": triples} for n in range(count)]
        write(tmp_path / "files" / f"{split}.json", records)
    data = ["nyt", "--variant", "last_word", "--data-dir", "files", *options]
    _, output, said = command("train", *data, "--output", "m", "--encoder", encoder, "--epochs", 1)
    assert f"train: {train} rows" in said and f"validation: {dev} rows" in said
    assert "last-word" in json.loads(output)["protocol"]
    assert ("dev_f1" in json.loads(output)) == bool(dev)
    card = (tmp_path / "m" / "README.md").read_text()
    assert "rows of nyt/last_word" in card and ("last-word" in card) == bool(dev)


@pytest.mark.parametrize("options", [["--dev", "rows.jsonl"], []])
def test_a_benchmark_keeps_its_protocol_on_other_dev_rows_or_none(
    command, encoder, tmp_path, options
):
    write_benchmark("nyt", tmp_path / "files").joinpath("dev.json").unlink()
    data = ["nyt", "--variant", "last_word", "--data-dir", "files", *options]
    assert command("train", *data, "--output", "m", "--encoder", encoder, "--epochs", 1)[0] == 0
    assert ("last-word" in (tmp_path / "m" / "README.md").read_text()) == bool(options)


def test_without_dev_a_given_threshold_is_kept(command, extractor_folder, tmp_path):
    settings = ["--set", "threshold=0.8", "--set", "score_scale=2.0", "--epochs", 1, "--no-dev"]
    command("train", "rows.jsonl", "--output", "m", "--model", extractor_folder, *settings)
    config = AutoConfig.from_pretrained(tmp_path / "m")
    assert (config.threshold, config.score_scale) == (0.8, 2.0)
