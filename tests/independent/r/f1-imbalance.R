precision_formula <- function(r, q, pi1) plogis(qlogis(pi1) + log(r / q))
f1_formula <- function(r, q, pi1) 1 / mean(1 / c(r, precision_formula(r, q, pi1)))
