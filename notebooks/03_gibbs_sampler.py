# %% [markdown]
# # Step 3: the Gibbs sampler
#
# You can draw each unknown given all the others. How does that give the posterior of all of them together? And how do you know when you have drawn enough?
#
# In about **35 minutes** you will learn to:
#
# - join the four full conditionals into a sampler;
# - read a trace plot, and choose a warm-up;
# - judge a run by R-hat and by its effective sample size.

# %%
try:
    import numpy as np

    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, recall
    from ordinal_workbook.models.simulation import simulate
    from ordinal_workbook.progress import progress
    from ordinal_workbook.samplers.diagnostics import diagnose
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(3)

# %% [markdown]
# `recall` fetches the functions that you got right in [step 2](02_full_conditionals.ipynb), and fills any gap with the workbook's. If yours prove slow, add `mine=False`.

# %%
sample_beta, sample_t1, sample_t2, sample_z = recall(
    "sample_beta", "sample_t1", "sample_t2", "sample_z"
)

# %% [markdown]
# ## Going round the circle
#
# Start from any guess at $\beta$, $t_1$ and $t_2$. Then draw each unknown in turn from its full conditional, always using the **newest** values of the others:
#
# 1. `sample_z(y, x, beta, t1, t2, rng)`
# 2. `sample_beta(z, x, rng)`
# 3. `sample_t1(z, y, rng)`
# 4. `sample_t2(z, y, rng)`
#
# One pass through the list is a **sweep**. Repeating it is **Gibbs sampling**. The sequence of states is called a **chain**, and since each state depends only on the one before, the method is one kind of *Markov chain Monte Carlo*, or MCMC.

# %% [markdown]
# Why does it work? Suppose that the current state is a fair draw from the posterior. Throw one unknown away and redraw it from its distribution given the rest. The result is still a fair draw. So once the chain has reached the posterior, it stays there. It can also be proved that this chain gets there from any start, though the proof does not say how soon.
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
# ### Exercise: one sweep
#
# Update all four unknowns, with the four functions listed above, and return `z, beta, t1, t2`.


# %%
def sweep(z, beta, t1, t2, x, y, rng):
    """The next state of the chain."""
    ...


check("sweep", sweep)

# %% [markdown]
# ### Exercise: a bug hunt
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
# Here are the sweep and the loop written out together, calling the four functions of step 2. We record only the three parameters. The $z$ were a means to an end.


# %%
def gibbs(x, y, start, sweeps, rng):
    """A row of (beta, t1, t2) for each sweep."""
    beta, t1, t2 = start
    draws = np.empty((sweeps, 3))
    for i in progress(range(sweeps), delay=2, leave=False):
        z = sample_z(y, x, beta, t1, t2, rng)
        beta = sample_beta(z, x, rng)
        t1 = sample_t1(z, y, rng)
        t2 = sample_t2(z, y, rng)
        draws[i] = beta, t1, t2
    return draws


# %% [markdown]
# `progress` only adds a progress bar when the loop is slow. For data, we repeat the simulated experiment of step 1, and throw its $z$ away.

# %%
truth = (-1.0, -1.5, -0.5)
x = np.tile([0, 0.5, 1, 1.5, 2], 40)
_, y = simulate(x, *truth, rng)

# %%
ask("first_draws")

# %% [markdown]
# A **trace plot** shows each parameter against the number of the sweep.

# %%
first = gibbs(x, y, start=(0, -1, 1), sweeps=1000, rng=rng)

with plots.figure(
    "Each parameter slides slowly from its start toward its true value, then wanders.", panels=3
) as axes:
    plots.traces(axes, np.array([first]), truth)
    plots.legend_below(axes[0], [plots.key("true value", plots.TRUTH, linestyle="--")])

# %% [markdown]
# The first few hundred draws say more about our starting guess than about the data. That stretch is the **warm-up**, also called burn-in, and we discard it.
#
# After it the chain does not settle on one value, and it should not. Its wandering *is* the answer: it spends time in each region in proportion to that region's posterior probability. How quickly it gets around is called its **mixing**. This chain mixes slowly. From now on we call it the **textbook sampler**, to tell it from faster ones.

# %% [markdown]
# ## Has it converged? R-hat
#
# A run has **converged** when its draws no longer depend on where it began. One chain cannot show that, because a slow drift looks like a plateau. So run several, from **dispersed** starts, placed well apart on purpose, and see whether they come to agree.

# %%
starts = [(0, -1, 1), (1, 0, 2), (-3, -4, -3), (0, -4, 2)]
chains = np.array([gibbs(x, y, start, 3000, rng) for start in starts])

with plots.figure(
    "Four chains start far apart and come together within about a thousand sweeps.", panels=3
) as axes:
    plots.traces(axes, chains, truth, warmup=1500)

# %% [markdown]
# Each colour is a chain, and the grey half is the warm-up. The array `chains` is shaped (chain, sweep, parameter).
#
# **R-hat** puts a number on their agreement. It compares the spread of all the draws pooled with the spread inside a single chain:
#
# $$\hat R = \sqrt{\frac{\text{variance of all the draws together}}{\text{mean of the variances within each chain}}}$$
#
# If the chains are in different places, pooling adds spread and $\hat R$ is above 1. We want it **under 1.01**.

# %% [markdown]
# ### Exercise: R-hat
#
# Here `chains` holds the draws of one parameter, with a row for each chain.


# %%
def r_hat(chains):
    """The square root of the pooled variance over the mean within-chain variance."""
    ...


check("r_hat", r_hat)

# %% [markdown]
# The workbook's `diagnose` uses a stricter version of this idea. It splits each chain in half, to catch drift, and works with the draws' ranks, so that a few wild values cannot hide a disagreement.

# %%
print("R-hat for beta, t1, t2")
print("  first 300 sweeps:", diagnose(chains[:, :300]).r_hat.round(2))
print("  after warm-up:   ", diagnose(chains[:, 1500:]).r_hat.round(2))

# %% [markdown]
# Dropping the warm-up helps a great deal, but all three are still well above 1.01. In the plot the chains seemed to have met. The number says that each has yet to cover the ground that the others have.

# %% [markdown]
# ## How much is it worth? ESS
#
# Neighbouring draws are nearly the same, so 6,000 of them tell us less than 6,000 independent draws would. The **effective sample size**, ESS, is the number of independent draws that would give an equally precise mean. We want it **over 400**.
#
# A mean computed from random draws is itself a little off. The typical size of that error is the **Monte Carlo error**:
#
# $$\text{Monte Carlo error} = \frac{\text{posterior standard deviation}}{\sqrt{\text{ESS}}}$$
#
# The posterior standard deviation is what the *data* leave uncertain, and only more mice will reduce it. Monte Carlo error is what the *sampler* adds, and more sweeps will. At an ESS of 400 it is a twentieth of the standard deviation.

# %%
kept = chains[:, 1500:]
ess, sd = diagnose(kept).ess, kept.std(axis=(0, 1))

for i, name in enumerate(["beta", "t1", "t2"]):
    error = sd[i] / np.sqrt(ess[i])
    print(
        f"{name:4}  mean {kept[..., i].mean():.2f}   sd {sd[i]:.2f}   ESS {ess[i]:3.0f}   Monte Carlo error {error:.3f}"
    )

# %% [markdown]
# Six thousand draws are worth a few dozen independent ones at most. Those are the narrow gaps from the explorer at work. Step 4 runs the chains for long enough.

# %%
ask("low_ess")

# %% [markdown]
# ## What you learned
#
# - A Gibbs sweep draws each unknown from its full conditional, using the newest values of the rest.
# - Early draws remember the start. Discard them as warm-up.
# - Run several chains from dispersed starts. Ask for R-hat under 1.01 and ESS over 400.
# - These checks show that chains agree with each other. They cannot show that the code is right: four chains with the same bug agree too.
#
# Next: [Step 4, recover the truth](04_recovery.ipynb).
