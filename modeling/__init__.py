"""The models and their parts: tensors in, tensors out.

Shapes in comments use B for the batch, L for words, K for relations and d for the head's width.
"""
