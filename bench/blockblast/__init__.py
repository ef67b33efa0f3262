"""Block Blast: baselines and benchmarks."""
