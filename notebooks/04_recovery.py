# %% [markdown]
# # Lesson 4: Recover the truth
#
# We simulated data from $\beta = -1$, $t_1 = -1.5$ and $t_2 = -0.5$. Does your sampler give those values back? The honest answer has three parts, and the first attempt will look like a failure.
#
# This is step 4 of six. In about **70 minutes** you will learn to:
#
# - tell slow mixing from a bug;
# - test your sampler against the exact posterior, computed on a grid;
# - test its intervals by how often they cover the truth.

# %%
import numpy as np
import pandas as pd
from scipy import stats

from ordinal_workbook import plots, widgets
from ordinal_workbook.exercises import ask, check, choose, recall, show_source
from ordinal_workbook.models.simulation import simulate
from ordinal_workbook.progress import progress
from ordinal_workbook.samplers import grid
from ordinal_workbook.samplers.diagnostics import diagnose
from ordinal_workbook.samplers.textbook import run_chains

# %% [markdown]
# Every test below is a test of the sampler that you saved in [lesson 3](03_gibbs_sampler.ipynb), or of the workbook's if you have none. The longest cells take about five seconds, or most of a minute if your `sample_z` uses `stats.truncnorm`.

# %%
[gibbs] = recall("gibbs")

# %% [markdown]
# ## Correct code can look broken
#
# Try the obvious thing. Simulate a good-sized experiment, with 1,500 fetuses. Run 1,000 sweeps, drop the first half, and average the rest.

# %%
rng = np.random.default_rng(4)
truth = (-1.0, -1.5, -0.5)
big_x = np.tile([0, 0.5, 1, 1.5, 2], 300)
_, big_y = simulate(big_x, *truth, rng)

hasty = gibbs(big_x, big_y, (0.0, -1.0, 1.0), 1000, rng)
print("means:", hasty[500:].mean(axis=0).round(2), "  truth:", truth)

# %%
ask("short_run")

# %% tags=["hide-input"]
# Figure: the traces of the hasty run
alt = "After 1,000 sweeps on 1,500 rows, all three parameters are still far from the truth."
with plots.figure(alt, panels=3) as axes:
    plots.traces(axes, np.array([hasty]), truth, warmup=500)

# %% [markdown]
# The traces are still drifting when the run ends, far from the dashed true values. With 1,500 rows the gaps between the $z$ are tiny, and the cutpoints can only creep. Nothing is wrong with the code. **More data makes this sampler slower.** Lesson 7 cures that; for now we use the 40 rows of lesson 3, and patience.

# %% [markdown]
# ## Test 1: do dispersed chains agree?
#
# Run four chains of 32,000 sweeps, and drop the first 1,000 of each.

# %%
x = np.tile([0, 0.5, 1, 1.5, 2], 8)
_, y = simulate(x, *truth, np.random.default_rng(6))

starts = [(0, -1, 1), (1, 0, 2), (-3, -5, -4), (0, -4, 2)]
kept = run_chains(gibbs, x, y, starts, 32_000, rng)[:, 1000:]

# %% tags=["hide-input"]
# Figure: four long chains
alt = "After warm-up, four chains overlap in one steady band that contains the truth."
with plots.figure(alt, panels=3) as axes:
    plots.traces(axes, kept, truth)

# %% [markdown]
# That is what convergence looks like: one flat, fuzzy band, in which you cannot tell the chains apart.

# %% [markdown]
# ### Exercise 4.1: a credible interval
#
# A 95% **credible interval** is a range that holds 95% of the posterior probability. Given the draws of one parameter, return the lower and upper ends of the *equal-tailed* one, which leaves 2.5% of them on each side.


# %%
def credible_interval(draws):
    """The ends of the central 95% of the draws."""
    ...


check("credible_interval", credible_interval)

# %%
interval = choose("credible_interval", credible_interval)
diagnostics = diagnose(kept)
draws = pd.DataFrame(kept.reshape(-1, 3), columns=["beta", "t1", "t2"])

report = pd.DataFrame({"truth": truth, "mean": draws.mean()})
report[["lower", "upper"]] = [interval(draws[name].to_numpy()) for name in draws]
report["R-hat"] = diagnostics.r_hat
report["ESS"] = diagnostics.ess.astype(int)
report.round(3)

# %% [markdown]
# Look for R-hat under 1.01, ESS over 400, and each true value inside its interval. Your digits depend on your code. Now and then a right sampler leaves R-hat a shade over; if so, run more sweeps.

# %%
ask("mean_is_not_truth")

# %% [markdown]
# ## Test 2: is it the right posterior?
#
# "Near the truth" is a weak test. A sampler whose intervals were twice too wide would pass it easily. A sampler's job is to reproduce the *posterior*, and with only three parameters we can compute that directly.
#
# The **likelihood** is the probability of the observed levels, as a function of the parameters. Lesson 1 gave the probability of each level, with no $z$ in it. The rows are independent, and rows with the same dose and level are alike, so the table of counts is all that we need.

# %%
table = pd.crosstab(x, y, rownames=["dose"], colnames=["level"])
table

# %% [markdown]
# ### Exercise 4.2: the log posterior
#
# Return the logarithm of prior × likelihood. You may drop any constant. `counts` has a row for each of the `doses`, and a column for each level. The prior is that of lesson 2: flat cutpoints, and a normal slope with variance 10.
#
# `beta`, `t1` and `t2` are arrays of equal length. Point `i` is `beta[i], t1[i], t2[i]`, and always has $t_1 < t_2$. Return a value for each point. There will be 40,000, so loop over the doses and not over the points.


# %%
def log_posterior(beta, t1, t2, doses, counts):
    """The log posterior at each point, up to a constant."""
    ...


check("log_posterior", log_posterior)

# %% [markdown]
# Now evaluate it on a **grid**: every combination of about 40 values of each parameter, except those with the cutpoints out of order.

# %%
values = {
    "beta": np.linspace(-2.8, 0.6, 35),
    "t1": np.linspace(-3.6, 0.4, 41),
    "t2": np.linspace(-2.15, 1.45, 37),
}
combinations = pd.MultiIndex.from_product(values.values(), names=values)
points = combinations.to_frame(index=False).query("t1 < t2")

beta, t1, t2 = points.to_numpy().T
score = choose("log_posterior", log_posterior)
log_density = score(beta, t1, t2, table.index.to_numpy(), table.to_numpy())
print(f"{len(points):,} points")

# %% [markdown]
# ### Exercise 4.3: from logarithms to probabilities
#
# Turn an array of log densities, of any shape, into weights of the same shape that add up to 1. Take care: with a few thousand rows the logarithms are near $-5000$, and `np.exp(-5000)` is 0.


# %%
def grid_weights(log_density):
    """Weights proportional to exp(log_density) that add up to 1."""
    ...


check("grid_weights", grid_weights)

# %% [markdown]
# Adding up the weights of all the points that share a value of one parameter gives its marginal posterior.

# %%
weights = pd.Series(choose("grid_weights", grid_weights)(log_density), points.index)
marginals = {name: weights.groupby(points[name]).sum() for name in points}

# %% tags=["hide-input"]
# Figure: the Gibbs draws against the exact posterior
alt = "For each parameter, the histogram of Gibbs draws matches the exact posterior curve."
with plots.figure(alt, panels=3) as axes:
    for i, (ax, name) in enumerate(zip(axes, marginals, strict=True)):
        plots.histogram(ax, draws[name])
        ax.plot(marginals[name] / np.diff(values[name])[0], color=plots.INK, label="exact")
        ax.axvline(truth[i], color=plots.TRUTH, linestyle="--", label="truth")
        plots.label(ax, plots.PARAMETERS[i], "posterior density" if i == 0 else "")
    plots.legend_below(axes[0])

# %% [markdown]
# The histograms are the Gibbs draws, and the curves owe nothing to the sampler. To judge the match in numbers, compare each difference between the means with the Monte Carlo error. It should seldom be more than twice that, and hardly ever more than three times.

# %%
exact_mean = weights @ points
exact_sd = np.sqrt(weights @ (points - exact_mean) ** 2)

match = pd.DataFrame({"Gibbs mean": draws.mean(), "exact mean": exact_mean})
match["Monte Carlo error"] = draws.std() / np.sqrt(diagnostics.ess)
match["Gibbs sd"] = draws.std()
match["exact sd"] = exact_sd
match.round(3)

# %% [markdown]
# Both the centre and the spread agree. Why sample at all, then? Because a grid of 40 values for each of ten parameters would have $10^{16}$ points. Grids are for testing on small problems. Samplers are for the rest.
#
# The workbook's `exact_posterior` does what you just did, and places its own grid. Later lessons use it.

# %%
show_source(grid.log_posterior, grid.exact_posterior)

# %% [markdown]
# ### Explore: recovery as you drag
#
# You choose the truth. The explorer simulates an experiment, and finds the exact posterior from the doses and levels alone.
#
# **Try** dragging each true value, and then $n$. The axes zoom to fit, so read their numbers. Press *New data* a few times, then *Add 20* for twenty more data sets. **Notice** that the posterior follows the truth and narrows as $n$ grows, and that its interval now and then misses.
#
# Then press *Reset* and *Run*, to watch your sampler crawl over the joint posterior from $(0, -1, 1)$. At $n = 200$ it arrives. At $n = 2000$ it does not.

# %%
widgets.Recovery(sampler=gibbs)

# %% [markdown]
# ## Test 3: do the intervals cover?
#
# One data set can be lucky. The **coverage** of a method is the proportion of its intervals that contain the truth, over many data sets.
#
# A 95% **confidence interval** is built to have 95% coverage at every truth. A credible interval promises less: 95% on average over truths drawn from a proper prior. At one fixed truth it usually comes close, if the prior is weak, and closer with more data.

# %% [markdown]
# ### Exercise 4.4: coverage
#
# `lower` and `upper` hold the ends of many intervals. Return the proportion of them that contain `truth`.


# %%
def coverage(lower, upper, truth):
    """The proportion of the intervals that contain the truth."""
    ...


check("coverage", coverage)

# %%
ask("how_many_miss")

# %% [markdown]
# We run 200 experiments of 100 fetuses, and give the sampler 600 sweeps on each. To get by with so few, we test only $\beta$, and **centre** the dose, measuring it from the middle one. Centring moves the cutpoints, and leaves the posterior of $\beta$ as it was. It takes the tilt out of lesson 3's ridge, so $\beta$ no longer waits for the cutpoints.
#
# A test must be able to fail. So we also take an interval from just the first ten sweeps.

# %%
new_x = np.tile([0, 0.5, 1, 1.5, 2], 20)
patient, rushed = [], []
for _ in progress(range(200), delay=1, leave=False):
    _, new_y = simulate(new_x, *truth, rng)
    slopes = gibbs(new_x - 1, new_y, (0.0, -1.0, 1.0), 600, rng)[:, 0]
    patient.append(interval(slopes[100:]))
    rushed.append(interval(slopes[:10]))
results = {"500 draws after warm-up": np.array(patient), "the first 10 draws": np.array(rushed)}

# %%
covers = choose("coverage", coverage)
for name, ends in results.items():
    lower, upper = ends.T
    print(f"{name}: coverage {covers(lower, upper, truth[0]):.0%}")

# %% tags=["hide-input"]
# Figure: the first 60 intervals of each kind
alt = "Nearly all of the patient intervals for the slope cover the truth. Many rushed ones miss it."
with plots.figure(alt, panels=2, sharex=True) as axes:
    for ax, (name, ends) in zip(axes, results.items(), strict=True):
        plots.interval_stack(ax, *ends[:60].T, truth[0])
        plots.label(ax, "95% interval for β (thick if it misses)", "data set", name)

# %% [markdown]
# The patient intervals cover about 95% of the time. With 200 data sets, chance alone puts that figure anywhere from 90% to 99%.
#
# The rushed intervals miss far more often, and they come from the same correct code. Only a convergence check stands between you and reporting one of them.

# %% [markdown]
# ## What you learned
#
# - A short run of correct code can be far from the truth. Look at the traces before you hunt for a bug.
# - A sampler's target is the posterior, not the truth. Where you can, compare it with an exact answer, in units of Monte Carlo error.
# - A credible interval misses the truth now and then, by design. Coverage over many data sets shows how often.

# %% [markdown]
# ## Open problems

# %% [markdown]
# **1.** Plant a bug: draw $\beta$ with its variance $V$ where NumPy wants the standard deviation. Which of the three tests would catch it?
#
# <details><summary>Worked answer</summary>
#
# Not the first. The four chains share the bug, so in the end they agree, and their means are still near the truth. But here $\sqrt V$ is about 0.13 and $V$ is 0.017, so $\beta$ gets too little noise in each sweep. Test 2 shows a posterior sd of about 0.22 for an exact 0.27, and test 3 shows coverage near 70%.
#
# </details>

# %% [markdown]
# **2.** Draw the truth from a proper prior, and then the data from the model. Show that a 95% credible interval covers that truth with probability exactly 95%.
#
# <details><summary>Worked answer</summary>
#
# The pair $(\theta, y)$ is a draw from the joint distribution. So for each $y$, the $\theta$ that made it is a draw from the posterior $p(\theta \mid y)$, and lies in the interval with probability 0.95. What holds for each $y$ holds on average over $y$.
#
# This is the basis of **simulation-based calibration**, which tests a sampler with no grid. We cannot run it here, since nothing can be drawn from a flat prior. Lesson 13 gives the cutpoints a proper one.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Geweke (2004). Getting it right: joint distribution tests of posterior simulators. *Journal of the American Statistical Association* 99, 799–804.
# - Talts, Betancourt, Simpson, Vehtari and Gelman (2018). Validating Bayesian inference algorithms with simulation-based calibration. arXiv:1804.06788.
#
# Next: [lesson 5, the mouse data](05_mouse_data.ipynb).
