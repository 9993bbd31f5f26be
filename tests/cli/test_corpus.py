import json

import pytest
from samples import BORN, FILLER, PAIRS, ROWS, SUED, named

from triplekit import load_annotations
from triplekit_cli import corpus


@pytest.fixture
def run(command, extractor_folder):
    return lambda *arguments: command("extract", *arguments, "--model", extractor_folder)


def rows_of(output):
    return [json.loads(line) for line in output.splitlines()]


def test_a_folder_gives_a_row_a_document_and_a_bad_file_loses_no_other(run, tmp_path):
    markdown = f"# Ada\n```\n{BORN}\n```\n- **Ada Quill** was born in [Warsaw](a.md), Poland.\n"
    contents = {
        "a.md": markdown.encode(),
        "b.txt": b"fine\ncaf\xe9",
        "c.csv": f'My title\nID;Body\n007;"{BORN}"\n'.encode(),
        "d.jsonl": b'{"body": 5}\n' + json.dumps({"body": FILLER}).encode(),
        "e.pdf": b"%PDF",
    }
    (tmp_path / "docs").mkdir()
    for name, content in contents.items():
        (tmp_path / "docs" / name).write_bytes(content)
    status, output, errors = run("docs", "--text-column", "body")
    rows = rows_of(output)
    assert (status, [each["id"] for each in rows]) == (1, ["docs/a.md", "007", "docs/d.jsonl:2"])
    assert all(place in errors for place in ("b.txt, line 2", "d.jsonl, line 1", "e.pdf"))
    assert rows[0]["text"] == markdown and named(rows[0]["triples"]) == named(ROWS[0]["triples"])
    assert rows[0]["triples"][0]["tail"]["start"] == markdown.rindex("Warsaw")


def test_a_killed_run_resumes_with_no_row_lost_or_doubled(run, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "CHUNK_CHARACTERS", 100)
    whole, output = run("rows.jsonl")[1].encode(), tmp_path / "out.jsonl"
    for cut in (0, 10, whole.index(b"\n") + 1, len(whole) // 2, len(whole) - 1, len(whole)):
        output.write_bytes(whole[:cut])
        assert run("rows.jsonl", "--output", output, "--resume")[0] == 0
        assert output.read_bytes() == whole


def test_an_output_is_neither_overwritten_nor_mixed(run, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "CHUNK_CHARACTERS", 100)
    calls = iter([lambda rows: rows])
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(corpus, "gather_object", lambda rows: next(calls)(rows))
        run("rows.jsonl", "--output", "out.jsonl")
    begun = (tmp_path / "out.jsonl").read_bytes()
    (tmp_path / "other.txt").write_text(BORN)
    for arguments, message in [
        (["rows.jsonl"], "exists"),
        (["rows.jsonl", "--resume", "--threshold", "0.9"], "other options"),
        (["other.txt", "--resume"], "input has changed"),
        (["out.jsonl", "--overwrite"], "both input and output"),
    ]:
        assert message in run(*arguments, "--output", "out.jsonl")[2]
        assert (tmp_path / "out.jsonl").read_bytes() == begun != b""


def test_classify_takes_tags_and_rows_and_a_bad_line_loses_no_other(command, classifier_folder):
    lines = "\n".join([SUED, "<e1>unclosed", json.dumps(PAIRS[1])]).encode()
    status, output, errors = command("classify", "--model", classifier_folder, stdin=lines)
    assert [each.get("label") for each in rows_of(output)] == ["sued(e1,e2)", None, "sued(e2,e1)"]
    assert status == 1 and "-:2: The tag <e1> is never closed" in errors


def test_predictions_go_to_label_studio_and_come_back_unchanged(run, command, tmp_path):
    run("rows.jsonl", "--output", "found.jsonl")
    for name in ("tasks.json", "interface.xml"):
        assert command("export", "found.jsonl", "--output", name)[0] == 0
    assert '<Relation value="born in"' in (tmp_path / "interface.xml").read_text()
    tasks = json.loads((tmp_path / "tasks.json").read_bytes())
    accepted = [task | {"annotations": task["predictions"]} for task in tasks]
    (tmp_path / "export.json").write_text(json.dumps(accepted))
    assert load_annotations("export.json").to_list() == load_annotations("found.jsonl").to_list()


def test_export_merges_by_aliases_and_replaces_nothing_unasked(command, tmp_path):
    (tmp_path / "aliases.csv").write_text("Alias;Name\nnova;Kestrel\n")
    arguments = ["export", "rows.jsonl", "--output", "graph.csv", "--aliases", "aliases.csv"]
    assert command(*arguments)[0] == 0
    assert "Orbis,bought,Kestrel,1.0,2" in (tmp_path / "graph.csv").read_text(encoding="utf-8")
    assert "exists" in command(*arguments)[2] and command(*arguments, "--overwrite")[0] == 0


def test_a_resumed_run_does_not_pass_over_a_new_document(run, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "b.txt").write_text(BORN)
    run("docs", "--output", "out.jsonl")
    (tmp_path / "docs" / "a.txt").write_text(BORN)
    assert "input has changed" in run("docs", "--output", "out.jsonl", "--resume")[2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "1. ```sh\n   make\n   ```\n\n{}"),
        ("a.md", "```make all```\n\n{}"),
        ("a.md", "`<!--`\n\n{}"),
        ("a.tsv", 'id\ttext\n1\t"It rained," all day.\n2\t{}\n'),
    ],
)
def test_no_mark_hides_the_text_after_it(run, tmp_path, name, content):
    (tmp_path / name).write_text(content.format(BORN))
    assert ("Ada Quill", "born in", "Warsaw") in named(rows_of(run(name)[1])[-1]["triples"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,type,body\n1,text,Hello\n2,text,Bye\n", "no header"),
        ('id,body\n1,"Call, text, or write."\n', "no header"),
        ('id\ttext\n1\t"We won.\n2\tWe lost."\n', "line 2: a quotation runs on"),
    ],
)
def test_an_unclear_table_is_refused(run, tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    status, output, errors = run("a.csv")
    assert (status, output) == (1, "") and message in errors
