"""SameGame's benchmarks, its baselines, and the training of its estimate."""
