"""Dependency trees from spaCy, which is optional."""

from functools import cache
from typing import Any

from .words import Span, well_formed

UNUSED_COMPONENTS = ["ner", "lemmatizer", "tagger", "attribute_ruler"]


def parse(parser: str, text: str) -> tuple[list[Span], list[int]]:
    """The tokens of `text`, and each one's head, counted from 1 with 0 for a root."""
    nlp = load_parser(parser)
    tokens = [token for token in nlp.tokenizer(well_formed(text)) if not token.is_space]
    # Runs of whitespace, such as blanked tags leave, would be parsed as words.
    doc = nlp(type(tokens[0].doc)(nlp.vocab, words=[token.text for token in tokens]))
    if not doc.has_annotation("DEP") or len(doc) != len(tokens):
        raise ValueError(f"The spaCy pipeline {parser!r} gives no tree over its tokenizer's words.")
    heads = [0 if token.head == token else token.head.i + 1 for token in doc]
    return [(token.idx, token.idx + len(token)) for token in tokens], heads


@cache
def load_parser(name: str) -> Any:
    """The spaCy pipeline with that name, or in that folder."""
    try:
        import spacy

        return spacy.load(name, exclude=UNUSED_COMPONENTS)
    except (ImportError, OSError) as error:
        raise OSError(
            f"The parser {name!r} cannot be loaded. Install spaCy, and then the parser with "
            f"`python -m spacy download {name}`."
        ) from error
