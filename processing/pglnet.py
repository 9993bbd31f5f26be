"""From texts with entities to PGLNet's tensors, and from its logits back to labels."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import PurePath
from typing import Any, NamedTuple

import torch
from torch import Tensor

from .base import Batch, RelationProcessor, Window, pad
from .marks import locate_entities, read_spans
from .parsing import parse
from .rows import Entity, entity_at
from .trees import Tree, build_tree, project_heads
from .windows import around_entities, sentences
from .words import Span, Word, encode_word, split_words

MARKS = "@#$%^*~|"  # one for each entity of a relation; every tokenizer knows them
MAX_PAIRED_ENTITIES = 300
TREE_USES = ("optional", "required", "unused")


@dataclass(slots=True, kw_only=True)
class ClassificationWindow(Window):
    """The words around some entities of `text`, with their gold label's id if they have one."""

    text: str
    spans: list[Span]
    entities: list[range]
    tree: Tree
    label: int | None = None

    def without_tree(self) -> ClassificationWindow:
        """The same window, with its words linked in order."""
        return replace(self, tree=build_tree(len(self.words), {}, self.entities))

    def entity(self, words: range) -> Entity:
        """The entity that these words make."""
        return entity_at(self.text, self.spans[words[0]][0], self.spans[words[-1]][1])


class Passage(NamedTuple):
    """A whole text, prepared once for all the relations that are asked about."""

    text: str
    spans: list[Span]
    words: list[Word]
    links: dict[int, int]
    cuts: list[int]  # where sentences start, and where the last one stops


class PGLNetProcessor(RelationProcessor):
    """Prepares tagged texts or rows for `PGLNetForRelationClassification`, and reads its output.

    Args:
        split_sentences: Whether to read only from the first entity's sentence to the last one's.
        parser: The spaCy pipeline that parses texts which bring no tree.
        trees: What training made of trees. If they are `"optional"`, words without one are linked
            in order. If `"required"`, that is an error. If `"unused"`, they always are.
    """

    model_type = "pglnet"

    def __init__(
        self,
        tokenizer: Any,
        labels: Iterable[str] = (),
        window_size: int = 256,
        split_sentences: bool = False,
        parser: str | None = None,
        trees: str = "optional",
    ) -> None:
        if trees not in TREE_USES:
            raise ValueError(f"trees must be one of {', '.join(TREE_USES)}, not {trees!r}.")
        super().__init__(tokenizer, labels, window_size)
        self.split_sentences, self.parser, self.trees = split_sentences, parser, trees

    def to_dict(self) -> dict[str, Any]:
        """The settings to save. Of a parser's folder, only its name may travel."""
        return super().to_dict() | {"parser": self.parser and PurePath(self.parser).name}

    def windows(
        self, item: str | Mapping[str, Any], all_pairs: bool = False
    ) -> list[ClassificationWindow]:
        """The window for the item's entities, or with `all_pairs` one for each ordered pair."""
        row = self.as_row(item)
        text, spans = locate_entities(row)
        if not (spans or text.strip()) or (all_pairs and len(spans) < 2 and "entities" in row):
            return []
        _check_count(len(spans), MAX_PAIRED_ENTITIES if all_pairs else len(MARKS))

        passage = self._passage(row, text, spans)
        starts = [start for start, _ in passage.spans]
        entities = [range(bisect_left(starts, a), bisect_left(starts, b)) for a, b in spans]
        if not all(entities):
            raise ValueError(f"Entity {[*map(bool, entities)].index(False) + 1} holds no word.")
        if all_pairs:
            return [self._window(passage, pair) for pair in permutations(entities, 2)]
        window = self._window(passage, entities)
        if (label := row.get("label")) is not None:
            if label not in self.labels:
                raise ValueError(f"The model has no label {label!r}.")
            window.label = self.labels.index(label)
        return [window]

    def collate(self, windows: Sequence[ClassificationWindow]) -> dict[str, Tensor]:
        if len({(len(window.entities), window.label is None) for window in windows}) > 1:
            raise ValueError("The rows of a batch need as many entities, and all a label or none.")
        inputs = super().collate(windows) | {
            "entities": pad([[(e[0], e[-1]) for e in window.entities] for window in windows], 0, 2),
            "parents": pad([window.tree.parents for window in windows], 0),
            "hops": pad([window.tree.hops for window in windows], 0),
        }
        gold = [window.label for window in windows if window.label is not None]
        return inputs | {"labels": torch.tensor(gold)} if gold else inputs

    def post_process(self, outputs: Any, inputs: Batch) -> list[Any]:
        """The likeliest label of each item in `inputs`, from the model's outputs for that batch."""
        ranked = iter(self.read(outputs))
        return [next(ranked)[0] if windows else [] for windows in inputs.windows]

    def read(self, outputs: Any, top_k: int = 1) -> list[list[dict[str, Any]]]:
        """Each window's likeliest labels, with their scores."""
        scores, ids = outputs.logits.softmax(-1).topk(min(top_k, len(self.labels)))
        return [
            [
                {"label": self.labels[index], "score": round(score, 4)}
                for index, score in zip(*ranking, strict=True)
            ]
            for ranking in zip(ids.tolist(), scores.tolist(), strict=True)
        ]

    def read_graphs(
        self, outputs: Any, windows: Sequence[ClassificationWindow]
    ) -> list[list[dict[str, Any]]]:
        """The edges of each window's tree that some head kept, with each head's weight."""
        if outputs.edge_weights is None:
            return [[] for _ in windows]
        return [
            [
                {
                    "head": entity_at(window.text, *window.spans[parent]),
                    "dependent": entity_at(window.text, *window.spans[word]),
                    "on_path": window.tree.hops[word] == window.tree.hops[parent] == 0,
                    "weights": [round(weight, 4) for weight in weights[word]],
                }
                for word, parent in enumerate(window.tree.parents)
                if any(weights[word])
            ]
            for window, weights in zip(windows, outputs.edge_weights.mT.tolist(), strict=True)
        ]

    def _passage(self, row: Mapping[str, Any], text: str, entities: Sequence[Span]) -> Passage:
        spans = split_words(text, cuts=[end for entity in entities for end in entity])
        parts = sentences(text, spans) if self.split_sentences else [range(len(spans))]
        links = self._links(row, text, spans) if spans and self.trees != "unused" else {}
        cuts = [*(part.start for part in parts), len(spans)]
        return Passage(row["text"], spans, self.encode_words(text, spans), links, cuts)

    def _links(self, row: Mapping[str, Any], text: str, spans: Sequence[Span]) -> dict[int, int]:
        if has_tree(row):
            heads, tokens = row["heads"], read_spans(text, row.get("words") or [], "Word")
            if len(heads) != len(tokens):
                raise ValueError(f"The row has {len(heads)} heads for {len(tokens)} words.")
            return project_heads(tokens, [int(head) for head in heads], spans)
        if self.parser:
            return project_heads(*parse(self.parser, text), spans)
        if self.trees == "required":
            raise ValueError(
                "This model needs a dependency tree. Give the row 'words' and 'heads', or name "
                "a spaCy pipeline as the parser."
            )
        return {}

    def _window(self, passage: Passage, entities: Sequence[range]) -> ClassificationWindow:
        marks = [encode_word(self.tokenizer, mark).pieces for mark in MARKS[: len(entities)]]
        first, stop = min(e.start for e in entities), max(e.stop for e in entities)
        cuts = passage.cuts
        bounds = range(cuts[bisect_left(cuts, first + 1) - 1], cuts[bisect_left(cuts, stop)])
        room = self.capacity - 2 * sum(map(len, marks))
        kept = around_entities(passage.words, bounds, entities, room)

        place = {word: index for index, word in enumerate(kept)}
        entities = [range(place[entity[0]], place[entity[-1]] + 1) for entity in entities]
        words = [passage.words[word] for word in kept]
        for mark, entity in zip(marks, entities, strict=True):
            words[entity[0]] = words[entity[0]]._replace(pieces=mark + words[entity[0]].pieces)
            words[entity[-1]] = words[entity[-1]]._replace(pieces=words[entity[-1]].pieces + mark)
        links = {place[w]: place[head] for w in kept if (head := passage.links.get(w)) in place}
        return ClassificationWindow(
            words=words,
            text=passage.text,
            spans=[passage.spans[word] for word in kept],
            entities=entities,
            tree=build_tree(len(kept), links, entities),
        )


def has_tree(row: Mapping[str, Any]) -> bool:
    """Whether the row brings a dependency tree."""
    return row.get("heads") is not None and len(row["heads"]) > 0


def _check_count(count: int, most: int) -> None:
    if count < 2:
        raise ValueError(
            f"A relation needs two entities, and the text has {count}. Tag them as <e1>this</e1> "
            "and <e2>that</e2>, or list their 'start' and 'end' under 'entities'."
        )
    if count > most:
        raise ValueError(f"{count} entities are too many: the limit is {most}.")
