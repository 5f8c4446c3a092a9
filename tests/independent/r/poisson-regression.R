decision <- if (pchisq(deviance, df.residual(fit), lower.tail = FALSE) < 0.05) "reject" else "keep"
