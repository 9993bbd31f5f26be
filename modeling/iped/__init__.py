"""IPED (Zhao, Xu and Jiang, 2024): triples as blocks, found by denoising diffusion.

A block is five indices: the head's first and last word (up, down), the tail's (left, right), and
the relation (level). N counts a sentence's blocks, and M its gold ones. Equation numbers are the
paper's.
"""
