"""Why a mutant lived."""
