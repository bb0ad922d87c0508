# %% [markdown]
# # Lesson 2: The full conditionals
#
# We see only doses and levels. How can we learn $\beta$, $t_1$ and $t_2$ from them? All at once, it is hard. But each unknown would be easy if we knew all the others. This lesson solves those easy problems, and lesson 3 joins the solutions.
#
# This is step 2 of six. In about **80 minutes** you will learn to:
#
# - read a full conditional distribution off the posterior;
# - write `sample_beta`, `sample_t1`, `sample_t2` and `sample_z`;
# - draw from a truncated normal distribution, even far out in its tail.
#
# Each right answer is saved in the folder `my_answers`, and becomes part of your own sampler.

# %%
import numpy as np
from scipy import special, stats

from ordinal_workbook import plots, widgets
from ordinal_workbook.exercises import ask, check, recall, show_source
from ordinal_workbook.models.simulation import simulate
from ordinal_workbook.samplers import conditionals, truncated

# %% [markdown]
# ## The posterior
#
# A Bayesian analysis starts with a **prior**, which says what values of the parameters are plausible before the data are seen. Ours is meant to say little:
#
# - $\beta \sim N(0, 10)$, where 10 is the variance;
# - the cutpoints are *flat*: every pair with $t_1 < t_2$ is equally plausible.
#
# A flat density over an endless range cannot add up to 1, so the second is an **improper prior**. That is allowed, so long as the data make the result add up. [Lesson 13](13_priors.ipynb) looks harder at both choices.

# %% [markdown]
# Multiplying the prior by the probability of the data gives the **posterior**, up to a constant: what is plausible afterwards.
#
# The trick of this lesson is to treat the latent responses $z_1, \dots, z_n$ as unknowns too. That adds $n$ unknowns, and makes every factor simple. It is called **data augmentation** (Tanner and Wong, 1987). Albert and Chib (1993) brought it to this model.

# %% [markdown]
# Here is the **joint** posterior, of everything together. A $N(m, v)$ density at $u$ is proportional to $e^{-(u - m)^2 / 2v}$. The sign $\propto$ means "equal, apart from a constant factor", and $\mathbf{1}[\ldots]$ is 1 if the statement inside is true and 0 if not.
#
# $$
# \begin{aligned}
# p(\beta, t_1, t_2, z \mid y) \;\propto\;& e^{-\beta^2 / 20} \\
# &\times \prod_i e^{-(z_i - \beta x_i)^2 / 2} \\
# &\times \prod_i \mathbf{1}[z_i \text{ lies in level } y_i]
# \end{aligned}
# $$
#
# The first line is the prior. The second says that each $z$ is normal, and the third that the cutpoints agree with the data.

# %% [markdown]
# The **full conditional distribution** of one unknown is its distribution given the data *and every other unknown*. Some texts shorten this to FCD. There is one recipe for finding it:
#
# 1. Keep the factors that contain that unknown. The rest are constants.
# 2. Recognise what is left as a distribution that you can draw from.

# %% [markdown]
# ## The slope
#
# The slope appears in the prior and in the normal factors. If we knew the $z_i$, this would be an ordinary regression of $z$ on $x$, through the origin. The result is normal:
#
# $$
# \begin{aligned}
# \beta \mid z &\sim N\Big(V \sum_i x_i z_i,\ V\Big), \\
# V &= \frac{1}{\sum_i x_i^2 + 1/10}.
# \end{aligned}
# $$
#
# A normal prior has given a normal result. A prior that keeps its family in this way is called **conjugate**.

# %% [markdown]
# Without the $1/10$, the mean would be the least-squares slope, $\sum x_i z_i / \sum x_i^2$. The prior pulls it a little toward zero. $V$ is a variance; its reciprocal, the **precision**, is the data's precision plus the prior's.
#
# <details><summary>The derivation: complete the square</summary>
#
# Take the logarithm of the factors that contain $\beta$:
#
# $$-\frac{\beta^2}{20} - \frac12 \sum_i (z_i - \beta x_i)^2.$$
#
# Expand the square, and drop $\sum z_i^2$, which does not contain $\beta$:
#
# $$-\frac12 \Big[\beta^2 \Big(\sum_i x_i^2 + \frac{1}{10}\Big) - 2\beta \sum_i x_i z_i\Big].$$
#
# Compare that with the logarithm of a $N(m, V)$ density, again without constants:
#
# $$-\frac12 \Big[\beta^2 \, \frac1V - 2\beta \, \frac{m}{V}\Big].$$
#
# The $\beta^2$ terms match if $1/V = \sum x_i^2 + 1/10$. The $\beta$ terms match if $m = V \sum x_i z_i$.
#
# </details>

# %% [markdown]
# ### Exercise 2.1: draw the slope
#
# Return one random draw of $\beta$. Use the argument `prior_variance` where the formula has 10.
#
# Here and below, use an array's own `.sum()`, `.max()` and `.min()`. Python's `sum`, `max` and `min` would make your whole sampler about three times as slow.


# %%
def sample_beta(z, x, rng, prior_variance=10.0):
    """One draw of the slope, given the latent responses."""
    ...


check("sample_beta", sample_beta, keep=True)

# %%
ask("beta_ignores_y")

# %% [markdown]
# ## The cutpoints
#
# The cutpoint $t_1$ appears only in the factors $\mathbf{1}[\ldots]$. Each row at level 0 demands $t_1 > z_i$, and each row at level 1 demands $t_1 < z_i$. The product is 1 where all the demands are met and 0 elsewhere. Look at a small simulated data set, for which we do know the $z_i$.

# %%
rng = np.random.default_rng(2)
x = np.tile([0, 0.5, 1, 1.5, 2], 3)
z, y = simulate(x, beta=-1.0, t1=-1.5, t2=-0.5, rng=rng)

# %% tags=["hide-input"]
# Figure: the gaps between the levels
alt = "The z of each level lie in their own range, with a gap between one level and the next."
with plots.figure(alt, height=240) as ax:
    plots.latent_strip(ax, z, y)
    for below, name in enumerate(["t₁", "t₂"]):
        ax.text(np.mean(plots.level_gap(ax, z, y, below)), 2.4, name, ha="center")
    ax.set(ylim=(-0.5, 2.9), yticks=[0, 1, 2], yticklabels=plots.THREE_LEVELS)
    plots.label(ax, "latent response z", "")

# %% [markdown]
# Each cutpoint can be anywhere in its grey gap, and nowhere else. Nothing favours one place in the gap over another, so the full conditionals are **uniform**:
#
# $$
# \begin{aligned}
# t_1 \mid z, y &\sim \text{Uniform}\big(\max_{y_i = 0} z_i,\ \min_{y_i = 1} z_i\big) \\
# t_2 \mid z, y &\sim \text{Uniform}\big(\max_{y_i = 1} z_i,\ \min_{y_i = 2} z_i\big)
# \end{aligned}
# $$

# %% [markdown]
# ### Exercise 2.2: draw the first cutpoint
#
# `y` is an array of 0, 1 and 2, and the rows are in no particular order. Return one draw.


# %%
def sample_t1(z, y, rng):
    """One draw of the cutpoint between levels 0 and 1."""
    ...


check("sample_t1", sample_t1, keep=True)

# %% [markdown]
# ### Exercise 2.3: draw the second cutpoint


# %%
def sample_t2(z, y, rng):
    """One draw of the cutpoint between levels 1 and 2."""
    ...


check("sample_t2", sample_t2, keep=True)

# %%
ask("gap_with_more_data")

# %%
ask("empty_level")

# %% [markdown]
# ## The latent responses
#
# Each $z_i$ appears in two factors: its own normal curve, and its own $\mathbf{1}[\ldots]$. Their product is the curve inside the interval of level $y_i$, and zero outside. Scaled up to have area 1, that is a **truncated normal** distribution: $N(\beta x_i,\ 1)$, confined to
#
# $$
# \begin{cases} (-\infty,\ t_1) & \text{if } y_i = 0 \\ (t_1,\ t_2) & \text{if } y_i = 1 \\ (t_2,\ \infty) & \text{if } y_i = 2 \end{cases}
# $$
#
# No other $z$ appears in it. The $z_i$ are **conditionally independent**, so all $n$ can be drawn at once.

# %% [markdown]
# ### Explore: three truncated normals
#
# **Try** dragging the mean to 4.5. **Notice** that the density for level 0 does not vanish: it crowds against $t_1$. The row *was* at level 0, however unlikely the current parameters make that.

# %%
widgets.TruncatedDensity()

# %% [markdown]
# ## Drawing from a tail
#
# You could draw from the whole normal again and again until a value lands inside. That is **rejection sampling**. But with the mean at 4.5, the explorer shows that you would wait for a billion draws. A sampler meets such cases when it starts far from the truth.

# %% [markdown]
# **Inversion**, or inverse-CDF sampling, needs only one draw. The CDF $\Phi$ maps an interval $(a, b)$ to the range from $\Phi(a)$ to $\Phi(b)$. Pick a uniform number in that range, and map it back with $\Phi^{-1}$.
#
# In `scipy.special`, $\Phi$ is `ndtr` and $\Phi^{-1}$ is `ndtri`. They are `stats.norm.cdf` and `stats.norm.ppf` without the overhead. Here is a standard normal draw above $a$:

# %%
for a in (1, 5, 9):
    p = rng.uniform(special.ndtr(a), 1)
    print(f"above {a}: Φ(a) = {special.ndtr(a):.12f}, draw = {special.ndtri(p):.2f}")

# %% [markdown]
# At 9 it fails. $\Phi(9)$ is so near 1 that the computer rounds it to 1, and the draw is infinite. One infinite $z$ makes $\beta$ infinite and ruins everything after it. Two ideas cure this:
#
# 1. **Mirror.** A computer can hold $10^{-19}$ but not $1 - 10^{-19}$. So draw below $-a$, and flip the sign.
# 2. **Use logarithms.** Beyond about $-38$ even the small probability rounds to 0, but its logarithm is an ordinary number. `log_ndtr` gives $\log \Phi$, and `ndtri_exp` undoes it.

# %%
for a in (9, 40):
    log_p = special.log_ndtr(-a)
    print(f"Φ(-{a}) = {special.ndtr(-a):.0e}, its logarithm is {log_p:.1f},", end=" ")
    print(f"and undoing that gives {special.ndtri_exp(log_p):.1f}")

# %% [markdown]
# ### Exercise 2.4: a truncated-normal draw
#
# `mean`, `low` and `high` are arrays of equal length, and a bound may be infinite. Return a draw from $N(\text{mean}, 1)$ confined to (`low`, `high`) for each element, with no Python loop.
#
# This one takes thought. Build it in three stages, and run the check after each: plain inversion, then the mirror, then logarithms. In the last, it is still the probability that must be uniform, not its logarithm. The check tells you how far out your draws hold.


# %%
def truncated_normal(mean, low, high, rng):
    """For each element, one draw from N(mean, 1) confined to (low, high)."""
    ...


check("truncated_normal", truncated_normal, keep=True)

# %% [markdown]
# `recall` fetches a saved answer. If you have none yet it gives the workbook's, so you can always go on. Either way, it says whose you got.
#
# SciPy's `truncnorm` is safe too, though several times as slow. It has a trap: it takes its bounds as *distances from the mean*, in standard deviations.

# %%
[truncated_normal] = recall("truncated_normal")
mean, low, high = np.full(3, 2.0), np.array([3.0, 11.0, 42.0]), np.full(3, np.inf)

print(truncated_normal(mean, low, high, rng).round(2))
print(stats.truncnorm.rvs(low - mean, high - mean, loc=mean, random_state=rng).round(2))

# %% [markdown]
# Both give a draw just above each bound, even when the bound is 40 standard deviations from the mean.

# %% [markdown]
# ### Exercise 2.5: draw the latent responses
#
# Use `truncated_normal` to return a new $z_i$ for every row. Avoid a Python loop over the rows, because lesson 6 calls this function about 100,000 times on 1,435 of them.
#
# One way to give each row its own bounds is to look them up: `np.array([a, b, c])[y]` has `a` where `y` is 0, `b` where it is 1, and `c` where it is 2.


# %%
def sample_z(y, x, beta, t1, t2, rng):
    """One draw of every latent response, given its level and the parameters."""
    ...


check("sample_z", sample_z, keep=True)

# %% [markdown]
# The workbook's own sampler is made of the same five functions. When you have written yours, compare them.

# %%
show_source(conditionals, truncated)

# %% [markdown]
# ## What you learned
#
# Data augmentation makes every full conditional a standard distribution.
#
# | unknown | its full conditional | depends on |
# | --- | --- | --- |
# | $\beta$ | normal, by conjugacy | $z$ and $x$ |
# | $t_1$, $t_2$ | uniform over a gap | $z$ and $y$ |
# | each $z_i$ | truncated normal | $\beta$, $t_1$, $t_2$, $x_i$ and $y_i$ |
#
# This looks circular: the parameters need $z$, and $z$ needs the parameters. The next step is to go round the circle anyway.

# %% [markdown]
# ## Open problems

# %% [markdown]
# **1.** Earlier studies suggest the prior $\beta \sim N(b, v)$, with $b$ not zero. Find the full conditional of $\beta$.
#
# <details><summary>Worked answer</summary>
#
# The prior's logarithm is now $-(\beta^2 - 2 b \beta) / 2v$ plus a constant. Completing the square gives a normal distribution with
#
# $$\frac1V = \sum_i x_i^2 + \frac1v, \qquad m = V \Big(\sum_i x_i z_i + \frac{b}{v}\Big).$$
#
# The mean is an average of the least-squares slope and $b$, each weighted by its precision.
#
# </details>

# %% [markdown]
# **2.** Give each cutpoint a $N(0, 1)$ prior, keeping $t_1 < t_2$. Which full conditionals change, and to what?
#
# <details><summary>Worked answer</summary>
#
# Only those of the cutpoints. The factors that contain $t_1$ are now its normal prior and the same $\mathbf{1}[\ldots]$, so it is a $N(0, 1)$ truncated to the same gap. Your `truncated_normal` can draw it. If level 0 is empty, the gap runs down to $-\infty$ and the draw still exists: a proper prior mends the empty level.
#
# </details>

# %% [markdown]
# **3.** Suppose that the noise is logistic, not normal. Which full conditional is no longer a standard distribution?
#
# <details><summary>Worked answer</summary>
#
# The slope's. The cutpoints are still uniform, and each $z_i$ is a truncated logistic, which inversion handles. But a product of logistic densities is not normal in $\beta$, so conjugacy is lost. That is why Gibbs samplers favour the probit. Lesson 7 gives a method that needs no conjugacy.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Albert and Chib (1993). Bayesian analysis of binary and polychotomous response data. *Journal of the American Statistical Association* 88, 669–679. These full conditionals.
# - Tanner and Wong (1987). The calculation of posterior distributions by data augmentation. *Journal of the American Statistical Association* 82, 528–540.
# - Robert (1995). Simulation of truncated normal variables. *Statistics and Computing* 5, 121–125. A rejection method that stays fast in the tails.
#
# Next: [lesson 3, the Gibbs sampler](03_gibbs_sampler.ipynb).
