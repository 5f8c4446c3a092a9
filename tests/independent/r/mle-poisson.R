score <- function(lambda, n, S) eval(D(quote(log(lambda^S * exp(-n * lambda))), "lambda"))
