"""These are the figures, tables and sentences that say why revenue moved."""
