"""The pipelines: raw text in, results out."""
