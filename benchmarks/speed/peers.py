"""Other libraries' models on a given encoder, with random heads: good for timing only.

Each builder imports its own peer, from the environment that `peers.txt` describes. The heads are
steered to give as much output as trained ones would, because decoding costs time too.
"""

import logging
from collections.abc import Callable, Iterator
from itertools import batched
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

Run = Callable[[list[Any]], int]  # processes the inputs, and counts the triples or labels given

BATCH_SIZE = 8 * torch.get_num_threads()  # the GLiNERs' long prompts gain nothing from more
OPENNRE_BATCH_SIZE = 2 * BATCH_SIZE
ENTITY_TYPES = ["person", "organization", "location", "date"]
ENTITIES_PER_SENTENCE = 4


def gliner(
    encoder: str, labels: list[str], sample: list[str], triples: int, compressed: bool = False
) -> Run:
    """GLiNER's joint model of entity spans and relations.

    `compressed` is its faster, lossy mode for a fixed schema: stored vectors stand in for the
    labels, which then no longer go through the encoder with each sentence.
    """
    from gliner.model import UniEncoderSpanRelexGLiNER
    from transformers import AutoConfig

    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(encoder)
    width = config.hidden_size
    # "none" scores every pair of entities, without an adjacency layer before it.
    model = UniEncoderSpanRelexGLiNER.load_from_config(
        {"model_name": encoder, "hidden_size": width, "relations_layer": "none"}
    )
    tokenizer = model.data_processor.transformer_tokenizer
    tokenizer.model_max_length = 10**6  # an overlong input must fail, not lose its end
    select = model.model.select_span_target_embedding

    def select_first_words(spans: Tensor, scores: Tensor, *args: Any, **kwargs: Any) -> Any:
        # Random scores would pile overlapping entities into a few sentences, and pairs are padded
        # to the batch's most. The edit is in place, as the decoder reads the same tensor.
        scores.fill_(-10)  # (batch, start, span width, type)
        scores[:, :ENTITIES_PER_SENTENCE, 0, 0] = 10
        return select(spans, scores, *args, **kwargs)

    model.model.select_span_target_embedding = select_first_words

    def length(text: str) -> int:
        words = [word for word, _, _ in model.data_processor.words_splitter(text)]
        return len(tokenizer.tokenize(" ".join(words)))

    costs = {label: 1 + length(label) for label in labels}  # a marker and the name
    room = config.max_position_embeddings - 4 - sum(1 + length(name) for name in ENTITY_TYPES)
    if compressed:
        model.model.set_precomputed_prompts(ENTITY_TYPES, torch.randn(len(ENTITY_TYPES), width))
        model.model.set_precomputed_prompts(labels, torch.randn(len(labels), width), rel=True)
        model.config.precomputed_prompts_mode = True
        costs = dict.fromkeys(labels, 0)

    def extract(texts: list[str], threshold: float) -> Iterator[dict[str, Any]]:
        for batch, group in passes(texts, length, costs, room):
            _, found = model.inference(
                batch, ENTITY_TYPES, group, relation_threshold=threshold, batch_size=BATCH_SIZE
            )
            for relations in found:
                yield from relations

    with torch.inference_mode():
        threshold = cut(torch.tensor([found["score"] for found in extract(sample, 0)]), triples)

    @torch.inference_mode()
    def run(texts: list[str]) -> int:
        return sum(1 for _ in extract(texts, threshold))

    return run


def gliner2(encoder: str, labels: list[str], sample: list[str], triples: int) -> Run:
    """GLiNER2's span model, which counts each relation's instances and then finds their spans."""
    from gliner2 import ExtractorConfig, GLiNER2

    torch.manual_seed(0)
    model = GLiNER2(ExtractorConfig(model_name=encoder)).eval()
    tokenizer = model.processor.tokenizer
    score_spans = model.compute_span_scores_batched

    def pass_best_span(*args: Any, **kwargs: Any) -> list[Tensor]:
        # One span per head or tail reaches probability 0.5. Random scores would let hundreds
        # through, each of them decoded in Python.
        return [s - s.amax((1, 2), keepdim=True) for s in score_spans(*args, **kwargs)]

    model.compute_span_scores_batched = pass_best_span

    def length(text: str) -> int:
        words = [word for word, _, _ in model.processor.word_splitter(text)]
        return len(tokenizer.tokenize(" ".join(words)))

    # Ten tokens of brackets, markers and field names go with each relation's name.
    costs = {label: 10 + len(tokenizer.tokenize(label)) for label in labels}
    room = model.encoder.config.max_position_embeddings - 1  # it may add a full stop

    @torch.inference_mode()
    def run(texts: list[str]) -> int:
        return sum(
            len(pairs)
            for batch, group in passes(texts, length, costs, room)
            for found in model.batch_extract_relations(batch, group, BATCH_SIZE, include_spans=True)
            for pairs in found["relation_extraction"].values()
        )

    # Rule out every count but 0, see by how much 1 would have won, and then let it win that often.
    counter = model.count_pred[-1].requires_grad_(False)
    counter.weight[0] = 0
    counter.bias.fill_(-torch.inf)
    counter.bias[0] = 0
    margins: list[Tensor] = []
    with counter.register_forward_pre_hook(lambda _, x: margins.append(x[0] @ counter.weight[1])):
        run(sample)
    counter.bias[1] = -cut(torch.cat(margins), triples)
    return run


def opennre(encoder: str, labels: list[str]) -> Run:
    """OpenNRE's classifier over entity markers, batched here: its `infer` takes one sentence."""
    from opennre.encoder import BERTEntityEncoder
    from opennre.model import SoftmaxNN

    logging.getLogger().setLevel(logging.WARNING)  # its import makes every library talkative
    torch.manual_seed(0)
    marker = BERTEntityEncoder(max_length=512, pretrain_path=encoder, blank_padding=False)
    marker.hidden_size = 2 * marker.bert.config.hidden_size  # it assumes a width of 768
    marker.linear = nn.Linear(marker.hidden_size, marker.hidden_size)
    model = SoftmaxNN(marker, len(labels), {label: i for i, label in enumerate(labels)}).eval()

    def tokenize(item: dict[str, Any]) -> list[Tensor]:
        head, tail = ({"pos": (entity["start"], entity["end"])} for entity in item["entities"])
        return [row[0] for row in marker.tokenize({"text": item["text"], "h": head, "t": tail})]

    @torch.inference_mode()
    def run(items: list[dict[str, Any]]) -> int:
        rows = sorted(map(tokenize, items), key=lambda row: len(row[0]))
        found: list[tuple[str, float]] = []
        for batch in batched(rows, OPENNRE_BATCH_SIZE, strict=False):
            columns = zip(*batch, strict=True)
            logits = model(*(pad_sequence(list(column), batch_first=True) for column in columns))
            scores, best = logits.softmax(-1).max(-1)
            found += zip([labels[i] for i in best.tolist()], scores.tolist(), strict=True)
        return len(found)

    return run


def passes(
    texts: list[str], length: Callable[[str], int], costs: dict[str, int], room: int
) -> Iterator[tuple[list[str], list[str]]]:
    """Batch texts by length, and repeat each batch until all labels have fitted in beside it."""
    measured = sorted((length(text), text) for text in texts)
    for pairs in batched(measured, BATCH_SIZE, strict=False):
        lengths, batch = zip(*pairs, strict=True)
        group: list[str] = []
        used = max(lengths)
        for label, cost in costs.items():
            if group and used + cost > room:
                yield list(batch), group
                group, used = [], max(lengths)
            group.append(label)
            used += cost
        yield list(batch), group


def cut(scores: Tensor, count: int) -> float:
    """A threshold that `count` of the scores exceed."""
    return scores.topk(count + 1).values[-2:].mean().item()
