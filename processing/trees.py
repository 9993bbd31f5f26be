"""Dependency trees over a window's words, whatever the parser gave. All of it takes linear time."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from .words import Span

OUT_OF_REACH = 10_000


class Tree(NamedTuple):
    """A tree over all the words of a window.

    Args:
        parents: Each word's parent. The root is its own.
        hops: Each word's distance from the paths between the entities. As in C-GCN, words outside
            the subtree of the entities' lowest common ancestor are `OUT_OF_REACH`.
    """

    parents: list[int]
    hops: list[int]


def project_heads(
    tokens: Sequence[Span], heads: Sequence[int], words: Sequence[Span]
) -> dict[int, int]:
    """Carry a parse over to our own words: from a word to its head, or to itself if it is a root.

    `heads` count `tokens` from 1, and 0 marks a root. Any other number links nothing. A token is
    known by its first word.
    """
    ends = [end for _, end in words]
    anchors = [min(bisect_right(ends, start), len(words) - 1) for start, _ in tokens]
    links: dict[int, int] = {}
    for anchor, head in zip(anchors, heads, strict=True):
        if head == 0:
            links[anchor] = anchor
        elif 0 < head <= len(anchors) and anchors[head - 1] != anchor:
            links.setdefault(anchor, anchors[head - 1])
    return links


def build_tree(size: int, links: Mapping[int, int], entities: Sequence[range]) -> Tree:
    """Make one tree of the links. Those that close a cycle go, and word order joins what is apart.

    With no links at all, that leaves the words in a chain.
    """
    root = next((word for word, head in links.items() if word == head), entities[0].start)
    neighbours = _spanning_tree(size, chain(links.items(), pairwise(range(size))))
    parents, order = list(range(size)), [root]
    for word in order:
        for child in neighbours[word]:
            if child != parents[word]:
                parents[child] = word
                order.append(child)

    members = set(chain.from_iterable(entities))
    below = [int(word in members) for word in range(size)]  # the entity words in each subtree
    for word in order[:0:-1]:
        below[parents[word]] += below[word]
    ancestor = [word for word in order if below[word] == len(members)][-1]

    hops = [OUT_OF_REACH] * size
    hops[ancestor] = 0
    for word in order:
        if word != ancestor and hops[parents[word]] < OUT_OF_REACH:
            hops[word] = 0 if below[word] else hops[parents[word]] + 1
    return Tree(parents, hops)


def _spanning_tree(size: int, edges: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Each word's neighbours, by Kruskal's algorithm: an earlier edge wins."""
    groups = list(range(size))

    def group(word: int) -> int:
        while groups[word] != word:
            groups[word] = groups[groups[word]]
            word = groups[word]
        return word

    neighbours: list[list[int]] = [[] for _ in range(size)]
    for one, other in edges:
        if (first := group(one)) != (second := group(other)):
            groups[second] = first
            neighbours[one].append(other)
            neighbours[other].append(one)
    return neighbours
