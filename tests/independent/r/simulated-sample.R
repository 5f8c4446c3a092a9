near <- abs(share - c({{pi1}}, {{claim}})) <= 2 * se
plausible <- c("neither", "model", "claim", "both")[1 + near[1] + 2 * near[2]]
