"""The columns of the datasets."""

from datasets import Features, List, Value

_ENTITY = {"text": Value("string"), "start": Value("int64"), "end": Value("int64")}

EXTRACTION = Features(
    text=Value("string"),
    triples=List({"head": _ENTITY, "relation": Value("string"), "tail": _ENTITY}),
)
