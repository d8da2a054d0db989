"""Finding the project: its settings, its source files and its interpreter."""
