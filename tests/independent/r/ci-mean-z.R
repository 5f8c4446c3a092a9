z <- (mean - {{nominal}}) / se
verdict <- if (2 * pnorm(-abs(z)) > 1 - {{level}}) "compatible" else if (z < 0) "light" else "heavy"
