"""Files to `Prices`: source, table layout, money text, tally."""
