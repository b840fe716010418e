"""Why revenue moved between two periods."""
