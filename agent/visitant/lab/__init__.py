"""Training, evaluation and benchmarks. The running agent never imports this."""
