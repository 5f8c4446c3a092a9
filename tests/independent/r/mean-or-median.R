summaries <- function(x) c(mean = mean(x), median = median(x), trimmed = mean(x, trim = {{trim}}), geometric = exp(mean(log(x))))
sensitive <- names(which(summaries(replace(x, which.max(x), 2 * max(x))) != summaries(x)))
