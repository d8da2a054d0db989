"""Mutants as code: compiling them, watching their expressions, and putting them into a live process."""
