"""The mathematics: NumPy only, no input or output."""
