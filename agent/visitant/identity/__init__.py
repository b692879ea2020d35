"""Embeddings to verdicts. NumPy only: no I/O and no clock."""
