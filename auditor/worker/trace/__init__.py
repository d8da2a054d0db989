"""Watching the unchanged code: what each test executes, and what a run uses outside its copy."""
