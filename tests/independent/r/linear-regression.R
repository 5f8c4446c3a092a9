bend <- anova(fit, lm(rent ~ poly(area, 2), data = d))$"Pr(>F)"[2]
spread <- tapply(resid(fit), cut(d$area, 3), sd)
pattern <- if (bend < 0.001) "curve" else if (spread[3] > 2 * spread[1]) "funnel" else "even"
