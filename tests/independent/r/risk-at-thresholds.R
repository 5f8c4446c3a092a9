rises <- mu1 > mu0
risk_formula <- function(t, mu0, mu1, sigma, pi1) {
  (1 - pi1) * pnorm(t, mu0, sigma, lower.tail = !rises) + pi1 * pnorm(t, mu1, sigma, lower.tail = rises)
}
cost_formula <- function(mu0, mu1, sigma, pi1, c) {
  balance <- function(t) log(c) + qlogis(pi1) + dnorm(t, mu1, sigma, log = TRUE) - dnorm(t, mu0, sigma, log = TRUE)
  uniroot(balance, c(-100, 100), tol = 1e-12)$root
}
direction <- if (tc(cost + 1) > tc(cost)) "up-more" else "down-more"
