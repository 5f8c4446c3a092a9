max_moment <- function(k, n, theta) {
  integrate(function(t) t^k * dbeta(t / theta, n, 1) / theta, 0, theta, rel.tol = 1e-12)$value
}
expected_max <- function(n, theta) max_moment(1, n, theta)
variance1 <- function(n, theta) 4 * integrate(function(t) (t - theta / 2)^2 * dunif(t, 0, theta), 0, theta)$value / n
variance2 <- function(n, theta) theta^2 * (max_moment(2, n, theta) / max_moment(1, n, theta)^2 - 1)
