"""The search for inputs on which a mutant differs from the original. It runs only in a confined worker."""
