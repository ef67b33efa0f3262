"""Benchmarks, baselines, and the programs that train the solvers."""
