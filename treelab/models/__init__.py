"""The public ways to grow, check and save a tree."""
