"""Every layer shares these types, errors, limits, option checks, wordings and atomic files."""
