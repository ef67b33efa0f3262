"""Block Blast: baselines, benchmarks and training."""
