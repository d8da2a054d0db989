"""The ways in which exports are laid out. Each module's `read` takes the items that it knows, and returns entries."""
