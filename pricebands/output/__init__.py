"""Results to text, pictures and other systems."""
