"""What a test leaves behind, and whether a fork would lose any of it."""
