"""Driving pytest: parking it, running its tests, and reporting how they end."""
