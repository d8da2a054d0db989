"""Renderings of a result, one file a format."""
