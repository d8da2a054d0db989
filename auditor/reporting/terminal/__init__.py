"""The result as text for a terminal, one file a part."""
