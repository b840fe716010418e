"""The command line: thin commands over the same code as the Python API."""
