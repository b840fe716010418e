"""A method's bands, with their figures, their file and their history."""
