import json
import subprocess
import sys

import pytest
from samples import BORN, FILLER, ROWS, named, placed

TINY = ["--set", "head_size=64", "--set", "dropout=0", "--learning-rate", "3e-3"]


def test_help_imports_nothing_slow(tmp_path):
    program = [sys.executable, "-X", "importtime", "-c", "from triplekit_cli.main import *; main()"]
    result = subprocess.run(
        [*program, "train", "--help"], capture_output=True, text=True, cwd=tmp_path
    )
    assert result.returncode == 0 and "--output" in result.stdout
    assert "argparse" in result.stderr and "torch" not in result.stderr


def test_extract_keeps_a_file_as_it_is(command, extractor_folder, tmp_path):
    text = f"{FILLER}\r\n\r\n{BORN}\r\n"
    (tmp_path / "a.txt").write_bytes(text.encode("utf-8-sig"))
    status, output, _ = command("extract", "a.txt", "--model", extractor_folder)
    row = json.loads(output)
    assert (status, row["id"], row["text"]) == (0, "a.txt", text)
    assert named(row["triples"]) == named(ROWS[0]["triples"])
    assert row["triples"][0]["head"]["start"] == text.index("Ada")


def test_extracted_lines_can_be_scored(command, extractor_folder, tmp_path):
    lines = "\r\n".join(each["text"] for each in ROWS).encode()
    _, output, _ = command("extract", "--lines", "--model", extractor_folder, stdin=lines)
    found = [placed(json.loads(line)["triples"]) for line in output.splitlines()]
    assert found == [placed(each["triples"]) for each in ROWS]
    (tmp_path / "found.jsonl").write_text(output, encoding="utf-8")
    _, table, _ = command("evaluate", "found.jsonl", "--model", extractor_folder)
    assert "exact match" in table and "100.0" in table


def test_train_then_evaluate(command, encoder, tmp_path):
    arguments = ["rows.jsonl", "--dev", "rows.jsonl", "--output", "model", "--encoder", encoder]
    status, output, progress = command("train", *arguments, "--epochs", "200", *TINY)
    assert (status, json.loads(output)["dev_f1"]) == (0, 1.0)
    assert "9 of 9 relations" in progress and "200/200" in progress
    assert not any(path.is_dir() for path in (tmp_path / "model").iterdir())
    _, output, _ = command("evaluate", "rows.jsonl", "--model", "model", "--json")
    assert json.loads(output)["per_relation"]["sued"]["correct"] == 3

    weights = (tmp_path / "model" / "model.safetensors").read_bytes()
    status, _, error = command("train", *arguments)
    assert status == 1 and "not empty" in error
    assert (tmp_path / "model" / "model.safetensors").read_bytes() == weights


def test_a_benchmark_is_scored_by_its_own_protocol(command, extractor_folder, tmp_path):
    record = {"text": BORN, "triple_list": [["Quill", "born in", "Warsaw"]]}
    (tmp_path / "test.json").write_text(json.dumps([record]))
    for variant, recall in [("exact", 0), ("last_word", 1)]:
        arguments = ["--variant", variant, "--data-dir", ".", "--model", extractor_folder, "--json"]
        scores = json.loads(command("evaluate", "webnlg", *arguments)[1])
        assert (scores["match"], scores["recall"]) == (variant, recall)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "COMMAND"),
        ("extract missing.txt", "missing.txt: No such file"),
        ("export rows.jsonl --output graph.png", "must end in one of"),
        ("extract --model nowhere", "nowhere is neither"),
        ("extract --model {encoder}", "not a triplekit model"),
        ("extract --model {model} --relations Sued", "no relation 'Sued'"),
        ("extract --model {model} --threshold 50", "between 0 and 1"),
        ("extract --model {model} --device gpu", "'gpu' is not available"),
        ("extract --model {model} --device cuda:99", "not available"),
        ("extract --batch-size 0", "above zero"),
        ("extract --encoding klingon", "unknown encoding"),
        ("train webnlp --output m", "neither a file nor one of"),
        ("train rows.jsonl", "--output"),
        ("train rows.jsonl --output m --encoder nowhere", "nowhere is neither"),
        ("train rows.jsonl --output m --encoder {encoder} --set blocks=3", "no setting 'blocks'"),
        ("train rows.jsonl --output m --encoder {encoder} --set num_blocks=x", "num_blocks"),
        ("train rows.jsonl --output {model} --resume", "no run to resume"),
        ("train rows.jsonl --output m --set preset=paper", "no setting 'preset'"),
        ("evaluate rows.jsonl --variant last_word", "benchmark"),
        ("evaluate nyt --data-dir .", "holds none of"),
    ],
)
def test_a_mistake_gets_one_line(command, encoder, extractor_folder, arguments, message):
    status, output, error = command(
        *arguments.format(model=extractor_folder, encoder=encoder).split()
    )
    assert status != 0 and output == ""
    assert message in error and len(error.splitlines()) == 1
