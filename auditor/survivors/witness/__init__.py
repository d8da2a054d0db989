"""Witnesses: for a surviving mutant, an input on which it differs from the original, and a test that kills it."""
