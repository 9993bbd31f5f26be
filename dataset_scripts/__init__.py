"""The benchmarks, and readers for users' own files."""
