decision <- if (result$"Pr(>F)"[1] < {{alpha}}) "reject" else "keep"
