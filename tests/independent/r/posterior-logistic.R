posterior <- function(pi1, f0, f1) 1 / (1 + (1 - pi1) * f0 / (pi1 * f1))
slope <- function(mu0, mu1, sigma) diff(dnorm(0:1, mu1, sigma, log = TRUE) - dnorm(0:1, mu0, sigma, log = TRUE))
intercept <- function(mu0, mu1, sigma, pi1) qlogis(pi1) + log(dnorm(0, mu1, sigma) / dnorm(0, mu0, sigma))
boundary <- function(a, b, s) uniroot(function(x) plogis(a * x + b) - s, c(-20, 20), tol = 1e-12)$root
exchanged <- if (slope(mu1, mu0, sigma) > 0) "increasing" else "decreasing"
