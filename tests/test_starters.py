import json

import pytest
from safetensors import safe_open
from samples import named, placed
from transformers import pipeline

from triplekit.registration import STARTERS
from triplekit_cli.train import DEFAULT_ENCODER

CURIE = "Marie Curie was born in Warsaw, Poland."
FACT = ("Marie Curie", "place of birth", "Warsaw")


@pytest.fixture(scope="module")
def extract():
    return pipeline("triple-extraction")


def test_the_starters_are_small_plain_checkpoints():
    files = list(STARTERS.glob("*/*"))
    assert sum(path.stat().st_size for path in files) < 52_000_000
    assert {path.suffix for path in files} == {".json", ".md", ".safetensors"}
    for folder in STARTERS.iterdir():
        assert json.loads((folder / "config.json").read_bytes())["provenance"]["license"]
        with safe_open(folder / "model.safetensors", "pt") as weights:
            assert "F8_E4M3" in {weights.get_slice(name).get_dtype() for name in weights.keys()}  # noqa: SIM118


def test_the_starters_stand_on_the_default_encoder():
    configs = [json.loads(path.read_bytes()) for path in STARTERS.glob("*/config.json")]
    assert [config["provenance"]["encoder"] for config in configs] == [DEFAULT_ENCODER] * 2


def test_the_extractor_finds_a_fact_however_it_is_spaced(extract):
    assert FACT in named(extract(CURIE))
    assert named(extract("Marie Curie was born in Warsaw , Poland .")) == named(extract(CURIE))


def test_it_finds_a_late_fact_and_each_repeated_one_once(extract):
    text = "It rained all day. " * 750 + f"{CURIE} " * 200
    found = [t for t in extract(text, relations=FACT[1]) if named([t]) == [FACT]]
    starts = [text.index("Marie") + index * (len(CURIE) + 1) for index in range(200)]
    assert [triple["head"]["start"] for triple in found] == starts


def test_text_with_no_full_stop_gives_true_offsets_and_no_doubles(extract):
    text = "Zoë O'Neill was born in Warsaw and 🎉 later the rain stopped\r\n" * 170
    triples = extract(text)
    assert len(triples) == len(placed(triples)) > 0
    for entity in (triple[side] for triple in triples for side in ("head", "tail")):
        assert text[entity["start"] : entity["end"]] == entity["text"]


@pytest.mark.parametrize(
    "text", ["It rained all day.", "???", "for (i = 0; i < n; i++) { x += i; }"]
)
def test_it_invents_nothing(extract, text):
    assert extract(text) == []


def test_it_returns_no_pronoun(extract):
    triples = extract("She was born in Warsaw, and he married her.", threshold=0.0)
    names = {name.lower() for fact in named(triples) for name in fact[::2]}
    assert "warsaw" in names and not names & {"she", "he", "her"}


def test_its_config_describes_each_relation(extract):
    relations = extract.model.config.relations
    assert list(relations) == extract.model.config.labels and len(relations) >= 96
    assert relations["spouse"] == {"wikidata_id": "P26", "inverse": None, "symmetric": True}
    assert relations["subsidiary"]["inverse"] == "parent organization"


def test_the_classifier_follows_the_tags_also_late_in_a_long_text():
    classify = pipeline("relation-classification")
    text = "The <e1>flood</e1> was caused by <e2>rain</e2>."
    assert classify(text)["label"] == "Cause-Effect(e2,e1)"
    assert classify("It was late. " * 400 + text) == classify(text)
    assert (
        classify("The <e2>flood</e2> was caused by <e1>rain</e1>.")["label"]
        == "Cause-Effect(e1,e2)"
    )
