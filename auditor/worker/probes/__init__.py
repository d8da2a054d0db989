"""pytest plugins that a job asks for by name. Each module has a class `Probe(setup, events, indexes, options)`."""
