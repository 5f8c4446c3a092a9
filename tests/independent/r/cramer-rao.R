score <- function(x, lambda) eval(D(quote(log(exp(-lambda) * lambda^x / gamma(x + 1))), "lambda"))
information <- function(lambda) sum(dpois(0:60, lambda) * score(0:60, lambda)^2)
