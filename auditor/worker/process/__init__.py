"""The worker as a process: its paths, limits, forks, and what it hears of the interpreter."""
