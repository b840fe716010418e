"""The figures, sentences and tables of `versus` are in this folder."""
