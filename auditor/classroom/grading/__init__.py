"""Grading one submission against a packet, and verifying the packet itself."""
