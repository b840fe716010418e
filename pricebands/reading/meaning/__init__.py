"""A report works out what its rows are, and which of them are sales."""
