"""PGLNet (Wang, Ren, Li and Xu, 2023): graph convolutions over attention-pruned trees.

A tree is each word's parent, and a root is its own. So a word stands for the edge to its parent.
N counts the attention heads, and E the entities. Equation numbers are the paper's.
"""
