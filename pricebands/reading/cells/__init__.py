"""These modules read the text of cells as amounts, counts and dates."""
