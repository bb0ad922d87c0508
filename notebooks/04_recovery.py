# %% [markdown]
# # Step 4: recover the truth
#
# We simulated data from $\beta = -1$, $t_1 = -1.5$ and $t_2 = -0.5$. Does the sampler give those values back? The honest answer has three parts, and the first attempt will look like a failure.
#
# In about **40 minutes** you will learn to:
#
# - tell slow mixing from a bug;
# - test a sampler against the exact posterior, computed on a grid;
# - test intervals by how often they cover the truth.

# %%
try:
    import numpy as np
    import pandas as pd
    from scipy import stats

    import ordinal_workbook as ow
    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, choose, recall
    from ordinal_workbook.models.simulation import simulate
    from ordinal_workbook.progress import progress
    from ordinal_workbook.samplers.diagnostics import diagnose
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(4)

# %% [markdown]
# Here is the sampler of [step 3](03_gibbs_sampler.ipynb) again, with any functions that you saved in step 2. If a progress bar below promises too long a wait, stop the cell with the ■ button and add `mine=False` here.

# %%
names = "sample_beta", "sample_t1", "sample_t2", "sample_z"
sample_beta, sample_t1, sample_t2, sample_z = recall(*names)


def gibbs(x, y, start, sweeps, rng):
    beta, t1, t2 = start
    draws = np.empty((sweeps, 3))
    for i in progress(range(sweeps), delay=2, leave=False):
        z = sample_z(y, x, beta, t1, t2, rng)
        beta, t1, t2 = sample_beta(z, x, rng), sample_t1(z, y, rng), sample_t2(z, y, rng)
        draws[i] = beta, t1, t2
    return draws


# %% [markdown]
# ## Correct code can look broken
#
# Try the obvious thing. Simulate a good-sized experiment, with 1,500 fetuses. Run 1,000 sweeps, drop the first half, and average the rest.

# %%
truth = (-1.0, -1.5, -0.5)
big_x = np.tile([0, 0.5, 1, 1.5, 2], 300)
_, big_y = simulate(big_x, *truth, rng)

hasty = gibbs(big_x, big_y, start=(0, -1, 1), sweeps=1000, rng=rng)
print("means:", hasty[500:].mean(axis=0).round(2), "  truth:", truth)

# %%
ask("short_run")

# %%
alt = "After 1,000 sweeps on 1,500 rows, all three parameters are still far from the truth."
with plots.figure(alt, panels=3) as axes:
    plots.traces(axes, np.array([hasty]), truth, warmup=500)

# %% [markdown]
# The traces are still drifting when the run ends, far from the dashed true values. With 1,500 rows the gaps between the $z$ are tiny, and the cutpoints can only creep. They do not even take the direct road: $t_1$ first moves *away* from its true value. Nothing is wrong with the code. **More data makes this sampler slower.** Lesson 7 cures that; for now we use 200 rows, and patience.

# %% [markdown]
# ## Test 1: do dispersed chains agree?
#
# Four chains of 100,000 sweeps take about ten seconds, or two minutes if your `sample_z` uses `stats.truncnorm`. We drop the first 2,000 of each, and plot the rest.

# %%
x = np.tile([0, 0.5, 1, 1.5, 2], 40)
_, y = simulate(x, *truth, np.random.default_rng(3))  # the data of step 3

starts = [(0, -1, 1), (1, 0, 2), (-3, -4, -3), (0, -4, 2)]
chains = np.array([gibbs(x, y, start, 100_000, rng) for start in starts])
kept = chains[:, 2000:]

alt = "After warm-up, four chains overlap in one steady band that contains the truth."
with plots.figure(alt, panels=3) as axes:
    plots.traces(axes, kept, truth)

# %% [markdown]
# That is what convergence looks like: one level, fuzzy band, in which you cannot tell the chains apart.

# %% [markdown]
# ### Exercise: a credible interval
#
# A 95% **credible interval** is a range that holds 95% of the posterior probability. Given the draws of one parameter, return the lower and upper ends of the interval that leaves 2.5% of them on each side.


# %%
def credible_interval(draws):
    """The ends of the central 95% of the draws."""
    ...


check("credible_interval", credible_interval)

# %%
interval = choose("credible_interval", credible_interval)
ess, r_hat = diagnose(kept)
flat = kept.reshape(-1, 3)

report = pd.DataFrame({"truth": truth, "mean": flat.mean(axis=0)}, index=["beta", "t1", "t2"])
report[["lower", "upper"]] = [interval(draws) for draws in flat.T]
report.assign(r_hat=r_hat, ess=ess.astype(int)).round(3)

# %% [markdown]
# R-hat is under 1.01, ESS is over 400, and each interval contains its true value. (If your own functions are running, your digits will differ a little.)

# %%
ask("mean_is_not_truth")

# %% [markdown]
# ## Test 2: is it the right posterior?
#
# "Near the truth" is a weak test. A sampler whose intervals were twice too wide would pass it easily. A sampler's job is to reproduce the *posterior*, and with only three parameters we can compute that directly.
#
# The **likelihood** is the probability of the observed levels, as a function of the parameters. Step 1 gave the probability of each level, with no $z$ in it. Rows are independent, so their probabilities multiply, and their logarithms add:
#
# $$\log \text{posterior} = -\frac{\beta^2}{20} + \sum_{\text{doses}} \sum_{\text{levels}} \text{count} \times \log P(\text{level} \mid \text{dose}) + \text{constant}$$
#
# We evaluate this on a **grid**: every combination of 81 values of each parameter. `np.meshgrid` lays the three lists along three axes, so that arithmetic on them covers all the combinations at once.

# %%
values = [np.linspace(true - 1, true + 1, 81) for true in truth]
beta, t1, t2 = np.meshgrid(*values, indexing="ij", sparse=True)

log_posterior = -(beta**2) / 20
for dose, counts in pd.crosstab(x, y).iterrows():
    below_t1, below_t2 = stats.norm.cdf(t1 - beta * dose), stats.norm.cdf(t2 - beta * dose)
    middle = np.maximum(below_t2 - below_t1, 1e-300)  # next to nothing where t1 > t2
    for count, probability in zip(counts, [below_t1, middle, 1 - below_t2], strict=True):
        log_posterior = log_posterior + count * np.log(probability)
log_posterior.shape

# %% [markdown]
# ### Exercise: from logarithms to probabilities
#
# Turn an array of log densities, of any shape, into weights of the same shape that add up to 1. Take care: with a few thousand rows the logarithms are near $-5000$, and `np.exp(-5000)` is 0.


# %%
def grid_weights(log_density):
    """Weights proportional to exp(log_density) that add up to 1."""
    ...


check("grid_weights", grid_weights)

# %% [markdown]
# Adding up the weights over two of the parameters leaves the exact posterior of the third.

# %%
weights = choose("grid_weights", grid_weights)(log_posterior)
exact = [weights.sum(axis=others) for others in [(1, 2), (0, 2), (0, 1)]]

alt = "For each parameter, the histogram of Gibbs draws lies under the exact posterior curve."
with plots.figure(alt, panels=3) as axes:
    for i, ax in enumerate(axes):
        plots.histogram(ax, flat[:, i])
        ax.plot(values[i], exact[i] / np.diff(values[i])[0], color=plots.INK, label="exact")
        ax.axvline(truth[i], color=plots.TRUTH, linestyle="--", label="truth")
        plots.label(ax, plots.PARAMETERS[i], "posterior density" if i == 0 else "")
    plots.legend_below(axes[0])

# %% [markdown]
# The histograms are the Gibbs draws, and the curves owe nothing to the sampler. To judge the match in numbers, compare each difference with the Monte Carlo error. It should seldom be more than twice that.

# %%
exact_mean = np.array([values[i] @ exact[i] for i in range(3)])
exact_sd = np.sqrt([(values[i] - exact_mean[i]) ** 2 @ exact[i] for i in range(3)])

table = {"Gibbs mean": flat.mean(axis=0), "exact mean": exact_mean}
table["Monte Carlo error"] = flat.std(axis=0) / np.sqrt(ess)
table |= {"Gibbs sd": flat.std(axis=0), "exact sd": exact_sd}
pd.DataFrame(table, index=report.index).round(3)

# %% [markdown]
# Both the centre and the spread agree. Why sample at all, then? Because a grid of 81 values for each of ten parameters would have $10^{19}$ points. Grids are for testing on small problems. Samplers are for the rest.

# %% [markdown]
# ### Explore: recovery as you drag
#
# You choose the truth. The explorer simulates an experiment, and finds the posterior from the top right panel alone. To keep up with your hand it uses the workbook's fast sampler, which draws from the same posterior as yours.
#
# **Try** dragging each true value, then $n$, then pressing *New data* twenty times. **Notice** that the posterior follows the red marks, narrows as $n$ grows, and now and then misses. Then tick *textbook chain* to watch the sampler of step 3 crawl there from $(0, -1, 1)$, first at $n = 50$ and then at $n = 2000$.

# %%
widgets.Recovery()

# %% [markdown]
# ## Test 3: do the intervals cover?
#
# One data set can be lucky. The **coverage** of a method is the share of its intervals that contain the truth, over many data sets. With a weak prior and a fair amount of data, 95% intervals should cover about 95% of the time.

# %% [markdown]
# ### Exercise: coverage
#
# `lower` and `upper` hold the ends of many intervals. Return the share of them that contain `truth`.


# %%
def coverage(lower, upper, truth):
    """The share of the intervals that contain the truth."""
    ...


check("coverage", coverage)

# %%
ask("how_many_miss")

# %% [markdown]
# Six hundred long Gibbs runs would take two hours. `ow.sample` is the fast sampler: it takes the model as a formula, "y depends on x", and `link="probit"` asks for normal noise. For contrast we also give each data set a hasty Gibbs run, of 200 sweeps with no checks.

# %%
converged, rushed = [], []
for _ in progress(range(600)):
    _, new_y = simulate(x, *truth, rng)
    data = pd.DataFrame({"x": x, "y": new_y})
    draws = ow.sample("y ~ x", data, link="probit", prior_variance=10, seed=rng).draws
    converged.append([interval(draws[..., i].ravel()) for i in range(3)])
    draws = gibbs(x, new_y, (0, -1, 1), 200, rng)[100:]
    rushed.append([interval(draws[:, i]) for i in range(3)])
results = {"converged": np.array(converged), "rushed": np.array(rushed)}

# %%
covers = choose("coverage", coverage)
for name, ends in results.items():
    lower, upper = ends.T  # each has a row for each parameter
    shares = [f"{report.index[i]} {covers(lower[i], upper[i], truth[i]):.0%}" for i in range(3)]
    print(f"{name:9} coverage:", ", ".join(shares))

alt = "Nearly all converged intervals for the slope cover the truth. Most rushed ones miss it."
with plots.figure(alt, panels=2, sharex=True) as axes:
    for ax, (name, ends) in zip(axes, results.items(), strict=True):
        plots.interval_stack(ax, *ends[:60, 0].T, truth[0])
        plots.label(ax, "95% interval for β (red if it misses)", "first 60 data sets", name)

# %% [markdown]
# The converged intervals cover about 95% of the time, as promised. (With 600 data sets, chance alone puts that figure anywhere from 93% to 97%.) The rushed ones look just as confident, and mostly miss. They come from correct code. Only a convergence check stands between you and reporting one of them.

# %% [markdown]
# ## What you learned
#
# - A short run of correct code can be far from the truth. Look at the traces before you hunt for a bug.
# - A sampler's target is the posterior, not the truth. Where you can, compare it with an exact answer, in units of Monte Carlo error.
# - The posterior misses the truth now and then, by design. Coverage over many data sets shows whether it does so as often as it says.
#
# Our sampler has earned real data. Next: [Step 5, the mouse data](05_mouse_data.ipynb).
