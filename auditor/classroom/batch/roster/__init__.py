"""A gradebook's own export, read before grading and filled in afterwards."""
