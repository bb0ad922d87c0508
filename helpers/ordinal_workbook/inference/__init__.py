"""`fit` and `sample`, their results, tests of fit, and doses."""
