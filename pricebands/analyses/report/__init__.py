"""What sells in each band, who sells there, and how that is changing."""
