"""The author's own account, in prose or as JUnit XML, held against our run."""
