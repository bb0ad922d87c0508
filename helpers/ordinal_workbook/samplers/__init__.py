"""Ways to draw from a posterior, from the textbook Gibbs sampler to the fast one."""
