"""What the search would find if the series were unrelated."""
