"""Helping an instructor to write a packet."""
