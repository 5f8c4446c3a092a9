tpr_formula <- function(t, mu0, mu1, sigma) pnorm(t, mu1, sigma, lower.tail = s < 0)
fpr_formula <- function(t, mu0, mu1, sigma) pnorm(t, mu0, sigma, lower.tail = s < 0)
candidates <- c(bayes = threshold, midpoint = (mu0 + mu1) / 2, "faulty-mean" = mu1, "sound-mean" = mu0)
distances <- fpr_formula(candidates, mu0, mu1, sigma)^2 + (1 - tpr_formula(candidates, mu0, mu1, sigma))^2
corner <- names(candidates)[which.min(distances)]
