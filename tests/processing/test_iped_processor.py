from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from samples import BORN, LABELS, ROWS, placed, row

from triplekit import IPEDProcessor


@pytest.fixture(scope="module")
def processor(encoder):
    return IPEDProcessor.from_encoder(encoder, LABELS, window_size=40)


def perfect_outputs(inputs):
    """What a model that predicts its labels would give."""
    present = inputs["labels"][..., 0] >= 0
    scores = torch.ones(int(present.sum()))
    return SimpleNamespace(
        windows=present.nonzero()[:, 0], blocks=inputs["labels"][present], scores=scores
    )


@st.composite
def random_rows(draw):
    word = st.sampled_from(["Ada", "zoë", "e\u0301", "北", "🎉", "AT&T", "3.5", ".", ",", "x" * 40])
    gap = st.sampled_from([" ", "  ", "\r\n", "\xa0", " \u200b"])
    text, spans = "", []
    for before, name in draw(st.lists(st.tuples(gap, word), min_size=1, max_size=60)):
        text += before + name
        spans.append((len(text) - len(name), len(text)))

    def entity():
        first = draw(st.integers(0, len(spans) - 1))
        start, end = spans[first][0], spans[min(first + draw(st.integers(0, 2)), len(spans) - 1)][1]
        return {"text": text[start:end], "start": start, "end": end}

    relations = draw(st.lists(st.sampled_from(LABELS), max_size=6))
    triples = [{"head": entity(), "relation": name, "tail": entity()} for name in relations]
    return {"text": text, "triples": triples}


@given(st.lists(random_rows(), min_size=1, max_size=3))
def test_each_gold_triple_is_decoded_once_or_reported_lost(processor, rows):
    inputs = processor(rows)
    assert inputs["input_ids"].shape[1] <= 40
    decoded = processor.post_process(perfect_outputs(inputs), inputs)
    for each, triples in zip(rows, decoded, strict=True):
        assert len(triples) == len(placed(triples))
        assert placed(triples) == placed(each["triples"]) - placed(processor.lost_triples(each))
        for entity in (triple[side] for triple in triples for side in ("head", "tail")):
            assert each["text"][entity["start"] : entity["end"]] == entity["text"]


def test_a_block_is_the_words_of_its_entities(processor):
    assert processor(ROWS[0])["labels"].tolist() == [[[0, 1, 5, 5, 0], [5, 5, 7, 7, 1]]]
    assert not any(map(processor.lost_triples, ROWS))


def test_the_best_score_of_a_repeated_block_is_kept(processor):
    outputs = SimpleNamespace(
        windows=torch.tensor([1, 1]),
        blocks=torch.tensor([[0, 1, 5, 5, 0]] * 2),
        scores=torch.tensor([0.75, 0.5]),
    )
    found = processor.post_process(outputs, processor(["No.", "", BORN]))
    assert found == [[], [], [ROWS[0]["triples"][0] | {"score": 0.75}]]


@pytest.mark.parametrize(
    "lost",
    [
        row("Annabel sued Orbis.", ("Ann", "sued", "Orbis")),
        row("Ada met Orbis.", ("Ada", "met", "Orbis")),
        row("Ada left. She sued Orbis.", ("Ada", "sued", "Orbis")),
        row("Ada " + "a " * 100 + "Orbis", ("Ada", "sued", "Orbis")),
    ],
)
def test_triples_that_cannot_be_held_are_reported(processor, lost):
    assert processor.lost_triples(lost) == lost["triples"]


def test_spaces_around_a_gold_entity_are_ignored(processor):
    spaced = row("Ada sued Orbis now.", ("Ada ", "sued", " Orbis "))
    assert processor(spaced)["labels"].tolist() == [[[0, 0, 2, 2, 2]]]


@pytest.mark.parametrize(
    "spellings",
    [
        ("Paris , France .", "Paris, France."),
        ("Ada 's ( new ) lab", "Ada\u2019s (new) lab"),
        ("Zoe\u0308 left", "Zoë\xa0left"),
    ],
)
def test_spellings_of_the_same_words_give_the_same_tensors(processor, spellings):
    one, other = map(processor, spellings)
    assert all(one[name].equal(other[name]) for name in one)


def test_special_tokens_in_a_text_stay_text(processor):
    ids = processor("a [SEP] [PAD] b")["input_ids"][0, 1:-1].tolist()
    assert not set(ids) & set(processor.tokenizer.all_special_ids)


def test_settings_survive_a_reload(encoder, tmp_path):
    IPEDProcessor.from_encoder(
        encoder, ["1"], window_size=50, split_sentences=False
    ).save_pretrained(tmp_path)
    loaded = IPEDProcessor.from_pretrained(tmp_path)
    assert (loaded.labels, loaded.window_size, loaded.split_sentences) == (["1"], 50, False)
