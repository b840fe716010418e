"""A report is made of the figures, sentences and tables in this folder."""
