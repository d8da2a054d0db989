"""Grading a whole class: from an export to a gradebook, a cohort page, and the reports of each submission."""
