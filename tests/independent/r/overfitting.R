diagnosis <- if (d > best_degree) "over-variance" else "under-bias"
