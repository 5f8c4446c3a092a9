verdict <- if (abs({{bag}} - mu) < 3 * sigma) "compatible" else "suspect"
