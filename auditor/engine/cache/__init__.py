"""Verdicts and results from earlier audits, reused while nothing that they depended on has changed."""
