# %% [markdown]
# # Lesson 7: faster mixing
#
# In step 6, 1.4 million sweeps were worth only several hundred independent draws. Why is a correct sampler so slow, and why does more data make it worse? Once you see the cause, two short functions make it over a hundred times better.
#
# In about **40 minutes** you will learn to:
#
# - explain why the textbook sampler slows down as $n$ grows;
# - add a shift move and a rescale move, and check that they keep the posterior;
# - do without the latent responses altogether, as `ow.sample` does.

# %%
try:
    import numpy as np
    import pandas as pd
    from scipy import stats

    import ordinal_workbook as ow
    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, choose
    from ordinal_workbook.models.simulation import even_doses, simulate
    from ordinal_workbook.samplers.conditionals import sample_beta, sample_t1, sample_t2, sample_z
    from ordinal_workbook.samplers.diagnostics import diagnose
    from ordinal_workbook.samplers.grid import exact_posterior
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(7)

# %% [markdown]
# ## Short steps on a long road
#
# Two lengths matter. A cutpoint's *step* is at most the gap between the neighbouring $z$. The *road* that it must cover is its posterior, whose width is the posterior standard deviation. Measure both for $t_1$, in simulated experiments of growing size.

# %%
sizes, gaps, widths = [50, 200, 800, 3200, 12800], [], []
for n in sizes:
    x = even_doses(n)
    experiments = [simulate(x, -1.0, -1.5, -0.5, rng) for _ in range(200)]
    gaps.append(np.mean([z[y == 1].min() - z[y == 0].max() for z, y in experiments]))
    widths.append(exact_posterior(x, experiments[0][1]).sd[1])

# %%
with plots.figure("As n grows, the gap shrinks much faster than the posterior does.") as ax:
    ax.loglog(sizes, widths, "o-", label="the road: posterior sd of t₁")
    ax.loglog(sizes, gaps, "o-", label="the step: mean gap")
    plots.label(ax, "rows n", "length on the latent axis")
    plots.legend_below(ax)

# %% [markdown]
# The posterior narrows like $1/\sqrt{n}$, but the gap closes like $1/n$. So the road is about $\sqrt{n}$ steps long. And the chain does not march down it: it takes a *random walk*, stepping either way, which needs about $k^2$ steps to get $k$ steps from where it began.

# %%
ask("sweeps_needed")

# %% [markdown]
# To score samplers fairly we use the mouse data, start each chain at the exact posterior mean so that there is no warm-up, and give each the same 10,000 sweeps. A repair must pass two tests: a higher ESS, and *the same posterior*.

# %%
table = ow.read_table("../data/mice.csv").set_index("Concentration")
cells = table.to_numpy().ravel()
x = np.repeat(np.repeat(table.index.to_numpy(), 3), cells)
y = np.repeat(np.tile([0, 1, 2], 5), cells)
exact = exact_posterior(x, y)


# %%
def gibbs(moves, sweeps=10_000):
    """The textbook sweep, followed by any extra moves."""
    beta, t1, t2 = exact.mean
    draws = np.empty((sweeps, 3))
    for i in range(sweeps):
        z = sample_z(y, x, beta, t1, t2, rng)
        beta, t1, t2 = sample_beta(z, x, rng), sample_t1(z, y, rng), sample_t2(z, y, rng)
        for move in moves:
            z, beta, t1, t2 = move(z, beta, t1, t2, x, rng)
        draws[i] = beta, t1, t2
    return draws


runs = {"textbook": np.array([gibbs(moves=[]) for _ in range(4)])}

# %% [markdown]
# ## Repair 1: shift everything
#
# The cutpoints are stuck because the $z$ fence them in. So move them *together*: add one number $c$ to every $z_i$ and to both cutpoints. No row changes level, however large $c$ is.
#
# Which $c$? Treat it as one more unknown, and use the recipe of step 2: keep the factors of the posterior that change with $c$. The flat prior and the factors $\mathbf{1}[\ldots]$ do not. Writing $r_i = z_i - \beta x_i$ for the **residuals**, what is left is
#
# $$p(c) \propto \exp\Big(-\tfrac12 \sum_i (r_i + c)^2\Big), \qquad \text{so} \qquad c \sim N(-\bar r,\ 1/n),$$
#
# where $\bar r$ is the mean residual. The standard deviation of $c$ is $1/\sqrt{n}$: a step that shrinks only as fast as the road does.

# %% [markdown]
# ### Exercise: the shift move
#
# Draw $c$, and return the moved `z, beta, t1, t2`. Make a new array for `z`, and leave the old one as it was.


# %%
def shift(z, beta, t1, t2, x, rng):
    """Add one random amount to every z and to both cutpoints."""
    ...


check("shift", shift)

# %% [markdown]
# ## Repair 2: stretch everything
#
# A shift cannot change the *distance* between the cutpoints, so that still crawls. The second move multiplies every $z_i$, the slope and both cutpoints by one number $h > 0$. Again no row changes level. The right distribution for $h$ is
#
# $$h^2 \sim \frac{\chi^2_{n+3}}{S}, \qquad S = \sum_i r_i^2 + \frac{\beta^2}{10}.$$
#
# Here $\chi^2_k$ is the **chi-squared** distribution with $k$ *degrees of freedom*: the sum of $k$ squared standard normals. NumPy draws it with `rng.chisquare(k)`.

# %% [markdown]
# <details><summary>The derivation: where n + 3 comes from</summary>
#
# Multiplying by $h$ multiplies every residual and $\beta$ by $h$, so the normal factors and the prior become $\exp(-h^2 S / 2)$.
#
# Unlike a shift, a stretch changes volumes. Think of the state as a point in a space of $d = n + 3$ dimensions, described by its direction from the origin and its distance. The move keeps the direction and redraws the distance. A shell at $h$ times the present distance has $h^{d-1}$ times the area, so
#
# $$p(h) \propto h^{\,n+2} \exp(-h^2 S / 2).$$
#
# Put $u = h^2 S$. Then $p(u) \propto u^{(n+3)/2 - 1} e^{-u/2}$, which is the $\chi^2_{n+3}$ density. So both moves are ordinary Gibbs draws, made along a new direction.
#
# </details>

# %% [markdown]
# ### Exercise: the rescale move
#
# Draw $h$, apply it, and return `z, beta, t1, t2`.


# %%
def rescale(z, beta, t1, t2, x, rng):
    """Multiply every z, the slope and both cutpoints by one random factor."""
    ...


check("rescale", rescale)

# %%
moves = [choose("shift", shift), choose("rescale", rescale)]
runs["shift"] = np.array([gibbs(moves[:1]) for _ in range(4)])
runs["shift and rescale"] = np.array([gibbs(moves) for _ in range(4)])

# %%
alt = "The shift frees t₁, but the distance between the cutpoints creeps until it is rescaled too."
with plots.figure(alt, panels="ABC;DEF", height=400, sharex=True) as axes:
    for column, (name, draws) in enumerate(runs.items()):
        _, t1, t2 = draws[0, :1000].T
        top, bottom = axes[column], axes[column + 3]
        top.plot(t1, color=plots.SERIES[column], linewidth=0.8)
        bottom.plot(t2 - t1, color=plots.SERIES[column], linewidth=0.8)
        plots.label(top, "", "" if column else "t₁", name)
        top.set_ylim(-2.75, -2.1)
        bottom.set(ylim=(0.5, 0.9), xlabel="sweep", ylabel="" if column else "t₂ − t₁")

# %% [markdown]
# These are the first 1,000 sweeps of one chain. The shift frees $t_1$, in the top row, but leaves the distance between the cutpoints creeping. The rescale move speeds that up too, and $t_1$ becomes a healthy blur.

# %% [markdown]
# ## Repair 3: do without z
#
# We brought in the $z$ to make the full conditionals easy, and they are what slows us down. But step 4 computed the posterior with no $z$ at all: the probability of a level is an area under the bell, which already adds up over every $z$ that the fetus might have had. That is called **integrating out** $z$. It needs only the 15 counts.


# %%
def log_posterior(points):
    """For each row of (beta, t1, t2), the log posterior up to a constant."""
    beta, t1, t2 = points.T[:, :, None]
    mean = beta * table.index.to_numpy()
    below_t1, below_t2 = stats.norm.cdf(t1 - mean), stats.norm.cdf(t2 - mean)
    chances = np.stack([below_t1, below_t2 - below_t1, 1 - below_t2], axis=-1)
    logs = np.log(np.maximum(chances, 1e-300))
    return (table.to_numpy() * logs).sum(axis=(1, 2)) - points[:, 0] ** 2 / 20


# %% [markdown]
# We cannot draw from this density directly, but we can evaluate it, and that is all that the **Metropolis–Hastings** method needs. Draw a candidate from a **proposal**, an easy distribution that is roughly like the posterior. Give each point a *weight*,
#
# $$w = \frac{\text{posterior density}}{\text{proposal density}},$$
#
# which is high where the proposal visits too seldom. Move to the candidate with probability $w_\text{new} / w_\text{now}$, or for certain if that is above 1. Otherwise stay, and record the current point again. Lingering on the high weights makes up exactly for the proposal's errors.
#
# <details><summary>Why that is exact</summary>
#
# Let $p$ be the posterior and $q$ the proposal, so $p = w q$. If the chain is at the posterior, the flow from $a$ to $b$ is $p(a)\, q(b) \min(1, w_b / w_a) = q(a)\, q(b) \min(w_a, w_b)$. That is the same with $a$ and $b$ swapped. Every flow is balanced by its reverse, so the distribution does not change.
#
# </details>

# %% [markdown]
# ### Exercise: move or stay
#
# You are given the *logarithms* of the two weights, which may be near $-900$. Return `True` to move.


# %%
def accept(log_weight_new, log_weight_now, rng):
    """True with probability min(1, new weight / current weight)."""
    ...


check("accept", accept)

# %% [markdown]
# For the proposal we take a Student *t* distribution, which is like a normal with heavier tails, and give it the mean and covariance of the last run. No candidate depends on where the chain is, so NumPy can score them all at once.

# %%
should_move = choose("accept", accept)
pilot = runs["shift and rescale"].reshape(-1, 3)
proposal = stats.multivariate_t(pilot.mean(axis=0), np.cov(pilot.T), df=20, seed=rng)


def metropolis(sweeps=10_000):
    candidates = proposal.rvs(sweeps)
    log_weights = log_posterior(candidates) - proposal.logpdf(candidates)
    now, path = 0, []
    for new in range(sweeps):
        now = new if should_move(log_weights[new], log_weights[now], rng) else now
        path.append(now)
    return candidates[path]


runs["z integrated out"] = np.array([metropolis() for _ in range(4)])

# %%
ask("poor_proposal")

# %% [markdown]
# ## The race
#
# Each sampler is judged by its worst parameter. The second column is the error of the mean in units of Monte Carlo error, which should be no more than 2 or 3. The third should be near 1.


# %%
def score(draws):
    ess, flat = diagnose(draws).ess, draws.reshape(-1, 3)
    errors = (flat.mean(axis=0) - exact.mean) / (exact.sd / np.sqrt(ess))
    ratios = flat.std(axis=0) / exact.sd
    return 1000 * ess.min() / len(flat), np.abs(errors).max(), ratios[np.abs(ratios - 1).argmax()]


columns = ["ESS per 1,000 sweeps", "error of mean", "sd / exact sd"]
scores = pd.DataFrame([score(draws) for draws in runs.values()], list(runs), columns)
scores.round(dict(zip(columns, [1, 1, 2], strict=True)))

# %% [markdown]
# All four agree with the exact mean. The textbook run understates the spread, because in 40,000 sweeps it has not yet covered the posterior; the repaired ones get it right. The shift alone is not enough, because a chain is as slow as its slowest direction. With both moves the sampler is over a hundred times as efficient, for a few more lines. Without $z$ most draws are as good as independent, and each costs 15 terms in place of 1,435.
#
# `ow.sample` uses that last method, and builds its proposal from the posterior's peak and curvature. Where no such proposal fits, it changes to a method that follows the posterior's slope ([the reference](../docs/reference.md) has the details).

# %% [markdown]
# ### Explore: a race as n grows
#
# **Try** $n = 50$ and press *Run*. Then do the same at $n = 2000$. The grey band holds 95% of the posterior. **Notice** that the textbook sampler's steps shrink to almost nothing, while the other two stride as far as ever.

# %%
widgets.SamplerRace()

# %% [markdown]
# ## What you learned
#
# - Gibbs sampling is slow when unknowns pin each other down. Here the steps shrink like $1/n$ and the posterior only like $1/\sqrt{n}$.
# - Moving the tied unknowns together frees them. Integrating some out is better still.
# - A faster sampler is worthless unless it keeps the posterior. Test each repair against an exact answer.
#
# None of this changes the dose, or mends the model's poor fit. Next: [lesson 8, checking the model](08_model_checking.ipynb).
