"""Work on finished results: merging shards, and comparing with a baseline."""
