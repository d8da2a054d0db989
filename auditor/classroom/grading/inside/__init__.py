"""Code that is copied or compiled into a private copy, and runs there. It imports nothing of audit's."""
