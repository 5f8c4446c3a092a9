score <- function(p, n, k) eval(D(l, "p"))
verdict <- if (abs(estimate - p0) > 2 * se) "doubt" else "compatible"
