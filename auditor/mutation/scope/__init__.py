"""Which of the planted mutants an audit judges: `--since` and `--shard`."""
