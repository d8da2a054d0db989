"""What the text of the suite and the source shows."""
