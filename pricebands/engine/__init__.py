"""The engine does the mathematics. It uses only NumPy, and has no input or output."""
