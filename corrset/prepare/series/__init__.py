"""Series compared as they run, without folding: on a grid of times, or as rows of samples."""
