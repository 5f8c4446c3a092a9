score <- function(y, theta, k) eval(D(l, "theta"))
information <- function(theta, k) {
  integrate(function(y) score(y, theta, k)^2 * dweibull(y, k, theta), 0, 20 * theta, rel.tol = 1e-10)$value
}
peak <- optimize(function(t) sum(dweibull(y, k, t, log = TRUE)), c(1, 30), maximum = TRUE)$maximum
direction <- if (peak > theta) "above" else "below"
