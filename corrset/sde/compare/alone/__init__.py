"""Changes that one sensor shows by itself: in its level, its spread or its reporting."""
