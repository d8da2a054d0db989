"""A Gradescope autograder: building its zip, and what runs inside it."""
