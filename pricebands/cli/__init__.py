"""The command line is a set of thin commands over the same code as the Python API."""
