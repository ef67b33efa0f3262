"""Color Lines' benchmarks and baseline."""
