# b and c are recovered from R's own densities and the statement's a and d: ln f - d is linear in a.
law <- switch("{{family}}",
  poisson = list(f = function(y, t, k) dpois(y, t), d = function(y, k) -lfactorial(y)),
  normal = list(f = function(y, t, k) dnorm(y, t, k), d = function(y, k) -y^2 / (2 * k^2) - log(k * sqrt(2 * pi))),
  binomial = list(f = function(y, t, k) choose(k, y) * t^y * (1 - t)^(k - y), d = function(y, k) lchoose(k, y)),
  gamma = list(f = function(y, t, k) dgamma(y, k, k / t), d = function(y, k) log(k^k * y^(k - 1) / gamma(k))),
  exponential = list(f = function(y, t, k) dexp(y, t), d = function(y, k) 0),
  `negative-binomial` = list(f = function(y, t, k) dnbinom(y, k, t), d = function(y, k) lchoose(y + k - 1, y)),
  pareto = list(f = function(y, t, k) t * k^t / y^(t + 1), d = function(y, k) -log(y), a = function(y, k) log(y)),
  gumbel = list(
    f = function(y, t, k) dexp(exp(-(y - t) / k)) * exp(-(y - t) / k) / k,
    d = function(y, k) -y / k - log(k), a = function(y, k) exp(-y / k)
  )
)
canonical <- if (is.null(law$a)) "yes" else "no"
a <- if (is.null(law$a)) function(y, k) y else law$a
line <- function(theta, k) solve(cbind(a(1:2, k), 1), log(law$f(1:2, theta, k)) - law$d(1:2, k))
natural <- function(theta, k) line(theta, k)[1]
normaliser <- function(theta, k) line(theta, k)[2]
cumulant <- function(eta, k) {
  phi <- switch("{{family}}", normal = k^2, gamma = 1 / k, 1)
  range <- switch("{{family}}",
    normal = c(-4, 4), gumbel = c(-2, 2) * k, binomial = , `negative-binomial` = c(0.01, 0.99), c(0.04, 5)
  )
  -phi * normaliser(uniroot(function(t) phi * natural(t, k) - eta, range, tol = 1e-12)$root, k)
}
