"""Running the audited tests, unchanged and with each mutant. Nothing here imports audited code."""
