"""The types, errors, limits, option checks, wording and atomic files that every layer shares."""
