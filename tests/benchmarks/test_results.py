import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest
import torch
from benchmark_files import write, write_benchmark
from safetensors.torch import load_file

from triplekit import IPEDConfig, PGLNetConfig
from triplekit_cli.arguments import build_parser

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "benchmarks" / "results"


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Runs a script of `benchmarks/` in a copy of that folder and of the manual."""
    for name in ("benchmarks", "docs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "benchmarks")
    monkeypatch.delitem(sys.modules, "evidence", raising=False)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(tmp_path / "benchmarks" / name), run_name="__main__")

    return run


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_every_recipe_is_one_that_train_takes():
    recipes = [*RESULTS.glob("*/recipe.txt"), *ROOT.glob("benchmarks/recipes/*.txt")]
    assert len(recipes) > 2
    for recipe in recipes:
        args = build_parser().parse_args(["train", f"@{recipe}", "--output", "model"])
        config = IPEDConfig if args.data in ("nyt", "webnlg") else PGLNetConfig
        built = config.from_preset(args.preset or "default", **dict(args.set))
        assert all(getattr(built, name) == value for name, value in args.set)


def test_the_scores_and_the_manual_follow_from_the_predictions(script, data_dir, tmp_path):
    script("rescore.py", "--data", data_dir)
    for path in [*ROOT.glob("docs/*.md"), *(run / "scores.json" for run in RESULTS.iterdir())]:
        assert (tmp_path / path.relative_to(ROOT)).read_bytes() == path.read_bytes()


def test_a_score_agrees_with_a_count_on_the_publishers_file(data_dir):
    run, records = "nyt-dev-only", json.loads((data_dir / "nyt/exact/test.json").read_bytes())
    found, gold, lines = set(), set(), read_lines(RESULTS / run / "predictions.jsonl")
    for number, (record, line) in enumerate(zip(records, lines, strict=True)):
        text = record["text"]
        found |= {(number, text[a:b], relation, text[c:d]) for a, b, relation, c, d in line}
        gold |= {(number, *triple) for triple in record["triple_list"]}
    reported = json.loads((RESULTS / run / "scores.json").read_bytes())["test"]["f1"]
    assert reported == pytest.approx(2 * len(found & gold) / (len(found) + len(gold)), abs=1e-5)


def test_a_run_is_reproduced_from_its_own_recipe_alone(script, encoder, tmp_path):
    write_benchmark("semeval", tmp_path / "data" / "semeval")
    recipe = f"semeval --encoder {encoder} --epochs 20 --head-learning-rate 1e-2"
    write(tmp_path / "own" / "recipe.txt", recipe)
    script("reproduce.py", "own", "--data", "data")
    assert read_lines(tmp_path / "own" / "predictions.jsonl") == ["sued(e1,e2)"] * 10

    write(tmp_path / "own" / "recipe.txt", f"{recipe} --seed 1")
    with pytest.raises(SystemExit, match="another recipe"):
        script("reproduce.py", "own", "--data", "data")


def test_an_averaged_run_keeps_the_mean_of_two_models(script, encoder, tmp_path):
    write_benchmark("webnlg", tmp_path / "data" / "webnlg")
    write(tmp_path / "first" / "recipe.txt", f"webnlg --encoder {encoder} --epochs 2")
    write(tmp_path / "webnlg-exact" / "recipe.txt", "webnlg --model runs/first --epochs 2")
    script("reproduce.py", "first", "webnlg-exact", "--data", "data")
    folders = "first", "webnlg-exact", "webnlg-exact/averaged"
    first, second, mean = (load_file(f"runs/{name}/model.safetensors") for name in folders)
    assert any(not first[name].equal(second[name]) for name in first)
    torch.testing.assert_close(mean, {name: (first[name] + second[name]) / 2 for name in first})

    with pytest.raises(SystemExit, match="not in elsewhere"):
        script("reproduce.py", "webnlg-exact", "--data", "data", "--models", "elsewhere")


def test_folds_are_pooled_and_scored_beside_a_lookup(script, tmp_path):
    folder = write_benchmark("pubmed", tmp_path / "data" / "pubmed" / "ternary")
    for fold in range(5):  # each fold has one tuple that the others share, and two of its own
        shared, *_ = records = json.loads((folder / f"{fold}/test.json").read_bytes())
        shared["token"][6], shared["relation"] = "Nova", "response"
        write(folder / f"{fold}/test.json", records)
    run = tmp_path / "benchmarks" / "results" / "pubmed-ternary"
    shutil.rmtree(run.parent)
    write(run / "recipe.txt", "pubmed")
    write(run / "scores.json", {})
    write(run / "predictions.jsonl", '"None"\n"None"\n"response"\n' * 5)
    write(tmp_path / "docs" / "results.md", "<!-- table: pubmed -->\n\n| old |\n\nText.\n")
    script("rescore.py", "--data", "data")
    page = (tmp_path / "docs" / "results.md").read_text(encoding="utf-8")
    assert page.endswith("| 33.3 | 33.3 | 33.3 | 100.0 | 50.0 | 100.0 |\n\nText.\n")
    assert "old" not in page
