"""Generates, compiles and runs programs for the benchmarks and the tests."""
