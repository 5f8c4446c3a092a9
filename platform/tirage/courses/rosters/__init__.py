"""Class lists: reading them as people save them, and importing them."""
