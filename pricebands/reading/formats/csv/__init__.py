"""These modules split delimited text into rows and cells."""
