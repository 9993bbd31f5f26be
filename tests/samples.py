"""Small labelled texts, and a tiny encoder that can learn them."""

import os
import re
import string
import subprocess
import sys

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import (
    AutoConfig,
    AutoModel,
    BertConfig,
    BertModel,
    BertTokenizer,
    PreTrainedTokenizerFast,
)

from triplekit import (
    IPEDForTripleExtraction,
    IPEDProcessor,
    PGLNetForRelationClassification,
    PGLNetProcessor,
    RelationTrainer,
    RelationTrainingArguments,
)

TINY_HEAD = {"head_size": 64, "biaffine_size": 32, "dropout": 0.0}


def entity(text, name, occurrence=0):
    start = [match.start() for match in re.finditer(re.escape(name), text)][occurrence]
    return {"text": name, "start": start, "end": start + len(name)}


def row(text, *facts):
    """A row whose entities are names, or (name, which occurrence)."""

    def find(name):
        return entity(text, *name) if isinstance(name, tuple) else entity(text, name)

    triples = [{"head": find(h), "relation": r, "tail": find(t)} for h, r, t in facts]
    return {"text": text, "triples": triples}


def placed(triples):
    """Triples as a set that holds their offsets and not their scores."""
    return {
        (t["head"]["start"], t["head"]["end"], t["relation"], t["tail"]["start"], t["tail"]["end"])
        for t in triples
    }


def named(triples):
    return sorted((t["head"]["text"], t["relation"], t["tail"]["text"]) for t in triples)


BORN = "Ada Quill was born in Warsaw, Poland."
FILLER = "It rained all day."
ROWS = [
    row(BORN, ("Ada Quill", "born in", "Warsaw"), ("Warsaw", "based in", "Poland")),
    row(
        "Orbis sued Kestrel; later, Orbis bought Nova.",
        ("Orbis", "sued", "Kestrel"),
        (("Orbis", 1), "bought", "Nova"),
    ),
    row("The University of Tartu opened a lab.", ("University of Tartu", "based in", "Tartu")),
    row("Vesta sued itself.", ("Vesta", "sued", "Vesta")),
    row(
        "Zoë O'Neill sued and bought AT&T.",
        *[("Zoë O'Neill", r, "AT&T") for r in ("sued", "bought")],
    ),
    row("🎉 李明出生于北京。", ("李明", "born in", "北京")),
    row(FILLER),
]
LABELS = ["born in", "based in", "sued", "bought"]


def pair(text, head, tail, label):
    """A classification row, with a tree in which every word hangs from the second."""
    words = [{"start": m.start(), "end": m.end()} for m in re.finditer(r"\w+|\S", text)]
    heads = [0 if index == 1 else 2 for index in range(len(words))]
    entities = [entity(text, head), entity(text, tail)]
    return {"text": text, "entities": entities, "label": label, "words": words, "heads": heads}


SUED = "<e1>Orbis</e1> sued <e2>Kestrel</e2>."
PAIRS = [
    pair("Orbis sued Kestrel.", "Orbis", "Kestrel", "sued(e1,e2)"),
    pair("Nova was sued by Vesta.", "Nova", "Vesta", "sued(e2,e1)"),
    pair("Ada Quill was born in Warsaw.", "Ada Quill", "Warsaw", "born(e1,e2)"),
    pair("In Tartu, Zoë was born.", "Tartu", "Zoë", "born(e2,e1)"),
    pair("Orbis and Nova opened a lab.", "Orbis", "Nova", "Other"),
]
CLASSES = sorted({each["label"] for each in PAIRS})


def save_encoder(folder, dropout=0.0):
    words = sorted({word for each in ROWS for word in re.findall("[a-z]+", each["text"].lower())})
    characters = string.ascii_lowercase + string.digits
    vocabulary = dict.fromkeys(
        [
            *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"],
            *characters,
            *[f"##{character}" for character in characters],
            *string.punctuation,
            *words,
        ]
    )
    tokenizer = BertTokenizer(vocab={piece: index for index, piece in enumerate(vocabulary)})
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def save_encoder_of(kind, folder, layers=1):
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    if kind == "xlm-roberta":
        tokenizer = Tokenizer(models.Unigram())
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.UnigramTrainer(vocab_size=90, special_tokens=specials, unk_token="<unk>")
    else:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(special_tokens=specials, initial_alphabet=alphabet)
    tokenizer.train_from_iterator([each["text"] for each in ROWS] + ["@ #"], trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    names = {"pad_token": "<pad>", "unk_token": "<unk>"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": layers, "num_attention_heads": 2}
    ids = {"pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
    config = AutoConfig.for_model(kind, vocab_size=600, intermediate_size=64, **sizes, **ids)
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def new_extractor(encoder, preset="default", **settings):
    torch.manual_seed(0)
    model = IPEDForTripleExtraction.from_encoder(encoder, LABELS, preset, **TINY_HEAD | settings)
    return model, IPEDProcessor.from_encoder(encoder, LABELS)


def new_classifier(encoder, preset="default", **settings):
    torch.manual_seed(0)
    settings = {"head_size": 48, "dropout": 0.0} | settings
    model = PGLNetForRelationClassification.from_encoder(encoder, CLASSES, preset, **settings)
    return model, PGLNetProcessor.from_encoder(encoder, CLASSES)


# For each task: how to make a tiny model, and the rows that it can learn.
FAMILIES = {
    "triple-extraction": (new_extractor, ROWS),
    "relation-classification": (new_classifier, PAIRS),
}


def new_trainer(model, processor, rows, folder, dev=None, callbacks=None, **settings):
    defaults = {
        "learning_rate": 3e-3,
        "head_learning_rate": 5e-3,
        "bf16": False,
        "disable_tqdm": True,
        "logging_strategy": "no",
        "save_strategy": "epoch" if dev else "no",
    }
    return RelationTrainer(
        model,
        RelationTrainingArguments(str(folder), **defaults | settings),
        processing_class=processor,
        train_dataset=rows,
        eval_dataset=dev,
        callbacks=callbacks,
    )


def python(program, folder, without_package=False, **environment):
    """What a program prints in a process of its own."""
    block = "import sys; sys.modules['triplekit'] = None\n" * without_package
    result = subprocess.run(
        [sys.executable, "-c", block + program],
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout
