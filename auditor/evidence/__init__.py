"""The evidence checks: whether a green run of the suite proves anything."""
