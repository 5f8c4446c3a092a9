p <- pchisq(df * variance / {{limit}}^2, df)
verdict <- if (p < (1 - {{level}}) / 2) "meets" else if (p > (1 + {{level}}) / 2) "fails" else "open"
