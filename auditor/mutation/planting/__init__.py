"""From source files to mutants: generating them, then filtering them."""
