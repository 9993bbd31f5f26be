import json

import pytest
from samples import ROWS, placed

from triplekit import load_annotations
from triplekit.dataset_scripts.docred import sentence_rows
from triplekit.dataset_scripts.splits import cut_dev


def write(path, records, separator="\n", encoding="utf-8"):
    lines = (json.dumps(record, ensure_ascii=False) for record in records)
    path.write_bytes(separator.join(lines).encode(encoding))
    return path


def test_rows_come_back_from_a_windows_file_with_blank_lines(tmp_path):
    rows = [*ROWS, {"text": "a\u2028b", "triples": []}]
    assert list(load_annotations(write(tmp_path / "f", rows, "\r\n\r\n", "utf-8-sig"))) == rows


def test_entities_may_be_names_or_offsets(tmp_path):
    triple = {"head": "Ada", "relation": "NA", "tail": {"start": 9, "end": 14}, "score": 0.9}
    (loaded,) = load_annotations(
        write(tmp_path / "f", [{"text": "Ada sued Orbis", "triples": [triple]}])
    )
    assert placed(loaded["triples"]) == {(0, 3, "NA", 9, 14)}
    assert loaded["triples"][0]["tail"]["text"] == "Orbis"


def with_head(head):
    return json.dumps({"text": "Ada", "triples": [{"head": head, "relation": "r", "tail": "Ada"}]})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "not valid JSON"),
        ('{"a":' + "[" * 100_000, "nested too deeply"),
        ("7", "a record must be an object"),
        ('{"text": "a"}', "'triples' is missing"),
        ('{"text": null, "triples": []}', "'text' must be a string"),
        (with_head({"start": 1, "end": 9}), "not in the text"),
        (with_head({"text": "Bo", "start": 0, "end": 2}), "holds 'Ad', not 'Bo'"),
        (with_head({"start": "0", "end": 2}), "whole number"),
    ],
    ids=range(8),
)
def test_a_malformed_row_is_named_by_file_and_line(tmp_path, line, message):
    (tmp_path / "rows.jsonl").write_text(f"{json.dumps(ROWS[0])}\n\n{line}\n")
    with pytest.raises(ValueError, match=f"rows.jsonl, line 3: .*{message}"):
        load_annotations(tmp_path / "rows.jsonl")


def test_another_encoding_must_be_named(tmp_path):
    path = write(tmp_path / "rows.jsonl", ROWS[:5], encoding="cp1252")
    with pytest.raises(ValueError, match=r"line 5.*encoding"):
        load_annotations(path)
    assert list(load_annotations(path, encoding="cp1252")) == ROWS[:5]


def test_the_cut_dev_set_shares_no_text_with_train(tmp_path):
    rows = [{"text": f"text {index % 50}", "triples": []} for index in range(150)]
    splits = cut_dev(load_annotations(write(tmp_path / "f", rows)))
    assert (len(splits["train"]), len(splits["validation"])) == (135, 15)
    train, dev = ({each["text"] for each in rows} for rows in splits.values())
    assert not train & dev


def test_a_document_gives_the_facts_within_each_sentence_at_first_mentions():
    def mention(sentence, *position):
        return {"sent_id": sentence, "pos": position}

    document = {
        "sents": [["Ada", "Quill", "(", "Ada", ")", "left", "Oslo"], ["Rome", "fell"]],
        "vertexSet": [[mention(0, 3, 4), mention(0, 0, 2)], [mention(0, 6, 7)], [mention(1, 0, 1)]],
        "labels": [{"h": 0, "t": 1, "r": "P1"}, {"h": 0, "t": 2, "r": "P1"}],
    }
    first, second = sentence_rows(document, {"P1": "left"})
    assert (placed(first["triples"]), second["triples"]) == ({(0, 9, "left", 23, 27)}, [])
