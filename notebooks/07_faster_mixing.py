# %% [markdown]
# # Lesson 7: Faster mixing
#
# In lesson 6, 24,000 draws from a correct sampler were worth about ten independent draws. Why is it so slow, and why does more data make it worse? Once you see the cause, two short functions make it a hundred or more times as efficient.
#
# In about **85 minutes** you will learn to:
#
# - explain why the textbook sampler slows down as $n$ grows;
# - derive a shift move and a rescale move, and check that they keep the posterior;
# - state the Metropolis–Hastings method, and use it with three kinds of proposal;
# - do without the latent responses altogether, as `ow.sample` does.

# %%
import numpy as np
import pandas as pd
from scipy import stats

from ordinal_workbook import plots, widgets
from ordinal_workbook.course import bundled
from ordinal_workbook.exercises import ask, check, choose, recall, show_source
from ordinal_workbook.models.simulation import even_doses, simulate
from ordinal_workbook.samplers import grid, metropolis, repairs
from ordinal_workbook.samplers.diagnostics import diagnose
from ordinal_workbook.samplers.textbook import run_chains

# %% [markdown]
# ## Short steps on a long road
#
# Two lengths matter. A cutpoint's *step* is at most the gap between the neighbouring $z$. The *road* that it must cover is its posterior, whose width is the posterior standard deviation. Measure both for $t_1$, in simulated experiments of growing size.

# %%
rng = np.random.default_rng(7)
sizes = [50, 200, 800, 3200, 12800]
gaps, widths = [], []
for n in sizes:
    x = even_doses(n)
    experiments = [simulate(x, -1.0, -1.5, -0.5, rng) for _ in range(200)]
    gaps.append(np.mean([z[y == 1].min() - z[y == 0].max() for z, y in experiments]))
    _, y = experiments[0]
    widths.append(grid.exact_posterior(x, y).sd[1])

# %% tags=["hide-input"]
# Figure: the step and the road
with plots.figure("As n grows, the gap shrinks much faster than the posterior does.") as ax:
    ax.loglog(sizes, widths, "o-", label="the road: posterior sd of t₁")
    ax.loglog(sizes, gaps, "s--", label="the step: mean gap")
    plots.label(ax, "rows n", "length on the latent axis")
    plots.legend_below(ax)

# %% [markdown]
# The posterior narrows like $1/\sqrt{n}$, but the gap closes like $1/n$. So the road is about $\sqrt{n}$ steps long. And the chain does not march down it: it takes a **random walk**, stepping either way, which needs about $k^2$ steps to get $k$ steps from where it began.

# %%
ask("sweeps_needed")

# %% [markdown]
# To score samplers fairly we use the mouse data, and start four chains at the exact posterior mean, so that there is no warm-up. A repair must pass two tests: a higher ESS, and *the same posterior*. Your own sampler sets the mark.

# %%
gibbs, to_rows = recall("gibbs", "to_rows")

table = bundled("mice").set_index("Concentration")
doses, counts = table.index.to_numpy(), table.to_numpy()
x, y = to_rows(doses, counts)
exact = grid.exact_posterior(x, y)

starts = [exact.mean] * 4
runs = {"textbook": run_chains(gibbs, x, y, starts, 4000, rng)}

# %% [markdown]
# ## Repair 1: shift everything
#
# The cutpoints are stuck because the $z$ fence them in. So move them *together*: add one number $c$ to every $z_i$ and to both cutpoints. No row changes level, however large $c$ is. But unlike lesson 0's shift, this one leaves the means $\beta x_i$ behind, so some values of $c$ are more plausible than others.
#
# Which $c$? Treat it as one more unknown, and use the recipe of lesson 2: keep the factors of the posterior that change with $c$. The flat prior and the factors $\mathbf{1}[\ldots]$ do not. Writing $r_i = z_i - \beta x_i$ for the **residuals**, what is left is
#
# $$p(c) \propto \exp\Big(-\tfrac12 \sum_i (r_i + c)^2\Big).$$

# %% [markdown]
# ### Exercise 7.1: the shift move
#
# Finish the recipe: what distribution is that? Draw $c$ from it, and return the moved `z, beta, t1, t2`. Make a new array for `z`, and leave the old one as it was.


# %%
def shift(z, beta, t1, t2, x, rng):
    """Add one random amount to every z and to both cutpoints."""
    ...


check("shift", shift)

# %%
moves = [choose("shift", shift)]
runs["shift"] = run_chains(repairs.with_moves(gibbs, moves), x, y, starts, 4000, rng)

# %% [markdown]
# ## Repair 2: stretch everything
#
# A shift cannot change the *distance* between the cutpoints, so that still crawls. The second move, the *rescale*, multiplies every $z_i$, the slope and both cutpoints by one number $h > 0$. Again no row changes level. The right distribution for $h$ is
#
# $$h^2 \sim \frac{\chi^2_{n+3}}{S}, \qquad S = \sum_i r_i^2 + \frac{\beta^2}{10}.$$
#
# Here $\chi^2_k$ is the **chi-squared** distribution with $k$ *degrees of freedom*: the sum of $k$ squared standard normals. NumPy draws it with `rng.chisquare(k)`.

# %% [markdown]
# Both moves are Gibbs draws, made along a new direction. Liu and Sabatti (2000) give the general rule, and call it the **generalised Gibbs sampler**.
#
# <details><summary>The derivation: where n + 3 comes from</summary>
#
# Multiplying by $h$ multiplies every residual and $\beta$ by $h$, so the normal factors and the prior become $\exp(-h^2 S / 2)$.
#
# Unlike a shift, a stretch changes volumes, by a factor called the **Jacobian**. Think of the state as a point in a space of $d = n + 3$ dimensions, described by its direction from the origin and its distance. The move keeps the direction and redraws the distance. A shell at $h$ times the present distance has $h^{d-1}$ times the area, so
#
# $$p(h) \propto h^{\,n+2} \exp(-h^2 S / 2).$$
#
# Put $u = h^2 S$. Then $p(u) \propto u^{(n+3)/2 - 1} e^{-u/2}$, which is the $\chi^2_{n+3}$ density.
#
# </details>

# %% [markdown]
# ### Exercise 7.2: the rescale move
#
# Draw $h$, apply it, and return `z, beta, t1, t2`.


# %%
def rescale(z, beta, t1, t2, x, rng):
    """Multiply every z, the slope and both cutpoints by one random factor."""
    ...


check("rescale", rescale)

# %%
moves = [choose("shift", shift), choose("rescale", rescale)]
runs["shift and rescale"] = run_chains(repairs.with_moves(gibbs, moves), x, y, starts, 4000, rng)

# %% tags=["hide-input"]
# Figure: what each move frees
alt = "The shift frees t₁, but the distance between the cutpoints creeps until it is rescaled too."
with plots.figure(alt, panels="ABC;DEF", height=400, sharex=True) as axes:
    for column, name in enumerate(["textbook", "shift", "shift and rescale"]):
        _, t1, t2 = runs[name][0, :1000].T
        top, bottom = axes[column], axes[column + 3]
        top.plot(t1, color=plots.SERIES[column], linewidth=0.8)
        bottom.plot(t2 - t1, color=plots.SERIES[column], linewidth=0.8)
        plots.label(top, "", "" if column else "t₁", name)
        top.set_ylim(-2.75, -2.1)
        bottom.set(ylim=(0.5, 0.9), xlabel="sweep", ylabel="" if column else "t₂ − t₁")

# %% [markdown]
# These are the first 1,000 sweeps of one chain. The shift frees $t_1$, in the top row, but leaves the distance between the cutpoints creeping. With the rescale move too, $t_1$ is a healthy blur. The distance moves faster, though it is still the slowest direction.

# %%
show_source(repairs.shift, repairs.rescale, repairs.with_moves)

# %% [markdown]
# ## Repair 3: do without z
#
# We brought in the $z$ to make the full conditionals easy, and they are what slows us down. But lesson 4 computed the posterior with no $z$ at all: the probability of a level is an area under the bell, which already adds up over every $z$ that the fetus might have had.
#
# That is called **integrating out** $z$, or *collapsing*. What is left is the marginal posterior of the parameters, and it needs only the 15 counts.


# %%
def log_density(points):
    """The log posterior of one (beta, t1, t2), or of each row of them."""
    beta, t1, t2 = np.atleast_2d(points).T
    return grid.log_posterior(beta, t1, t2, doses, counts).squeeze()


print(f"{log_density(exact.mean):.1f}")

# %% [markdown]
# ## Metropolis–Hastings
#
# We cannot draw from this density $p$ directly, but we can evaluate it. That is all that the **Metropolis–Hastings** method needs. From the current point, draw a candidate from any **proposal** distribution, $q(\text{new} \mid \text{now})$. Give each of the two points a *weight*:
#
# $$w_\text{new} = \frac{p(\text{new})}{q(\text{new} \mid \text{now})}, \qquad w_\text{now} = \frac{p(\text{now})}{q(\text{now} \mid \text{new})}.$$
#
# Move to the candidate with probability $\min(1,\ w_\text{new} / w_\text{now})$. Otherwise stay, and record the current point again.

# %% [markdown]
# A weight is high where the proposal offers a point too seldom, and lingering there makes up exactly for that. The unknown constant in $p$ cancels in the ratio.
#
# <details><summary>Why that is exact: detailed balance</summary>
#
# Suppose that the chain is at the posterior. The flow of probability from $a$ to $b$ is the chance of being at $a$, proposing $b$ and accepting it:
#
# $$
# \begin{aligned}
# & p(a)\, q(b \mid a) \min\Big(1, \frac{p(b)\, q(a \mid b)}{p(a)\, q(b \mid a)}\Big) \\
# &= \min\big(p(a)\, q(b \mid a),\ p(b)\, q(a \mid b)\big).
# \end{aligned}
# $$
#
# That is the same with $a$ and $b$ swapped. Every flow is matched by its reverse, which is called **detailed balance**. So the distribution does not change: the posterior is stationary.
#
# </details>

# %% [markdown]
# ### Exercise 7.3: move or stay
#
# You are given the *logarithms* of the two weights, which may be near $-900$. Return `True` to move.


# %%
def accept(log_weight_new, log_weight_now, rng):
    """True with probability min(1, new weight / current weight)."""
    ...


check("accept", accept)

# %% [markdown]
# ### A random-walk proposal
#
# The simplest proposal adds a normal step to the current point. A step and its reverse are equally likely, so $q$ cancels, and the weights are just the densities. This case is **random-walk Metropolis**.
#
# The steps should be shaped like the posterior. We take the covariance of the last run, as a *pilot*, and double it.

# %%
should_move = choose("accept", accept)
pilot = runs["shift and rescale"].reshape(-1, 3)


def random_walk(now, draws):
    log_now, path = log_density(now), []
    for step in rng.multivariate_normal([0, 0, 0], 2 * np.cov(pilot.T), draws, method="cholesky"):
        log_new = log_density(now + step)
        if should_move(log_new, log_now, rng):
            now, log_now = now + step, log_new
        path.append(now)
    return path


runs["random walk"] = np.array([random_walk(start, 2000) for start in starts])

# %% [markdown]
# ### An independence proposal
#
# A proposal may instead ignore the current point, and aim at the whole posterior. This case is the **independence sampler**, and now $q$ does not cancel. We use a Student *t* distribution, which is like a normal with heavier tails, centred on the pilot's mean and shaped by its covariance. No candidate depends on the chain, so NumPy can weigh them all at once.

# %%
proposal = stats.multivariate_t(pilot.mean(axis=0), np.cov(pilot.T), df=20)
chains = [metropolis.independence_sampler(log_density, proposal, 4000, rng) for _ in range(4)]
runs["independence"] = np.array(chains)

for name in ("random walk", "independence"):
    moved = np.diff(runs[name][..., 0]) != 0
    print(f"{name}: acceptance rate {moved.mean():.0%}")

# %%
show_source(metropolis)

# %%
ask("poor_proposal")

# %% [markdown]
# ### Exercise 7.4: a proposal that is not symmetric
#
# Some parameters must be positive, such as the distance between two cutpoints. A natural proposal for one is `new = now * np.exp(rng.normal())`, which can never go below 0.
#
# Write one Metropolis–Hastings step with that proposal, and return the chain's next value. `log_density` takes one number. You will need to work out $q(\text{new} \mid \text{now})$.


# %%
def positive_step(now, log_density, rng):
    """The next value of a chain on the positive numbers."""
    ...


check("positive_step", positive_step)

# %% [markdown]
# Try it on a density whose answer we know. The gamma distribution with shape 3 has a mean of 3. A step that treated this proposal as symmetric would give 2.


# %%
def log_gamma_density(value):
    return 2 * np.log(value) - value


step = choose("positive_step", positive_step)
values = [1.0]
for _ in range(20_000):
    values.append(step(values[-1], log_gamma_density, rng))
print(f"mean: {np.mean(values):.1f}")

# %% [markdown]
# ## The race
#
# Each sampler is judged by its worst parameter. The error of the mean is in units of Monte Carlo error, and should be no more than about 3. The ratio of the standard deviations should be near 1.

# %%
scores = {}
for name, chains in runs.items():
    ess, draws = diagnose(chains).ess, chains.reshape(-1, 3)
    errors = (draws.mean(axis=0) - exact.mean) / (exact.sd / np.sqrt(ess))
    ratios = draws.std(axis=0) / exact.sd
    scores[name] = {
        "ESS per 1,000 draws": float(f"{1000 * ess.min() / len(draws):.2g}"),
        "error of the mean": np.abs(errors).max().round(1),
        "sd / exact sd": ratios[np.abs(ratios - 1).argmax()].round(2),
    }
pd.DataFrame(scores).T

# %% [markdown]
# The first two rows have not converged, so their figures are rough. The textbook sampler tends to understate the spread, having yet to cover the posterior. The shift alone is not enough, because a chain is as slow as its slowest direction.
#
# With both moves the ESS is a hundred or more times the textbook's, for about twice the work a sweep. The random walk does about as well, and needs no full conditionals. The independence sampler is best by far: most of its draws are as good as independent.

# %% [markdown]
# It wins because this posterior is nearly normal, so one proposal can match all of it. `ow.sample` tries that method first, and builds its proposal from the posterior's peak and curvature. Where no such proposal fits, it changes to **Hamiltonian Monte Carlo**, which follows the posterior's gradient, as Stan and PyMC do.
#
# You can also mix methods. Cowles (1996) keeps the Gibbs draws of $z$ and $\beta$, and moves the cutpoints by Metropolis–Hastings with $z$ integrated out. [Lesson 14](14_general_sampler.ipynb) does the same.

# %% [markdown]
# ### Explore: a race as n grows
#
# **Try** dragging $n$ from 50 up to 2,000. *Run* replays the race. The grey band holds 95% of the posterior. **Notice** that the textbook sampler's steps shrink to almost nothing, while the other two stride as far as ever.

# %%
widgets.SamplerRace()

# %% [markdown]
# ## What you learned
#
# - Gibbs sampling is slow when unknowns pin each other down. Here the steps shrink like $1/n$ and the posterior only like $1/\sqrt{n}$.
# - Moving the tied unknowns together frees them. So does integrating some out.
# - Metropolis–Hastings corrects a proposal by accepting or rejecting it. Any will do that can reach the whole posterior. Random-walk and independence samplers are two cases.
# - A faster sampler is worthless unless it keeps the posterior. Test each repair against an exact answer.
#
# None of this changes the dose, or mends the model's poor fit.

# %% [markdown]
# ## Open problems

# %% [markdown]
# **1.** Show that a Gibbs draw is a Metropolis–Hastings step that is always accepted.
#
# <details><summary>Worked answer</summary>
#
# Split the unknowns into $a$, which is redrawn, and the rest, $b$. The proposal is $p(a' \mid b)$. So
#
# $$w_\text{new} = \frac{p(a', b)}{p(a' \mid b)} = p(b),$$
#
# and $w_\text{now}$ is $p(b)$ in the same way. The ratio is 1.
#
# </details>

# %% [markdown]
# **2.** In `random_walk`, multiply the pilot's covariance by 0.02, and then by 50, in place of 2. What happens to the acceptance rate, and to the ESS?
#
# <details><summary>Worked answer</summary>
#
# With 0.02 about nine candidates in ten are accepted, but each goes almost nowhere. With 50 only about one in a hundred is. Either way the ESS falls tenfold or more, so a high acceptance rate is no sign of health. For a near-normal posterior in many dimensions, $d$, the best factor is about $2.38^2 / d$, and accepts about a quarter (Roberts, Gelman and Gilks, 1997).
#
# </details>

# %% [markdown]
# **3.** Give each cutpoint a $N(0, 1)$ prior in place of the flat one. What does the shift move become?
#
# <details><summary>Worked answer</summary>
#
# The prior now changes with $c$, and adds $-\tfrac12 (t_1 + c)^2 - \tfrac12 (t_2 + c)^2$ to the logarithm. The cutpoints act as two more residuals, so
#
# $$c \sim N\Big(-\frac{\sum_i r_i + t_1 + t_2}{n + 2},\ \frac{1}{n + 2}\Big).$$
#
# A move belongs to one posterior. Change the prior, and you must derive it again.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Chib and Greenberg (1995). Understanding the Metropolis–Hastings algorithm. *The American Statistician* 49, 327–335.
# - Liu and Sabatti (2000). Generalised Gibbs sampler and multigrid Monte Carlo for Bayesian computation. *Biometrika* 87, 353–369.
# - Cowles (1996). Accelerating Monte Carlo Markov chain convergence for cumulative-link generalized linear models. *Statistics and Computing* 6, 101–111.
# - Roberts, Gelman and Gilks (1997). Weak convergence and optimal scaling of random walk Metropolis algorithms. *Annals of Applied Probability* 7, 110–120.
#
# Next: [lesson 8, checking the model](08_model_checking.ipynb).
