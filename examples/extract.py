"""Print the facts in a text: your own as an argument, or else a sample."""

import sys

from transformers import pipeline

import triplekit  # noqa: F401  (registers the task)

SAMPLE = (
    "Marie Curie was born in Warsaw, Poland. "
    "Tim Berners-Lee studied at the University of Oxford. "
    "Spotify was founded by Daniel Ek in 2006. "
    "It rained all day."
)

text = " ".join(sys.argv[1:]).strip() or SAMPLE
extract = pipeline("triple-extraction")

print(f"\n{text}\n")
triples = extract(text)
for triple in triples:
    head, relation, tail = triple["head"]["text"], triple["relation"], triple["tail"]["text"]
    print(f"{triple['score']:.2f}  ({head}, {relation}, {tail})")
if not triples:
    print("No facts found.")
