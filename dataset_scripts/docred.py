"""DocRED's layout: facts hold between entities, each with mentions all over a document."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..processing.rows import Entity
from .tokens import Tokens


def sentence_rows(
    document: Mapping[str, Any], names: Mapping[str, str]
) -> Iterator[dict[str, Any]]:
    """A row a sentence, with every fact whose entities it holds, each at its first mention.

    A relation that `names` lacks keeps its id.
    """
    for number, sentence in enumerate(document["sents"]):
        tokens = Tokens(sentence)
        entities: dict[int, Entity] = {}
        for index, mentions in enumerate(document["vertexSet"]):
            if here := [mention["pos"] for mention in mentions if mention["sent_id"] == number]:
                entities[index] = tokens.entity(*min(here))
        triples = [
            {
                "head": entities[fact["h"]],
                "relation": names.get(fact["r"], fact["r"]),
                "tail": entities[fact["t"]],
            }
            for fact in document["labels"]
            if fact["h"] in entities and fact["t"] in entities
        ]
        yield {"text": tokens.text, "triples": triples}
