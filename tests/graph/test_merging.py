import pytest
from samples import BORN, row

from triplekit import build_graph

RELATIONS = {
    "spouse": {"symmetric": True},
    "part of": {"inverse": "has part"},
    "has part": {"inverse": "part of"},
    "born in": {"wikidata_id": "P19"},
}


def facts(*rows, **options):
    return [edge[:3] for edge in build_graph(rows, RELATIONS, **options).edges]


def test_spellings_inverses_and_symmetric_pairs_become_one_edge_with_all_its_evidence():
    first = row("It rained. AT&T owns Nova, Inc.", ("AT&T", "has part", "Nova, Inc."))
    second = row("nova , inc . is in at&t", ("nova , inc .", "part of", "at&t"))
    first["triples"][0]["score"], second["triples"][0]["score"] = 0.6, 0.9
    (edge,) = build_graph([first | {"id": "a"}, second], RELATIONS).edges
    assert (*edge[:3], edge.score) == ("AT&T", "has part", "Nova, Inc.", 0.9)
    assert edge.evidence[0] == (
        "a",
        "AT&T owns Nova, Inc.",
        11,
        (11, 15),
        "has part",
        (21, 31),
        0.6,
    )
    couple = row("Ann wed Bo.", ("Ann", "spouse", "Bo"), ("Bo", "spouse", "Ann"))
    rivals = row("Ann sued Bo.", ("Ann", "sued", "Bo"), ("Bo", "sued", "Ann"))
    assert len(facts(couple)) == 1 and len(facts(rivals)) == 2


@pytest.mark.parametrize(
    ("long", "between", "short", "merged"),
    [
        ("Marie Curie", "", "Curie", True),
        ("Orbis Ltd.", "", "Orbis", True),
        ("Marie Curie", "So did Pierre Curie.", "Curie", False),
        ("New York", "", "York", False),
        ("University of Tartu", "", "Tartu", False),
        ("7 May 1867", "", "1867", False),
        ("Marie Curie", "", "Marie Currie", False),
    ],
)
def test_a_short_form_joins_the_one_long_form_that_fits(long, between, short, merged):
    text = f"{long} won gold. {between} Then {short} left town."
    document = row(text, (long, "won", "gold"), ((short, -1), "left", "town"))
    assert facts(document)[1][0] == (long if merged else short)


def test_a_short_form_stays_apart_in_another_document_and_as_a_place():
    long = row("Ada Lincoln won gold.", ("Ada Lincoln", "won", "gold"))
    assert facts(long, row("Lincoln left town.", ("Lincoln", "left", "town")))[1][0] == "Lincoln"
    text = long["text"] + " Bo was born in Lincoln."
    both = row(text, ("Ada Lincoln", "won", "gold"), ("Bo", "born in", ("Lincoln", 1)))
    assert facts(both)[1][2] == "Lincoln"


def test_aliases_merge_and_pronouns_are_no_nodes():
    document = row("She left the US for IBM.", ("She", "left", "US"), ("IBM", "in", "US"))
    aliases = {"us": "USA", "USA": "United States"}
    assert facts(document, aliases=aliases) == [("IBM", "in", "United States")]
    assert build_graph([document]).left_out.total() == 1
    with pytest.raises(ValueError, match="circle"):
        build_graph([], aliases={"a": "b", "b": "a"})


def test_a_notebook_shows_highlighted_text_that_stays_text(extract):
    page = extract(f"{BORN[:-1]} <b>")._repr_html_()
    assert ">Ada Quill</mark> was born in <mark" in page and "&lt;b&gt;" in page


def test_an_organisation_has_no_last_name():
    text = "Ada plays for Bayern Munich. Munich has parks."
    document = row(text, ("Ada", "team", "Bayern Munich"), (("Munich", 1), "has", "parks"))
    assert build_graph([document], {"team": {"wikidata_id": "P54"}}).edges[1].head == "Munich"


def test_markup_is_no_part_of_a_name():
    document = row("**Ada** Quill won gold.", ("Ada** Quill", "won", "gold")) | {"id": "a.md"}
    assert facts(document) == [("Ada Quill", "won", "gold")]
