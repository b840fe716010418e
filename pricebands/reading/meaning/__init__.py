"""Work out what a report's rows are, and which of them are sales."""
