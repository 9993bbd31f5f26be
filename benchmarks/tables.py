"""The manual's tables of results, from each run's scores and the papers' own figures."""

import re
from collections.abc import Iterator
from typing import Any

Runs = dict[str, Any]
Table = Iterator[list[Any]]

HEADLINES = {
    "semeval": ("SemEval-2010 Task 8", "BERT-base", "87.9"),
    "webnlg-exact": ("WebNLG", "BERT-base", "93.3"),
    "webnlg-last-word": ("WebNLG*", "MiniLM", "95.5"),
    "nyt-dev-only": ("NYT, from a twelfth of the data", "MiniLM", "not comparable"),
}
PAPERS_SLICES = {  # of WebNLG*, in the IPED paper's Table 2
    "Normal": "92.1",
    "SEO": "95.6",
    "EPO": "96.9",
    "SOO": "",
    "Q=1": "91.8",
    "Q=2": "94.2",
    "Q=3": "96.8",
    "Q=4": "96.7",
    "Q>=5": "96.0",
}
PAPERS_ABLATIONS = {  # its Table 4
    "": ("the whole model", "93.3"),
    "-no-co-attention": ("without co-attention", "92.1"),
    "-no-biaffine": ("without the biaffine product", "92.6"),
    "-no-cross-attention": ("without cross-attention", "92.3"),
    "-no-level-diffusion": ("without level diffusion", "91.1"),
}
LENGTHS = {"webnlg-ten-epochs": "ten epochs", "webnlg-exact": "the mean of ten and fifteen"}
PRUNINGS = {
    "pglnet-paper": "pruned by attention",
    "pglnet-full-tree": "the full tree",
    "pglnet-k-hop": "one hop from the path",
    "pglnet-no-graph": "no graph",
}


def headlines(runs: Runs) -> Table:
    yield ["benchmark", "run", "encoder", "F1", "95% interval", "the paper's, with BERT"]
    for name, (title, encoder, papers) in HEADLINES.items():
        if name in runs:
            test = runs[name]["test"]
            yield [title, _link(name), encoder, test["f1"], _interval(test), papers]


def slices(runs: Runs) -> Table:
    yield ["", *PAPERS_SLICES, "names replaced"]
    for name in ("webnlg-exact", "webnlg-last-word"):
        if name in runs:
            scores = [runs[name]["test"]["slices"][each]["f1"] for each in PAPERS_SLICES]
            yield [HEADLINES[name][0], *scores, runs[name]["names_replaced"]["f1"]]
    yield ["WebNLG*, the paper's", *PAPERS_SLICES.values(), ""]


def pubmed(runs: Runs) -> Table:
    yield [
        "run",
        "five classes",
        "single sentences",
        "two classes",
        "lookup",
        "new tuples",
        "lookup on them",
    ]
    for name in ("pubmed-ternary", "pubmed-binary"):
        if name in runs:
            test = runs[name]["test"]
            columns = "accuracy", "single_sentence_accuracy", "two_class_accuracy", "lookup"
            new = test["new_tuples"]
            yield [_link(name), *(test[each] for each in columns), new["model"], new["lookup"]]


def iped(runs: Runs) -> Table:
    yield ["", "`iped-default`", "`iped-narrow`", "`iped-paper`", "the paper's"]
    for suffix, (title, papers) in PAPERS_ABLATIONS.items():
        own = (runs.get(f"iped-{base}{suffix}") for base in ("default", "narrow", "paper"))
        yield [title, *(run["test"]["f1"] if run else "" for run in own), papers]


def sampling(runs: Runs) -> Table:
    swept = {name: run["dev_by_sampling"] for name, run in runs.items() if "dev_by_sampling" in run}
    units = {"sampling_steps": "steps", "num_blocks": "blocks"}
    cells = {(name, n): None for sweep in swept.values() for name in sweep for n in sweep[name]}
    yield ["run", *(f"{units[setting]}: {n}" for setting, n in cells)]
    for name, scores in swept.items():
        yield [_link(name), *(scores[setting][n] for setting, n in cells)]


def longer(runs: Runs) -> Table:
    return _comparison("weights", LENGTHS, runs)


def pglnet(runs: Runs) -> Table:
    return _comparison("graph", PRUNINGS, runs)


TABLES = {
    table.__name__: table for table in (headlines, slices, pubmed, iped, sampling, longer, pglnet)
}


def with_tables(page: str, runs: Runs) -> str:
    """The page, with the table below each `<!-- table: NAME -->` written anew."""

    def written(marker: re.Match[str]) -> str:
        header, *rows = TABLES[marker[1]](runs)
        lines = ["| " + " | ".join(map(_cell, row)) + " |\n" for row in (header, *rows)]
        lines.insert(1, "|---" * len(header) + "|\n")
        return f"<!-- table: {marker[1]} -->\n\n" + "".join(lines)

    return re.sub(r"<!-- table: (\w+) -->\n\n(?:\|.*\n)*", written, page)


def _comparison(heading: str, titles: dict[str, str], runs: Runs) -> Table:
    yield [heading, "run", "dev", "test", "95% interval"]
    for name, title in titles.items():
        if name in runs:
            test = runs[name]["test"]
            yield [title, _link(name), runs[name]["dev"], test["f1"], _interval(test)]


def _cell(value: str | float) -> str:
    return value.replace("*", r"\*") if isinstance(value, str) else f"{100 * value:.1f}"


def _interval(scores: dict[str, Any]) -> str:
    return "\N{EN DASH}".join(map(_cell, scores["interval"]))


def _link(name: str) -> str:
    return f"[{name}](../benchmarks/results/{name})"
