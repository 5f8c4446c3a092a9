risk_blend <- function(theta, m, w, sigma, n) (w * sigma / sqrt(n))^2 + (w * theta + (1 - w) * m - theta)^2
better <- if (gap({{truth}}) < 0) "blend-on-average" else "mean-on-average"
