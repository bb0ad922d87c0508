# %% [markdown]
# # Lesson 6: The safe dose
#
# What is the largest dose at which the probability of malformation is under 5%, and the probability of a non-live fetus is under 1%? We now have a tested sampler and real data. We will get a number, and then find out whether to believe it.
#
# This is step 6 of six. In about **70 minutes** you will learn to:
#
# - run your sampler on real data, and know when it has not run for long enough;
# - turn posterior draws into risk curves, and those into a dose with its uncertainty;
# - set a model's predictions beside the data.

# %%
import warnings

import numpy as np
import pandas as pd
from scipy import stats

import ordinal_workbook as ow
from ordinal_workbook import plots, widgets
from ordinal_workbook.course import bundled
from ordinal_workbook.exercises import ask, check, choose, recall, show_source
from ordinal_workbook.inference.gibbs import as_posterior
from ordinal_workbook.samplers.diagnostics import diagnose
from ordinal_workbook.samplers.grid import exact_posterior
from ordinal_workbook.samplers.repairs import with_moves
from ordinal_workbook.samplers.textbook import run_chains

# %% [markdown]
# ## Run the sampler
#
# First your sampler from [lesson 3](03_gibbs_sampler.ipynb), and the 1,435 rows of [lesson 5](05_mouse_data.ipynb).

# %%
gibbs, to_rows = recall("gibbs", "to_rows")

levels = ["Nonlive", "Malformation", "Normal"]
table = bundled("mice").set_index("Concentration")
x, y = to_rows(table.index.to_numpy(), table[levels].to_numpy())

# %% [markdown]
# Run it just as it is, with four dispersed chains of 12,000 sweeps. That takes a few seconds, or half a minute if your `sample_z` uses `stats.truncnorm`.

# %%
rng = np.random.default_rng(6)
starts = [(0, -1, 1), (0, -3, 0), (-0.01, -4, -3), (-0.005, -2, -1)]
plain = run_chains(gibbs, x, y, starts, 12_000, rng)

# %% tags=["hide-input"]
# Figure: the textbook sampler on the mouse data
alt = "Four chains creep toward each other, and have barely met after 12,000 sweeps."
with plots.figure(alt, panels=3) as axes:
    plots.traces(axes, plain, warmup=6000)

# %% [markdown]
# As in lesson 4, we check the chains against each other, and against the exact posterior from a grid. The table shows $1000\beta$, since the slope is so small.

# %%
exact = exact_posterior(x, y)


def report(chains):
    ess, r_hat = diagnose(chains)
    mean, sd = chains.mean(axis=(0, 1)), chains.std(axis=(0, 1))
    columns = {"mean": mean, "exact mean": exact.mean, "Monte Carlo error": sd / np.sqrt(ess)}
    summary = pd.DataFrame(columns | {"sd": sd, "exact sd": exact.sd}, ["1000 beta", "t1", "t2"])
    summary.loc["1000 beta"] *= 1000
    return summary.assign(r_hat=r_hat, ess=ess.astype(int)).round(3)


report(plain[:, 6000:])

# %% [markdown]
# **This is not enough.** R-hat is far above 1.01, and the 24,000 draws that we kept are worth about ten. The sampler is right, and would get there: it needs about 350,000 sweeps a chain.

# %% [markdown]
# ## Two more moves
#
# Here we depart from the plain recipe. The cutpoints are slow because the $z$ fence them in. `with_moves` follows each sweep of your sampler with two moves that carry the $z$ along: one shifts everything, and the other stretches it.
#
# Both are exact Gibbs draws, so the posterior is unchanged. [Lesson 7](07_faster_mixing.ipynb) derives them. Today, let the grid vouch for them. Or set `plain_sampler_only` to `True`, and wait two minutes for your sampler alone (a quarter of an hour with `truncnorm`).

# %%
show_source(with_moves)

# %%
plain_sampler_only = False

if plain_sampler_only:
    chains = run_chains(gibbs, x, y, starts, 350_000, rng)
    kept = chains[:, 20_000::300]
else:
    chains = run_chains(with_moves(gibbs), x, y, starts, 6000, rng)
    kept = chains[:, 500::5]
report(kept)

# %% tags=["hide-input"]
# Figure: the draws that we keep
alt = "The four chains now share one steady band, for each of the three parameters."
with plots.figure(alt, panels=3) as axes:
    plots.traces(axes, kept)
    for ax in axes:
        ax.set_xlabel("kept draw")

# %% [markdown]
# Now R-hat should be under 1.01, ESS over 400, and each mean within two or three Monte Carlo errors of the exact one.
#
# After the warm-up we kept only one draw in several. That is called **thinning**. It loses a little information, and makes the arrays below smaller.

# %%
ask("tiny_slope")

# %% [markdown]
# ## From draws to risks
#
# Nobody cares about $t_1$ for its own sake. We want the **risk** of each bad outcome, its probability, at a given dose. Each posterior draw is one plausible version of the model and gives its own risks. The spread of those is our uncertainty about the risks.

# %% [markdown]
# ### Exercise 6.1: the two risks
#
# `beta`, `t1` and `t2` are arrays of draws. Return two arrays, `nonlive, malformed`, with the risk at this dose under each draw.


# %%
def risks(dose, beta, t1, t2):
    """P(non-live) and P(malformation) at one dose, for each draw."""
    ...


check("risks", risks)

# %%
risks_at = choose("risks", risks)
beta, t1, t2 = kept.reshape(-1, 3).T
doses = np.append(np.arange(0, 80, 0.2), np.arange(80, 1001, 10))

curves = np.array([risks_at(dose, beta, t1, t2) for dose in doses])
nonlive, malformed = curves[:, 0], curves[:, 1]
nonlive.shape  # dose, draw

# %% tags=["hide-input"]
# Figure: the dose-response curves
mean_risk = curves.mean(axis=2)
all_three = np.column_stack([mean_risk, 1 - mean_risk.sum(axis=1)])
band = np.quantile(curves, [0.025, 0.975], axis=2)

alt = "The non-live risk reaches its 1% limit near dose 16, and malformation its 5% limit near 34."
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
# Each **dose–response curve** is the posterior mean of a risk, and its band is a 95% credible interval at each dose. The right panel enlarges the corner where the curves meet their limits. Beyond 500, the highest dose tested, the curves are **extrapolation**.

# %%
ask("high_dose_safe")

# %% [markdown]
# ## The largest dose
#
# ### Exercise 6.2: the first crossing
#
# `doses` increases from 0, and `ok` holds `True` for each dose that meets both limits, 1% and 5%. Return the largest dose that passes with every lower dose passing too. If even the first fails, return `np.nan`.


# %%
def largest_dose(doses, ok):
    """The last dose before the first failure."""
    ...


check("largest_dose", largest_dose)

# %%
largest = choose("largest_dose", largest_dose)
few_nonlive = nonlive.mean(axis=1) < 0.01
few_malformed = malformed.mean(axis=1) < 0.05

answer = largest(doses, few_nonlive & few_malformed)
print(f"malformation limit alone: {largest(doses, few_malformed):.1f}")
print(f"both limits:              {answer:.1f}")

# %% [markdown]
# So it is the non-live limit that sets the dose. How much of that number is sampler noise? The mean risk has a Monte Carlo error, as any mean does. Dividing it by the steepness of the curve turns it into an error in the dose.
#
# For a check, the grid gives the exact answer. Its `points` have `weights`, as in lesson 4.

# %%
risk = risks_at(answer, beta, t1, t2)[0]
risk_error = risk.std() / np.sqrt(diagnose(risk.reshape(4, -1, 1)).ess[0])
steepness = risks_at(answer + 1, beta, t1, t2)[0].mean() - risk.mean()
print(f"sampler: {answer:.1f}, with a Monte Carlo error of {risk_error / steepness:.1f}")

nearby = np.arange(10, 25)
exact_risk = [exact.weights @ risks_at(dose, *exact.points.T)[0] for dose in nearby]
print(f"exact:   {np.interp(0.01, exact_risk, nearby):.1f}")

# %% [markdown]
# The exact answer is **16.2 mg/kg per day**. The sampler's should be within two or three Monte Carlo errors of it, so its decimal is not worth reporting.

# %% [markdown]
# ## How sure are we?
#
# The sampler's noise is small. The uncertainty left by the *data* is not. To see it, find the largest dose under each draw separately. For the non-live limit, that needs no search.

# %% [markdown]
# ### Exercise 6.3: each draw's own dose
#
# `beta` and `t1` are arrays of draws. For each, solve for the dose at which the non-live risk reaches `limit`.
#
# Algebra is not the whole answer. If even dose 0 breaks the limit, there is no such dose: give `np.nan`. If no positive dose ever breaks it, give `np.inf`.


# %%
def crossing_dose(beta, t1, limit):
    """For each draw, the dose at which the non-live risk first reaches the limit."""
    ...


check("crossing_dose", crossing_dose)

# %% [markdown]
# Malformation has no such formula, so we search for it. Each draw's dose is the smaller of the two.

# %%
by_nonlive = choose("crossing_dose", crossing_dose)(beta, t1, 0.01)
by_malformed = np.array([largest(doses, curve < 0.05) for curve in malformed.T])
by_draw = np.minimum(by_nonlive, by_malformed)

none = np.isnan(by_draw)
low, median, high = np.quantile(np.where(none, 0, by_draw), [0.025, 0.5, 0.975])
print(f"median {median:.0f}, 95% credible interval {low:.0f} to {high:.0f}")
print(f"{none.mean():.0%} of the draws allow no dose at all")

# %% tags=["hide-input"]
# Figure: the posterior of the largest dose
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
# ### Exercise 6.4: the chance that both limits hold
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
# **Try** raising the certainty a step at a time. Then loosen the non-live limit to 2%. **Notice** that no dose is left at 90%, and that once one limit is loosened, the other takes over.

# %%
widgets.DoseLimits()

# %% [markdown]
# ## Should you believe it?

# %%
ask("trust_the_dose")

# %% [markdown]
# Multiply each fitted probability by the number of fetuses at that dose, and set these **expected counts** beside the observed ones. `as_posterior` wraps our draws so that the workbook's tools can use them.

# %%
posterior = as_posterior(kept, x, y, levels)
probabilities = posterior.predict({"x": table.index}).set_axis(table.index)
expected = probabilities.mul(table.sum(axis=1), axis=0)

beside = pd.concat({"observed": table, "expected": expected.round(1)}, axis=1)
beside.swaplevel(axis=1)[levels]

# %% tags=["hide-input"]
# Figure: the model against the data, at low doses
alt = "At low doses the model puts far too few fetuses as non-live, and far too many as malformed."
low_doses = {"x": np.linspace(0, 135, 28)}
fitted, fitted_band = posterior.predict(low_doses), posterior.bands(low_doses)
with plots.figure(alt, panels=2, height=330) as axes:
    for level, ax in enumerate(axes):
        plots.share_curves(ax, low_doses["x"], fitted, fitted_band, show=[level])
        plots.observed_shares(ax, table.index[:3], table.iloc[:3], show=[level])
        plots.percent_axis(ax, 0.14)
        plots.label(ax, "dose (mg/kg per day)", "risk (points: observed)", levels[level])

# %% [markdown]
# The model misses, badly, and just where the decision is made. It expects about 2 non-live fetuses among the controls. There were **15 of 297, or 5%**. It expects 10 or 11 malformations there, and there was 1.

# %% [markdown]
# So the untreated mice already break the 1% limit. The dose of 16 exists only because the model underestimates the risk at dose 0, by a factor of six. The narrow bands gave no hint of it: they measure uncertainty *within* the model, and this model is **misspecified**.

# %% [markdown]
# `ow.sample` is the workbook's fast sampler, and `ow.safe_dose` does this lesson's calculation in one call. Its dose differs from 16.2 only by Monte Carlo error. It also reports G², which measures how far the observed counts lie from the expected ones (lesson 8), and warns when that is too far. We have just seen the poor fit for ourselves, so here we silence the warning.

# %%
mice = ow.stack_counts(table.reset_index(), levels)
model = {"weights": "count", "link": "probit", "prior_variance": 10}
fast = ow.sample("outcome ~ Concentration", mice, **model, draws=10_000, seed=6)

with warnings.catch_warnings(action="ignore", category=ow.PoorFitWarning):
    decision = ow.safe_dose(fast, {"Nonlive": 0.01, "Malformation": 0.05})
decision

# %% [markdown]
# ## What you learned
#
# Step 6 has two answers, and you need both.
#
# 1. **Under the ordered probit model, the largest dose is about 16 mg/kg per day**, with a 95% credible interval from 0 to a little over 40. No dose meets the limits with 95% certainty.
# 2. **That model does not fit these mice.** The controls already have a non-live risk near 5%, so no dose meets a 1% limit.
#
# Convergence shows that you solved the model. Only a comparison with the data shows whether it was the right model to solve.

# %% [markdown]
# ## Open problems

# %% [markdown]
# **1.** Put the posterior *means* of $\beta$ and $t_1$ into `crossing_dose`. Why is the result not 16.2?
#
# <details><summary>Worked answer</summary>
#
# ```python
# mean_beta, mean_t1, _ = exact.mean
# print((mean_t1 - stats.norm.ppf(0.01)) / mean_beta)
# ```
#
# It is 17.5. The risk at the mean parameters is not the mean of the risks. In its lower tail $\Phi$ curves upward, so a high draw adds more risk than a low draw takes away (*Jensen's inequality*). A **plug-in** estimate ignores that, and here it errs toward too high a dose.
#
# </details>

# %% [markdown]
# **2.** How could the question be changed, so that it has an answer even though 5% of the controls die?
#
# <details><summary>Worked answer</summary>
#
# Limit the risk that the solvent *adds*, and not the total. Toxicologists use the **extra risk**, $[P(d) - P(0)] / [1 - P(0)]$, which is 0 at dose 0 by construction. The dose at which it reaches a chosen value is the *benchmark dose*. It still needs a model that fits. Lesson 8 finds one, and lesson 11 finds the dose.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Crump (1984). A new method for determining allowable daily intakes. *Fundamental and Applied Toxicology* 4, 854–871. Doses from fitted curves and their limits.
# - Cowles (1996). Accelerating Monte Carlo Markov chain convergence for cumulative-link generalized linear models. *Statistics and Computing* 6, 101–111. The slowness that you met here.
#
# Next: [lesson 7](07_faster_mixing.ipynb) derives the two moves, and [lesson 8](08_model_checking.ipynb) repairs the model. To practise on data of your own, try the [homework](homework.ipynb).
