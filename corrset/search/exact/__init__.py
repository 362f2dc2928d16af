"""The exact search: good sets by local search, and proofs by branch and bound."""
