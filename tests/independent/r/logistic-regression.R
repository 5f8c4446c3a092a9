decision <- if (drop1(fit, test = "LRT")["simulator", "Pr(>Chi)"] < 0.05) "significant" else "insignificant"
