"""Jobs return these plain results. They hold figures, and know nothing of writers."""
