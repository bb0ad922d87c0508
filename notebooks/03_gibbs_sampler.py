# %% [markdown]
# # Lesson 3: The Gibbs sampler
#
# You can draw each unknown given all the others. How does that give the posterior of all of them together? And how do you know when you have drawn enough?
#
# This is step 3 of six. In about **75 minutes** you will learn to:
#
# - write a whole sampler, which lessons 4, 6 and 7 and the homework then run;
# - read a trace plot, and choose a warm-up;
# - see why the chain is slow, from its path and its autocorrelation;
# - judge a run by R-hat and by its effective sample size.

# %%
import numpy as np
import pandas as pd

from ordinal_workbook import plots, widgets
from ordinal_workbook.exercises import ask, check, choose, recall, show_source
from ordinal_workbook.models.simulation import simulate
from ordinal_workbook.samplers import grid, textbook
from ordinal_workbook.samplers.diagnostics import diagnose

# %% [markdown]
# `recall` fetches the functions that you got right in [lesson 2](02_full_conditionals.ipynb), and fills any gap with the workbook's. For data, we simulate a small experiment with 40 fetuses, and throw its $z$ away.

# %%
names = "sample_beta", "sample_t1", "sample_t2", "sample_z"
sample_beta, sample_t1, sample_t2, sample_z = recall(*names)

truth = (-1.0, -1.5, -0.5)
x = np.tile([0, 0.5, 1, 1.5, 2], 8)
_, y = simulate(x, *truth, np.random.default_rng(6))

# %% [markdown]
# ## Going round the circle
#
# Start from any guess at $\beta$, $t_1$ and $t_2$. Then draw each unknown in turn from its full conditional, always using the **newest** values of the others. Your four functions are called like this:
#
# - `sample_z(y, x, beta, t1, t2, rng)`
# - `sample_beta(z, x, rng)`
# - `sample_t1(z, y, rng)` and `sample_t2(z, y, rng)`
#
# One pass through them is a **sweep**, or iteration. Repeating it is **Gibbs sampling**. The current values of all the unknowns are the sampler's *state*. Each state depends only on the one before, so the states form a **Markov chain**, and the method is one kind of *Markov chain Monte Carlo*, or MCMC.

# %% [markdown]
# Why does it work? Suppose that the current state is a fair draw from the posterior. Throw one unknown away and redraw it from its distribution given the rest. The result is still a fair draw. So once the chain has reached the posterior, it stays there: the posterior is its **stationary distribution**. It can also be proved that this chain gets there from any start, though the proof does not say how soon.
#
# <details><summary>The first claim, in symbols</summary>
#
# Split the unknowns into the one being redrawn, $a$, and the rest, $b$. If $(a, b)$ has the posterior density $p(a, b)$, then $b$ alone has density $p(b)$. The new $a'$ is drawn from $p(a' \mid b)$. So the pair $(a', b)$ has density $p(b)\, p(a' \mid b) = p(a', b)$, which is the posterior again.
#
# This needs $b$ to be the *current* value of the rest. With a stale value, the argument fails.
#
# </details>

# %% [markdown]
# ### Explore: one update at a time
#
# **Try** pressing *Next update* eight times, reading what comes next before each press. Then press *Run*, and raise $n$ to 120. **Notice** that the latent responses fence the cutpoints in, and the cutpoints fence them in. With more rows the gaps close up, and the cutpoints barely move.

# %%
widgets.GibbsSteps()

# %% [markdown]
# ### Exercise 3.1: one sweep
#
# Update all four unknowns, and return `z, beta, t1, t2`.


# %%
def sweep(z, beta, t1, t2, x, y, rng):
    """The next state of the chain."""
    ...


check("sweep", sweep)

# %%
rng = np.random.default_rng(3)
one_sweep = choose("sweep", sweep)

state = sample_z(y, x, 0.0, -1.0, 1.0, rng), 0.0, -1.0, 1.0
for number in (1, 2, 3):
    state = one_sweep(*state, x, y, rng)
    print(f"after sweep {number}: beta, t1, t2 =", np.round(state[1:], 2))

# %% [markdown]
# ### Exercise 3.2: a bug hunt
#
# A sampler is a sweep in a loop, with a record of where it has been. Here `step` stands for the sweep: it takes a state and returns the next. The draws from this loop look wonderfully steady. What is wrong with it?


# %%
def run(step, start, sweeps):
    state, draws = start, []
    for _ in range(sweeps):
        state = step(start)
        draws.append(state)
    return np.array(draws)


check("run", run)

# %% [markdown]
# ## The whole sampler
#
# ### Exercise 3.3: your Gibbs sampler
#
# Run one chain from `start`, which holds $(\beta, t_1, t_2)$. Return an array with a row of `beta, t1, t2` for each sweep: the state *after* that sweep. Keep every sweep, and leave the start out.
#
# You may call your `sweep`, or the four functions directly. But `start` has no $z$ in it. Which draw must come first? (To use your `run` as the loop, leave $z$ out of its state.)


# %%
def gibbs(x, y, start, sweeps, rng):
    """One chain, shaped (sweeps, 3)."""
    ...


check("gibbs", gibbs, keep=True)

# %% [markdown]
# From here on, `gibbs` is your saved sampler, with your own full conditionals inside it. Later lessons fetch it in the same way. The workbook's is folded below, for when you have written yours.

# %%
[gibbs] = recall("gibbs")

# %%
show_source(textbook.gibbs)

# %% [markdown]
# We record no $z$, and need not. Ignoring some parts of a draw from the joint posterior leaves a draw from the **marginal** posterior of the rest.

# %% [markdown]
# ## Watch it run

# %%
ask("first_draws")

# %%
first = gibbs(x, y, (0.0, -1.0, 1.0), 1000, rng)

# %% tags=["hide-input"]
# Figure: the traces of one chain
alt = "Each parameter moves from its start toward its true value, then wanders slowly around it."
with plots.figure(alt, panels=3) as axes:
    plots.traces(axes, np.array([first]), truth)
    plots.legend_below(axes[0], [plots.key("true value", plots.TRUTH, linestyle="--")])

# %% [markdown]
# A **trace plot** shows each parameter against the number of the sweep. The early draws say more about our starting guess than about the data. That stretch is the **warm-up**, also called burn-in, and we discard it.

# %% [markdown]
# After it the chain does not settle on one value, and it should not. Its wandering *is* the answer: in the long run it spends time in each region in proportion to that region's posterior probability.
#
# The traces rise and fall together. To see why, follow the chain over the joint posterior of two parameters. The shading is the exact posterior, found with no sampler; lesson 4 shows how.

# %% tags=["hide-input"]
# Figure: the chain's path over the joint posterior
slopes, lows, highs = (
    np.linspace(-2.2, 0.4, 45),
    np.linspace(-3.5, 0.5, 45),
    np.linspace(-1.8, 1.2, 45),
)
mesh = np.meshgrid(slopes, lows, highs, indexing="ij")
density = np.exp(grid.log_posterior(*mesh, *grid.tabulate(x, y))).sum(axis=1)
path = np.vstack([(0.0, -1.0, 1.0), first])

alt = "The posterior of β and t₂ is a tilted ridge. The chain finds it, then creeps along it."
with plots.figure(alt, panels=2, height=360, sharex=True, sharey=True) as axes:
    for ax, sweeps in zip(axes, [60, 1000], strict=True):
        ax.contourf(slopes, highs, density.T / density.max(), np.linspace(0.05, 1, 6), cmap="Blues")
        beta, _, t2 = path[: sweeps + 1].T
        ax.plot(beta, t2, color=plots.SERIES[1], linewidth=1 if sweeps < 100 else 0.3)
        ax.plot(beta[0], t2[0], "o", color=plots.INK, label="start")
        ax.plot(truth[0], truth[2], "X", color=plots.INK, markersize=9, label="truth")
        plots.label(ax, "β", "t₂" if sweeps < 100 else "", f"The first {sweeps:,} sweeps")
    plots.legend_below(axes[0])

# %% [markdown]
# How quickly a chain gets around is called its **mixing**. The posterior is a tilted ridge, since a steeper slope with lower cutpoints explains the same data. The slope takes long strides, but only *across* the ridge. To travel along it the cutpoints must move, and they take tiny steps. From now on we call this the **textbook sampler**, to tell it from faster ones.

# %% [markdown]
# ## Has it converged? R-hat
#
# A run has **converged** when its draws no longer depend on where it began. One chain cannot show that, because a slow drift looks like a plateau. So run several, from **dispersed** starts, placed well apart on purpose, and see whether they come to agree. `run_chains` calls your sampler for each start.

# %%
starts = [(0, -1, 1), (1, 0, 2), (-3, -5, -4), (0, -4, 2)]
chains = textbook.run_chains(gibbs, x, y, starts, 2000, rng)
kept = chains[:, 500:]
kept.shape  # chain, sweep, parameter

# %% tags=["hide-input"]
# Figure: four chains from dispersed starts
alt = "Four chains start far apart, and come together within a few hundred sweeps."
with plots.figure(alt, panels=3) as axes:
    plots.traces(axes, chains, truth, warmup=500)

# %% [markdown]
# Each line is a chain, and the grey stretch is the warm-up. **R-hat** (Gelman and Rubin, 1992) puts a number on their agreement. It compares the spread of all the draws pooled with the spread inside a single chain:
#
# $$\hat R = \sqrt{\frac{\text{variance of all the draws}}{\text{mean variance within a chain}}}$$
#
# If the chains are in different places, pooling adds spread and $\hat R$ is above 1. We want it **under 1.01**.

# %% [markdown]
# ### Exercise 3.4: R-hat
#
# Here `chains` holds the draws of one parameter, with a row for each chain. Gelman and Rubin's own formula differs in its small-sample details, and is accepted too.


# %%
def r_hat(chains):
    """The square root of the pooled variance over the mean within-chain variance."""
    ...


check("r_hat", r_hat)

# %% [markdown]
# The workbook's `diagnose` uses a stricter version (Vehtari and others, 2021). It splits each chain in half, to catch drift, and works with the draws' ranks, so that a few wild values cannot hide a disagreement. Here are both, for $t_1$.

# %%
simple = choose("r_hat", r_hat)
for name, draws in {"first 200 sweeps": chains[:, :200], "after warm-up": kept}.items():
    strict = diagnose(draws).r_hat[1]
    print(f"{name:16}  simple {simple(draws[..., 1]):.2f}   split, by ranks {strict:.2f}")

# %% [markdown]
# Dropping the warm-up helps a great deal, but so short a run seldom gets the strict R-hat under 1.01. In the plot the chains seemed to have met. Yet each has still to cover the ground that the others have.

# %% [markdown]
# ## How much is it worth? ESS
#
# Neighbouring draws are nearly the same. The **autocorrelation** at **lag** $k$, written $\rho_k$, is the correlation between each draw and the one $k$ sweeps later. For independent draws it is 0 at every lag but 0.

# %% tags=["hide-input"]
# Figure: the autocorrelation of each parameter
lags = np.arange(1, 301, 3)
alt = "The autocorrelations fall slowly, and take a hundred sweeps or more to come near zero."
with plots.figure(alt) as ax:
    for i, style in enumerate(["-", "--", ":"]):
        centred = kept[..., i] - kept[..., i].mean()
        rho = [np.mean(centred[:, lag:] * centred[:, :-lag]) / centred.var() for lag in lags]
        ax.plot(lags, rho, style, label=plots.PARAMETERS[i])
    ax.axhline(0, color=plots.MUTED, linewidth=1)
    plots.label(ax, "lag (sweeps)", "autocorrelation")
    plots.legend_below(ax)

# %% [markdown]
# The chain remembers where it was for a hundred sweeps or so. So $N$ draws tell us less than $N$ independent draws would. The **effective sample size**, ESS, is the number of independent draws that would give an equally precise mean:
#
# $$\text{ESS} = \frac{N}{1 + 2(\rho_1 + \rho_2 + \cdots)}.$$
#
# We want it **over 400**.

# %% [markdown]
# ### Exercise 3.5: the effective sample size
#
# `draws` is one chain of one parameter. Estimate its autocorrelations, and return its ESS.
#
# The sum needs care. At long lags the true autocorrelations are 0 and their estimates are pure noise, which would swamp it. Stop before the first estimate that is negative.


# %%
def ess(draws):
    """The number of independent draws that this chain is worth."""
    ...


check("ess", ess)

# %% [markdown]
# Test it where the answer is known. If each state is 0.9 times the last plus noise, then $\rho_k = 0.9^k$. The sum is 9, so 19,000 draws are worth 1,000. Your `run` makes the chain. An ESS is itself an estimate, so expect to be within a fifth or so.


# %%
def decay(state):
    return 0.9 * state + rng.normal()


effective = choose("ess", ess)
toy = choose("run", run)(decay, np.zeros(1), 19_000)
print(f"ESS: {effective(toy.ravel()):.0f}")

# %% [markdown]
# A mean computed from random draws is itself a little off. The typical size of that error is the **Monte Carlo standard error**:
#
# $$\text{Monte Carlo error} = \frac{\text{posterior sd}}{\sqrt{\text{ESS}}}$$
#
# The posterior standard deviation is what the *data* leave uncertain, and only more mice will reduce it. Monte Carlo error is what the *sampler* adds, and more sweeps will. At an ESS of 400 it is a twentieth of the standard deviation.

# %%
summary = pd.DataFrame(index=["beta", "t1", "t2"])
summary["mean"] = kept.mean(axis=(0, 1))
summary["sd"] = kept.std(axis=(0, 1))
summary["ESS, all chains added"] = [round(sum(map(effective, kept[..., i]))) for i in range(3)]
summary["ESS by diagnose"] = diagnose(kept).ess.round().astype(int)
summary["Monte Carlo error"] = summary["sd"] / np.sqrt(summary["ESS by diagnose"])
summary.round(2)

# %% [markdown]
# Six thousand draws are worth a hundred independent ones or so, and often fewer. `diagnose` tends to give the lower figure, because it also counts the chains' disagreement against them. Lesson 4 runs them for long enough.

# %%
ask("low_ess")

# %% [markdown]
# ## What you learned
#
# - A Gibbs sweep draws each unknown from its full conditional, using the newest values of the rest. The posterior is the chain's stationary distribution.
# - Early draws remember the start. Discard them as warm-up.
# - Autocorrelation makes a chain worth fewer draws than it holds.
# - Run several chains from dispersed starts. Ask for R-hat under 1.01 and ESS over 400.
# - These checks show that chains agree with each other. They cannot show that the code is right: four chains with the same bug agree too.

# %% [markdown]
# ## Open problems

# %% [markdown]
# **1.** Derive the formula for the ESS from the variance of the mean of $N$ correlated draws.
#
# <details><summary>Worked answer</summary>
#
# The variance of a sum is the sum of all the covariances. If each draw has variance $\sigma^2$, there are $N$ terms of $\sigma^2$, and $2(N - k)$ terms of $\sigma^2 \rho_k$ at each lag. So
#
# $$\text{Var}(\text{mean}) = \frac{\sigma^2}{N} \Big[1 + 2 \sum_k \Big(1 - \frac kN\Big) \rho_k\Big].$$
#
# In a long run $k/N$ is tiny wherever $\rho_k$ matters. Set the result equal to $\sigma^2 / \text{ESS}$. The bracket is called the *integrated autocorrelation time*.
#
# </details>

# %% [markdown]
# **2.** Measure the dose from the middle, as `x - 1`. The posterior of $\beta$ stays the same. What happens to the mixing, and why?
#
# <details><summary>Worked answer</summary>
#
# ```python
# for doses in (x, x - 1):
#     draws = textbook.run_chains(gibbs, doses, y, starts, 4000, rng)[:, 500:]
#     print(diagnose(draws).ess.round())
# ```
#
# The ESS of $\beta$ is more than ten times as large. The cutpoints now describe the middle dose, where a change of slope moves nothing, so the ridge is no longer tilted. This is **centring**, the simplest *reparameterisation*. The cutpoints are still fenced in.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Casella and George (1992). Explaining the Gibbs sampler. *The American Statistician* 46, 167–174.
# - Hoff (2009). *A First Course in Bayesian Statistical Methods*. Springer. Gibbs sampling, its diagnostics, and this model.
# - Gelman and Rubin (1992). Inference from iterative simulation using multiple sequences. *Statistical Science* 7, 457–472.
# - Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021). Rank-normalization, folding, and localization. *Bayesian Analysis* 16, 667–718. The source of 1.01 and 400.
#
# Next: [lesson 4, recover the truth](04_recovery.ipynb).
