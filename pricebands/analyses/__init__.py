"""Each analysis has a folder, with its work, its result and its words."""
