"""The manual's `python` and `bash` blocks and the examples run as they are written."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from samples import python

from triplekit import registration

ROOT = Path(__file__).parents[1]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_a_page_runs_and_its_links_lead_somewhere(
    page, command, encoder, hub, monkeypatch, extractor_folder
):
    text, names = page.read_text(encoding="utf-8"), {}
    Path("rows.jsonl").unlink()
    if page.name == "tutorial.md":  # it trains, so it starts from a tiny model
        tiny = registration.FAMILIES["triple-extraction"]._replace(starter=Path(extractor_folder))
        monkeypatch.setitem(registration.FAMILIES, "triple-extraction", tiny)
    for language, code in re.findall(r"```(python|bash)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code.replace(MINILM, encoder), names)
            continue
        for line in code.splitlines():
            words = shlex.split(line, comments=True)
            typed = words[1].encode() if words[0] == "echo" else b""
            status, _, errors = command(*words[words.index("triplekit") + 1 :], stdin=typed)
            assert status == 0, errors
    for link in re.findall(r"\]\(([^)#:]+)[#)]", text):
        assert (page.parent / link).exists()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("extract.py", "(Marie Curie, place of birth, Warsaw)"),
        ("classify.py", "Cause-Effect(e2,e1)"),
        ("train.py examples/export.jsonl model", "eval_f1"),
    ],
)
def test_an_example_runs(arguments, expected, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", arguments.split())
    runpy.run_path(f"examples/{sys.argv[0]}")
    assert expected in capsys.readouterr().out


def test_a_wheel_runs_offline_outside_the_checkout(tmp_path):
    ignored = shutil.ignore_patterns(".*", "build", "runs", "tests", "*.egg-info")
    shutil.copytree(ROOT, tmp_path / "source", ignore=ignored)
    options = "install --no-deps --no-index --no-build-isolation --target site ./source"
    python(f"import pip; raise SystemExit(pip.main({options.split()}))", tmp_path)
    program = """
import triplekit, transformers
from triplekit_cli import main
print(triplekit.__file__, main.__file__)
print(transformers.pipeline("relation-classification")("<e1>Ash</e1> is caused by <e2>fire</e2>."))
main.main(["extract", "examples/documents", "--output", "rows.jsonl"])
main.main(["export", "rows.jsonl", "--output", "graph.html"])
main.main(["inspect", "examples/export.jsonl"])
"""
    output = python(
        program, tmp_path, PYTHONPATH=str(tmp_path / "site"), HF_HOME=str(tmp_path / "hf")
    )
    assert output.count(str(tmp_path / "site")) == 2 and "Cause-Effect" in output
    assert "Warsaw" in Path("graph.html").read_text(encoding="utf-8") and "doccano" in output
