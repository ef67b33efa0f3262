"""Color Lines' benchmarks, baseline and training."""
