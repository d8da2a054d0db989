"""From what somebody handed in, a folder or an archive, to the root of their project."""
