import json
import os
import random
import subprocess
import sys

import pytest
import torch
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st
from samples import BORN, FILLER, ROWS, named, new_extractor, placed
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset

TEXTS = [each["text"] for each in ROWS]


def test_a_result_is_plain_data(extract):
    first = extract(BORN)[0]
    assert 0.5 <= first.pop("score") <= 1
    assert json.loads(json.dumps(first)) == {
        "head": {"text": "Ada Quill", "start": 0, "end": 9},
        "relation": "born in",
        "tail": {"text": "Warsaw", "start": 22, "end": 28},
    }


def test_nested_repeated_and_unusual_entities_are_returned_in_place(extract):
    assert list(map(placed, extract(TEXTS))) == [placed(each["triples"]) for each in ROWS]


def test_a_fact_after_thousands_of_words_is_found(extract):
    text = f"{FILLER} " * 800 + BORN
    triples = extract(text)
    assert named(triples) == named(ROWS[0]["triples"])
    assert triples[0]["head"]["start"] == text.index("Ada")


def test_a_repeated_sentence_gives_its_triples_once_each(extract):
    triples = extract(f"{BORN} " * 200, relations=["born in"])
    assert [t["head"]["start"] for t in triples] == [i * (len(BORN) + 1) for i in range(200)]


@given(st.text(st.characters() | st.sampled_from(" .\n"), max_size=80))
def test_offsets_hold_in_any_text(extract, text):
    triples = extract(text, threshold=0.0, relations="sued")
    assert len(triples) == len(placed(triples))
    for entity in (triple[side] for triple in triples for side in ("head", "tail")):
        assert entity["text"] == text[entity["start"] : entity["end"]] != ""


def test_results_do_not_depend_on_batch_order_or_call(extract):
    texts = [*TEXTS, "Nova sued Ada Quill, " * 40, "Tartu bought Poland."]
    states = torch.get_rng_state(), random.getstate()
    alone = [placed(extract(text, threshold=0.05)) for text in texts]
    for batch_size in (1, 3, 64):
        backwards = extract(texts[::-1], threshold=0.05, batch_size=batch_size)
        assert list(map(placed, backwards))[::-1] == alone
    assert torch.get_rng_state().equal(states[0]) and random.getstate() == states[1]


def test_a_model_in_training_mode_is_read_without_dropout(encoder):
    model, processor = new_extractor(encoder, dropout=0.5)
    extract = pipeline("triple-extraction", model=model, processor=processor, threshold=0.0)
    assert extract(BORN) == extract(BORN) != []


@pytest.mark.parametrize(
    "wrap",
    [
        tuple,
        iter,
        lambda texts: (text for text in texts),
        lambda texts: Dataset.from_dict({"text": texts})["text"],
        lambda texts: Dataset.from_dict({"text": texts}),
        lambda texts: KeyDataset([{"text": text} for text in texts], "text"),
    ],
)
def test_any_collection_gives_one_result_an_input(extract, wrap):
    texts = [BORN, "", "  ", FILLER, BORN]
    assert [len(triples) for triples in extract(wrap(texts))] == [2, 0, 0, 0, 2]
    assert list(extract(wrap([]))) == []


def test_a_stream_is_read_lazily(extract):
    stream = iter([BORN] * 1000)
    assert len(next(extract(stream, batch_size=2))) == 2
    assert len(list(stream)) > 500


def test_blank_and_broken_texts_do_not_crash(extract):
    assert extract("") == extract(" \r\n\u200b") == []
    assert named(extract(f"\ud83d?\n\n{BORN}", relations="born in"))[-1][0] == "Ada Quill"


@pytest.mark.parametrize(
    ("inputs", "message"),
    [(None, "None"), ([BORN, None], "Input 1.*None"), (b"abc", "abc"), ({"txt": "a"}, "txt")],
)
def test_what_is_no_text_is_named(extract, inputs, message):
    with pytest.raises(TypeError, match=message):
        extract(inputs)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 70}, "between 0 and 1"),
        ({"relations": ["Born In"]}, "no relation 'Born In'.*born in"),
        ({"batch_size": 0}, "batch_size"),
        ({"treshold": 0.5}, "treshold"),
    ],
)
def test_a_wrong_option_is_named(extract, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        extract(BORN, **options)


def test_a_call_overrides_the_options_of_the_pipeline(extractor_folder):
    extract = pipeline("triple-extraction", extractor_folder, relations=["based in"], device="cpu")
    assert named(extract(BORN)) == [("Warsaw", "based in", "Poland")]
    assert named(extract(BORN, relations=["born in"])) == [("Ada Quill", "born in", "Warsaw")]


def test_a_saved_pipeline_gives_the_same_offline_in_a_new_process(extract, tmp_path):
    extract.save_pretrained(tmp_path / "model")
    program = (
        "import json, sys, triplekit, transformers;"
        "extract = transformers.pipeline('triple-extraction', model='model');"
        "print(json.dumps(extract(json.load(sys.stdin), threshold=0.01)))"
    )
    result = subprocess.run(
        [sys.executable, "-c", program],
        input=json.dumps(TEXTS),
        cwd=tmp_path,
        env=os.environ | {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(result.stdout) == extract(TEXTS, threshold=0.01)
    assert "initialized" not in result.stderr and "MISSING" not in result.stderr
