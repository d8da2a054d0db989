"""Observing why a mutant survived: whether it ever computes another value, and whether a test could see that."""
