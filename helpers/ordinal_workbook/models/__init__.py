"""Links, the one likelihood, priors and simulation."""
