"""The probes of the evidence checks and of grading."""
