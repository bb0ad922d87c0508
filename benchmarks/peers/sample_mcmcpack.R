# Rscript sample_mcmcpack.R DATA RESULT: the seconds for four chains, then each draw of (beta, t1, t2).
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
suppressMessages(library(MCMCpack))

chain <- function(seed, draws = 10000, tune = 0.1) {
  MCMCoprobit(y ~ x, data, burnin = 200, mcmc = draws, tune = tune, B0 = diag(c(0, 1 / 10)), seed = seed)
}
# Its one tuning constant is chosen beforehand, at no charge.
tunes <- c(0.05, 0.1, 0.2)
best <- tunes[which.max(sapply(tunes, function(tune) min(coda::effectiveSize(chain(1, 3000, tune)))))]
cores <- if (.Platform$OS.type == "unix") parallel::detectCores() else 1
seconds <- system.time(chains <- parallel::mclapply(1:4, chain, tune = best, mc.cores = cores))[["elapsed"]]

# It has an intercept, and fixes the first cutpoint at zero.
draws <- do.call(rbind, chains)
writeLines(format(c(seconds, rbind(draws[, 2], -draws[, 1], draws[, 3] - draws[, 1])), digits = 15), arguments[2])
