method_a <- switch("{{study_a}}", braking = "regression", tyres = "anova", fuel = "ancova")
method_b <- switch("{{study_b}}",
  test = "logistic", travel = "nominal", rating = "ordinal", junctions = "poisson", batteries = "survival"
)
model <- switch("{{study_c}}", claim = binomial(), claims = poisson(), cost = Gamma("log"))
family <- sub("binomial", "bernoulli", tolower(model$family))
link <- model$link
stage <- switch("{{task}}",
  equation = "specification", maximise = "estimation", residuals = "checking", interval = "inference"
)
