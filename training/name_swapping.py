"""An augmentation that keeps a model from memorising names."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..processing.iped import Block, ExtractionWindow
from ..processing.words import Word

Name = tuple[Word, ...]
Role = tuple[int, str]  # a relation's id, and "head" or "tail"


class NameSwapper:
    """Replaces a window's entities with others that have the same role somewhere in the data.

    The result serves for training alone: its offsets no longer fit its words.
    """

    def __init__(self, windows: Iterable[ExtractionWindow], rate: float, capacity: int) -> None:
        self.rate, self.capacity = rate, capacity
        names: dict[Role, dict[Name, None]] = defaultdict(dict)
        for window in windows:
            for place, role in _entities(window):
                names[role][tuple(window.words[place.start : place.stop])] = None
        self.names = {role: list(distinct) for role, distinct in names.items()}

    def __call__(self, window: ExtractionWindow, generator: random.Random) -> ExtractionWindow:
        if not window.blocks or generator.random() >= self.rate:
            return window
        swaps = self._choose(window, generator)
        words: list[Word] = []
        moved: dict[int, int] = {}  # from a boundary between the old words to its new place
        index = 0
        while index < len(window.words):
            moved[index] = len(words)
            index, name = swaps.get(index, (index + 1, window.words[index : index + 1]))
            words += name
        moved[index] = len(words)
        blocks = [
            Block(moved[up], moved[down + 1] - 1, moved[left], moved[right + 1] - 1, level)
            for up, down, left, right, level in window.blocks
        ]
        swapped = replace(window, words=words, blocks=blocks)
        return swapped if swapped.size <= self.capacity else window

    def _choose(
        self, window: ExtractionWindow, generator: random.Random
    ) -> dict[int, tuple[int, list[Word]]]:
        """For the first word of each mention to replace, where it stops and what replaces it."""
        roles: dict[Name, list[Role]] = defaultdict(list)
        for place, role in _entities(window):
            roles[tuple(window.words[place.start : place.stop])].append(role)
        entities = {place for place, _ in _entities(window)}
        swaps, taken = {}, set[int]()
        for name, own_roles in roles.items():
            mentions = [
                range(start, start + len(name))
                for start, word in enumerate(window.words)
                if word == name[0] and tuple(window.words[start : start + len(name)]) == name
            ]
            new_name = list(generator.choice(self.names[generator.choice(own_roles)]))
            covered = [index for mention in mentions for index in mention]
            others = {index for place in entities.difference(mentions) for index in place}
            # A name that shares words with another entity cannot change without spoiling it.
            if len(set(covered) - others - taken) == len(covered):
                swaps.update({mention.start: (mention.stop, new_name) for mention in mentions})
                taken.update(covered)
        return swaps


def _entities(window: ExtractionWindow) -> Iterator[tuple[range, Role]]:
    for up, down, left, right, level in window.blocks or ():
        yield range(up, down + 1), (level, "head")
        yield range(left, right + 1), (level, "tail")
