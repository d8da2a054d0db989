"""What further runs of the tests show."""
