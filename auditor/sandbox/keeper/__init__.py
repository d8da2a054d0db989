"""The process that starts a confined command on Linux, stays outside, and answers the calls that Landlock cannot judge.

Every run pays for its start, so it imports little, and only from the standard library.
"""
