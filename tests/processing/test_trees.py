from itertools import combinations

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from triplekit.processing.trees import OUT_OF_REACH, build_tree, project_heads


@st.composite
def trees(draw):
    order = draw(st.permutations(range(draw(st.integers(2, 12)))))
    links = {w: order[draw(st.integers(0, i - 1))] if i else w for i, w in enumerate(order)}
    starts = draw(st.lists(st.sampled_from(order), min_size=2, max_size=3))
    entities = [range(s, min(s + draw(st.integers(1, 2)), len(order))) for s in starts]
    return links, entities


@given(trees())
def test_paths_and_hops_agree_with_brute_force(case):
    links, entities = case
    tree = build_tree(len(links), links, entities)
    assert tree.parents == [links[word] for word in range(len(links))]

    down = nx.DiGraph((head, word) for word, head in links.items() if head != word)
    graph, members = down.to_undirected(), {word for entity in entities for word in entity}
    path = members.union(*(nx.shortest_path(graph, *two) for two in combinations(members, 2)))
    subtree = min(
        (below for word in down if members <= (below := nx.descendants(down, word) | {word})),
        key=len,
    )
    hops = nx.multi_source_dijkstra_path_length(graph, path)
    assert tree.hops == [hops[w] if w in subtree else OUT_OF_REACH for w in range(len(links))]


@given(st.lists(st.integers(-2, 14), min_size=2, max_size=12))
def test_any_heads_give_one_tree_that_keeps_all_the_links_it_can(heads):
    spans = [(2 * index, 2 * index + 1) for index in range(len(heads))]
    links = project_heads(spans, heads, spans)
    tree = build_tree(len(heads), links, [range(1), range(1, 2)])
    graph = nx.Graph((word, parent) for word, parent in enumerate(tree.parents) if word != parent)
    assert len(graph) == len(heads) and nx.is_tree(graph)
    given = nx.Graph((w, h - 1) for w, h in enumerate(heads) if 0 < h <= len(heads) and h != w + 1)
    kept = sum(graph.has_edge(*edge) for edge in given.edges)
    assert kept == len(given) - nx.number_connected_components(given)


def test_a_long_cycle_needs_no_recursion():
    size = 200_000
    tree = build_tree(size, {w: (w + 1) % size for w in range(size)}, [range(1), range(9, 10)])
    assert tree.hops.count(0) == 10


def test_a_parse_with_other_tokens_is_carried_over():
    tokens = [(0, 4), (5, 7), (7, 10), (11, 13)]  # A-Bc do n't go
    words = [(0, 1), (1, 2), (2, 4), (5, 10), (11, 13)]  # A - Bc don't go
    links = project_heads(tokens, [4, 4, 2, 0], words)
    assert build_tree(5, links, [range(3), range(4, 5)]).parents == [4, 0, 1, 4, 4]
