"""LTI 1.3: launches from a learning platform, and grades sent back to it."""
