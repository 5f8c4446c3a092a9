score <- function(lambda, n, S) eval(D(quote(log(lambda^n * exp(-lambda * S))), "lambda"))
