"""Name the relation between two tagged entities, and show the words that link them."""

import sys

from transformers import pipeline

import triplekit  # noqa: F401  (registers the task)

text = " ".join(sys.argv[1:]) or "The <e1>flood</e1> was caused by heavy <e2>rain</e2>."
results = pipeline("relation-classification")(text, top_k=3, return_graph=True)

print(f"\n{text}\n")
for result in results:
    print(f"{result['score']:.2f}  {result['label']}")
print("\nThe edges that pruning kept, with each attention head's weight:")
for edge in results[0]["graph"]:
    print(f"  {edge['head']['text']} - {edge['dependent']['text']}  {edge['weights']}")
