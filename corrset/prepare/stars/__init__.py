"""Light curves as shapes: periodic stars folded, and outbursts aligned on their peaks."""
