"""Running strangers' code so that it can harm neither the machine nor another run."""
