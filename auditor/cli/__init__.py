"""The command line: thin, and slow imports wait until a command needs them."""
