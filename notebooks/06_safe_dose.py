# %% [markdown]
# # Step 6: the safe dose
#
# What is the largest dose at which the probability of malformation is under 5%, and the probability of a non-live fetus is under 1%? We now have a tested sampler and real data. We will get a number, and then find out whether to believe it.
#
# In about **45 minutes** you will learn to:
#
# - run the sampler on real data until it converges;
# - turn posterior draws into risk curves, and those into a dose with its uncertainty;
# - set a model's predictions beside the data.

# %%
try:
    import numpy as np
    import pandas as pd
    from joblib import Parallel, delayed
    from scipy import stats  # noqa: F401 (for the exercises)

    import ordinal_workbook as ow
    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, choose, recall
    from ordinal_workbook.inference.gibbs import as_posterior
    from ordinal_workbook.progress import progress
    from ordinal_workbook.samplers.diagnostics import diagnose
    from ordinal_workbook.samplers.grid import exact_posterior
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(6)

# %% [markdown]
# ## Run the sampler
#
# First the 1,435 rows of [step 5](05_mouse_data.ipynb), and the four functions of step 2.

# %%
levels = ["Nonlive", "Malformation", "Normal"]
table = ow.read_table("../data/mice.csv").set_index("Concentration")
cells = table.to_numpy().ravel()
x = np.repeat(np.repeat(table.index.to_numpy(), 3), cells)
y = np.repeat(np.tile([0, 1, 2], 5), cells)

names = "sample_beta", "sample_t1", "sample_t2", "sample_z"
sample_beta, sample_t1, sample_t2, sample_z = recall(*names)

# %% [markdown]
# Step 4 warned that this many rows will mix very slowly, so we run four chains of 350,000 sweeps. Chains do not depend on each other, so `Parallel` gives each its own processor core, 10,000 sweeps at a time.
#
# Expect to wait about half a minute. With `stats.truncnorm` in your `sample_z` it takes ten times as long; if you cannot wait, press ■ and add `mine=False` to `recall` above.


# %%
def gibbs(x, y, start, sweeps, rng):
    beta, t1, t2 = start
    draws = np.empty((sweeps, 3))
    for i in range(sweeps):
        z = sample_z(y, x, beta, t1, t2, rng)
        beta, t1, t2 = sample_beta(z, x, rng), sample_t1(z, y, rng), sample_t2(z, y, rng)
        draws[i] = beta, t1, t2
    return draws


starts = [(0, -1, 1), (0, -3, 0), (-0.01, -4, -3), (-0.005, -2, -1)]
chains = np.array(starts)[:, None]  # (chain, sweep, parameter)
for _ in progress(range(35), desc="Sampling"):
    ends = zip(chains[:, -1], rng.spawn(4), strict=True)  # each chain gets its own generator
    more = Parallel(n_jobs=4)(delayed(gibbs)(x, y, end, 10_000, own) for end, own in ends)
    chains = np.concatenate([chains, more], axis=1)

# %%
alt = "Four chains on the mouse data take about 10,000 sweeps to meet, and then share one band."
with plots.figure(alt, panels=3) as axes:
    plots.traces(axes, chains[:, :60_000], warmup=15_000)

# %% [markdown]
# These are the first 60,000 sweeps. The chains need about 10,000 just to meet, and we discard 15,000. Neighbouring draws are nearly identical, so keeping one in 200 of the rest loses little. That is called **thinning**. As in step 4, we check the chains against each other, and against the exact posterior from a grid.

# %%
kept = chains[:, 15_000::200]
beta, t1, t2 = kept.reshape(-1, 3).T
ess, r_hat = diagnose(kept)
exact = exact_posterior(x, y)

for i, (name, draws) in enumerate({"beta": beta, "t1": t1, "t2": t2}.items()):
    error = draws.std() / np.sqrt(ess[i])
    print(f"{name:4} mean {draws.mean():.4g} (exact {exact.mean[i]:.4g}),", end=" ")
    print(f"Monte Carlo error {error:.1g}, sd {draws.std():.2g},", end=" ")
    print(f"R-hat {r_hat[i]:.3f}, ESS {ess[i]:.0f}")

# %% [markdown]
# It took 1.4 million sweeps to get an ESS of several hundred. But R-hat is under 1.01, and each mean is within a Monte Carlo error or two of the exact one, so the computation is sound. (Your own functions may give other digits. If R-hat is a shade over, raise the 35.)

# %%
ask("tiny_slope")

# %% [markdown]
# ## From draws to risks
#
# Nobody cares about $t_1$ for its own sake. We want the **risk** of each bad outcome, its probability, at a given dose. Each posterior draw is one plausible version of the model and gives its own risks. The spread of those is our uncertainty about the risks.

# %% [markdown]
# ### Exercise: the two risks
#
# `beta`, `t1` and `t2` are arrays of draws. Return two arrays, `nonlive, malformed`, with the risk at this dose under each draw.


# %%
def risks(dose, beta, t1, t2):
    """P(non-live) and P(malformation) at one dose, for each draw."""
    ...


check("risks", risks)

# %%
risks_at = choose("risks", risks)
doses = np.append(np.arange(0, 100, 0.5), np.arange(100, 1001, 10))
curves = np.array([risks_at(dose, beta, t1, t2) for dose in doses])  # (dose, outcome, draw)
mean_risk = curves.mean(axis=2)
band = np.quantile(curves, [0.025, 0.975], axis=2)

# %%
alt = "The non-live risk reaches its 1% limit near dose 16, and malformation its 5% limit near 34."
all_three = np.column_stack([mean_risk, 1 - mean_risk.sum(axis=1)])
with plots.figure(alt, panels=2, height=340) as axes:
    for ax, last, top in zip(axes, [1000, 80], [1, 0.09], strict=True):
        plots.share_curves(ax, doses, all_three, band, show=[0, 1])
        ax.set_xlim(0, last)
        plots.percent_axis(ax, top)
        plots.label(ax, "dose (mg/kg per day)", "risk, with 95% band")
    axes[1].hlines([0.01, 0.05], 0, 80, colors=plots.level_colors(3)[:2], linestyle=":")
    limit = plots.key("limit", plots.INK, linestyle=":")
    plots.legend_below(axes[0], [*plots.level_keys(levels)[:2], limit])

# %% [markdown]
# Each curve is the mean risk over the draws, and its band holds 95% of them. The right panel enlarges the corner where the curves meet their limits.

# %%
ask("high_dose_safe")

# %% [markdown]
# ## The largest dose

# %% [markdown]
# ### Exercise: the first crossing
#
# `doses` increases from 0, and `ok` says whether each dose meets the limits. Return the largest dose that passes with every lower dose passing too. If even the first fails, return `np.nan`.


# %%
def largest_dose(doses, ok):
    """The last dose before the first failure."""
    ...


check("largest_dose", largest_dose)

# %%
largest = choose("largest_dose", largest_dose)
few_nonlive, few_malformed = mean_risk[:, 0] < 0.01, mean_risk[:, 1] < 0.05

print(f"malformation limit alone: {largest(doses, few_malformed):.1f}")
print(f"both limits:              {largest(doses, few_nonlive & few_malformed):.1f}")

# %% [markdown]
# The answer is **16 or 17 mg/kg per day**, and it is the non-live limit that sets it. How much of that is sampler noise? We can get the same dose from the exact posterior, whose grid of `points` have `weights` as in step 4, and from each chain alone: the scatter of the four gives the Monte Carlo error of their pooled answer.


# %%
def dose_from(beta, t1, t2, weights=None):
    """Where the mean non-live risk reaches 1%."""
    nearby = np.arange(40.0)
    risk = [np.average(risks_at(dose, beta, t1, t2)[0], weights=weights) for dose in nearby]
    return np.interp(0.01, risk, nearby)


error = np.std([dose_from(*chain.T) for chain in kept], ddof=1) / np.sqrt(4)
print(f"Gibbs: {dose_from(beta, t1, t2):.1f}, with a Monte Carlo error of {error:.1f}")
print(f"exact: {dose_from(*exact.points.T, exact.weights):.1f}")

# %% [markdown]
# ## How sure are we?
#
# So the exact answer is 16.2, and the sampler's noise is small. The uncertainty left by the *data* is not. To see it, find the largest dose under each draw separately.

# %%
passes = (curves[:, 0] < 0.01) & (curves[:, 1] < 0.05)  # (dose, draw)
by_draw = np.array([largest(doses, ok) for ok in passes.T], dtype=float)
none = np.isnan(by_draw)
low, median, high = np.quantile(np.nan_to_num(by_draw), [0.025, 0.5, 0.975])
print(f"median {median:.0f}, 95% interval {low:.0f} to {high:.0f}")
print(f"{none.mean():.0%} of the draws allow no dose at all")

alt = "Draw by draw, the largest dose runs from 0 to about 50, and one draw in eight allows none."
with plots.figure(alt, height=260) as ax:
    ax.hist(by_draw[~none], bins=np.arange(0, 70, 4), color=plots.SERIES[0], rwidth=0.92)
    ax.bar(-8, none.sum(), width=3.7, color=plots.SERIES[1])
    ax.set_xticks([-8, 0, 20, 40, 60], ["none", "0", "20", "40", "60"])
    plots.label(ax, "largest dose (mg/kg per day)", "draws")

# %% [markdown]
# In about one draw in eight, even dose 0 breaks a limit. We counted those as 0. Dropping them would be a quiet way to make the solvent look safer.
#
# A dose whose *mean* risks just meet the limits is close to a coin toss. A regulator might ask for more: a dose at which both limits hold with, say, 95% probability.

# %% [markdown]
# ### Exercise: the chance that both limits hold
#
# Given the draws of the two risks at one dose, return the posterior probability that the first is under 0.01 and the second is under 0.05.


# %%
def chance_both_hold(nonlive, malformed):
    """P(non-live risk < 0.01 and malformation risk < 0.05)."""
    ...


check("chance_both_hold", chance_both_hold)

# %%
both_hold = choose("chance_both_hold", chance_both_hold)
chance = np.array([both_hold(*at_dose) for at_dose in curves])

print(f"at dose 0, both limits hold with probability {chance[0]:.0%}")
for certainty in (0.5, 0.8, 0.95):
    dose = largest(doses, chance >= certainty)
    print(f"{certainty:.0%} certain:", "no dose" if np.isnan(dose) else f"up to {dose:.0f}")

# %% [markdown]
# ### Explore: limits and certainty
#
# **Try** raising the certainty a step at a time. Then loosen the non-live limit to 2%. **Notice** that the dose vanishes before you reach 90%, and that once one limit is loosened, the other takes over.

# %%
widgets.DoseLimits()

# %% [markdown]
# ## Should you believe it?

# %%
ask("trust_the_dose")

# %% [markdown]
# Multiply each fitted probability by the number of fetuses at that dose, and set these *expected* counts beside the observed ones. `as_posterior` wraps our draws so that the workbook's tools can use them.

# %%
posterior = as_posterior(kept, x, y, levels)
expected = posterior.predict({"x": table.index}).to_numpy() * table.sum(axis=1).to_numpy()[:, None]

beside = {"observed": table, "expected": pd.DataFrame(expected, table.index, levels).round(1)}
pd.concat(beside, axis=1).swaplevel(axis=1)[levels]

# %%
alt = "At low doses the model puts far too few fetuses as non-live, and far too many as malformed."
low_doses = {"x": np.linspace(0, 135, 28)}
fitted, fitted_band = posterior.predict(low_doses), posterior.bands(low_doses)
with plots.figure(alt, panels=2, height=330) as axes:
    for level, ax in enumerate(axes):
        plots.share_curves(ax, low_doses["x"], fitted, fitted_band, show=[level])
        plots.observed_shares(ax, table.index[:3], table.iloc[:3], show=[level])
        plots.percent_axis(ax, 0.14)
        plots.label(ax, "dose (mg/kg per day)", "share (dots: observed)", levels[level])

# %% [markdown]
# The model misses, badly, and just where the decision is made. It expects about 2 non-live fetuses among the controls. There were **15 of 297, or 5%**. It expects 10 or 11 malformations there, and there was 1.
#
# So the untreated mice already break the 1% limit. The dose of 16 exists only because the model underestimates the risk at dose 0, by a factor of six. The narrow bands gave no hint of it: they measure uncertainty *within* the model.
#
# `ow.safe_dose` does this lesson's calculation in one call, and never gives a dose without saying how well the model fits. Its measure of misfit, G², is explained in lesson 8.

# %%
mice = ow.stack_counts(table.reset_index(), levels)
model = {"weights": "count", "link": "probit", "prior_variance": 10}
fast = ow.sample("outcome ~ Concentration", mice, **model, draws=10_000, seed=rng)

ow.safe_dose(fast, {"Nonlive": 0.01, "Malformation": 0.05})

# %% [markdown]
# ## What you learned
#
# Step 6 has two answers, and you need both.
#
# 1. **Under the ordered probit model, the largest dose is about 16 mg/kg per day**, with a 95% interval from 0 to a little over 40. No dose meets the limits with 95% certainty.
# 2. **That model does not fit these mice.** The controls already have a non-live risk near 5%, so no dose meets a 1% limit.
#
# Convergence shows that you solved the model. Only a comparison with the data shows whether it was the right model to solve.
#
# Next: [lesson 7](07_faster_mixing.ipynb) repairs the slow sampler, and [lesson 8](08_model_checking.ipynb) repairs the model. To practise on data of your own, try the [homework](homework.ipynb).
