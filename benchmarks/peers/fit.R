# Rscript fit.R DATA RESULT FITTER: the seconds for estimates and covariance, then the slopes.
# Both fitters get a ready matrix, so neither pays for a formula.
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
x <- as.matrix(data[names(data) != "y"])
y <- factor(data$y, ordered = TRUE)

fit <- switch(arguments[3],
  "rms::orm.fit" = function() {
    model <- rms::orm.fit(x, data$y, compstats = FALSE)
    rms::infoMxop(model$info.matrix, invert = TRUE)
    tail(model$coefficients, ncol(x))
  },
  "ordinal::clm.fit" = function() ordinal::clm.fit(y, cbind("(Intercept)" = 1, x))$beta
)
slopes <- fit()
seconds <- median(replicate(5, system.time(fit())[["elapsed"]]))
writeLines(format(c(seconds, slopes), digits = 15), arguments[2])
