# %% [markdown]
# # Step 2: the full conditionals
#
# We see only doses and levels. How can we learn $\beta$, $t_1$ and $t_2$ from them? All at once, it is hard. But each unknown would be easy if we knew all the others. This lesson solves those easy problems, and step 3 joins the solutions.
#
# In about **45 minutes** you will learn to:
#
# - read a full conditional distribution off the posterior;
# - write `sample_beta`, `sample_t1`, `sample_t2` and `sample_z`;
# - draw from a truncated normal distribution, even far out in its tail.
#
# Each right answer is saved in the folder `my_answers`, and your own functions then run steps 3, 4 and 6.

# %%
try:
    import numpy as np
    from scipy import stats

    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check
    from ordinal_workbook.models.simulation import simulate
    from ordinal_workbook.samplers.truncated import truncated_normal
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(2)

# %% [markdown]
# ## The posterior
#
# A Bayesian analysis starts with a **prior**, which says what values of the parameters are plausible before the data are seen. Ours says little:
#
# - $\beta \sim N(0, 10)$, where 10 is the variance;
# - the cutpoints are *flat*: every pair with $t_1 < t_2$ is equally plausible.
#
# Multiplying the prior by the probability of the data gives the **posterior**, up to a constant: what is plausible afterwards. The trick of this lesson is to treat the latent responses $z_1, \dots, z_n$ as unknowns too. That adds $n$ unknowns, and makes every factor simple.

# %% [markdown]
# Here is the posterior of everything. A $N(m, v)$ density at $u$ is proportional to $e^{-(u - m)^2 / 2v}$. The sign $\propto$ means "equal, apart from a constant factor", and $\mathbf{1}[\ldots]$ is 1 if the statement inside is true and 0 if not.
#
# $$
# p(\beta, t_1, t_2, z \mid y) \;\propto\;
# \underbrace{e^{-\beta^2 / 20}}_{\text{prior}} \;\times\;
# \prod_{i=1}^n \underbrace{e^{-(z_i - \beta x_i)^2 / 2}}_{z_i \text{ is normal}} \;\times\;
# \prod_{i=1}^n \underbrace{\mathbf{1}[z_i \text{ is in the interval of level } y_i]}_{\text{the cutpoints agree with the data}}
# $$
#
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
# \beta \mid z \;\sim\; N\Big(V \sum_i x_i z_i,\ V\Big), \qquad V = \frac{1}{\sum_i x_i^2 + 1/10}.
# $$
#
# Without the $1/10$, the mean would be the least-squares slope, $\sum x_i z_i / \sum x_i^2$. The prior pulls it a little toward zero. $V$ is a variance; its reciprocal, the *precision*, is the data's precision plus the prior's.

# %% [markdown]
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
# $$-\frac{(\beta - m)^2}{2V} = -\frac12 \Big[\beta^2 \, \frac1V - 2\beta \, \frac{m}{V}\Big] + \text{constant}.$$
#
# The $\beta^2$ terms match if $1/V = \sum x_i^2 + 1/10$. The $\beta$ terms match if $m = V \sum x_i z_i$.
#
# </details>

# %% [markdown]
# ### Exercise: draw the slope
#
# Return one random draw of $\beta$. Use the argument `prior_variance` where the formula has 10.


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
x = np.tile([0, 0.5, 1, 1.5, 2], 3)
z, y = simulate(x, beta=-1.0, t1=-1.5, t2=-0.5, rng=rng)

with plots.figure(
    "The z of each level lie in their own range, with a gap between one level and the next.",
    height=240,
) as ax:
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
# t_1 \mid z, y &\sim \text{Uniform}\big(\text{highest } z \text{ at level 0},\ \text{lowest } z \text{ at level 1}\big) \\
# t_2 \mid z, y &\sim \text{Uniform}\big(\text{highest } z \text{ at level 1},\ \text{lowest } z \text{ at level 2}\big)
# \end{aligned}
# $$

# %% [markdown]
# ### Exercises: draw the cutpoints
#
# `y` is an array of 0, 1 and 2, and the rows are in no particular order. Return one draw.


# %%
def sample_t1(z, y, rng):
    """One draw of the cutpoint between levels 0 and 1."""
    ...


check("sample_t1", sample_t1, keep=True)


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
# Each $z_i$ appears in two factors: its own normal curve, and its own $\mathbf{1}[\ldots]$. Their product is the curve inside the interval of level $y_i$, and zero outside. Scaled up to have area 1, that is a **truncated normal** distribution:
#
# $$
# z_i \mid \beta, t_1, t_2, y_i \;\sim\; N(\beta x_i,\ 1) \text{ truncated to }
# \begin{cases} (-\infty,\ t_1) & \text{if } y_i = 0 \\ (t_1,\ t_2) & \text{if } y_i = 1 \\ (t_2,\ \infty) & \text{if } y_i = 2 \end{cases}
# $$
#
# No other $z$ appears in it, so all $n$ can be drawn at once.

# %% [markdown]
# ### Explore: three truncated normals
#
# **Try** dragging the mean to 4.5. **Notice** that the density for level 0 does not vanish: it crowds against $t_1$. The row *was* at level 0, however unlikely the current parameters make that.

# %%
widgets.TruncatedDensity()

# %% [markdown]
# ## Drawing from a tail
#
# You could draw from the whole normal again and again until a value lands inside. But with the mean at 4.5, the explorer shows that you would wait for a billion draws. A sampler meets such cases when it starts far from the truth.
#
# **Inversion** needs only one draw. The CDF $\Phi$ maps an interval $(a, b)$ to the range from $\Phi(a)$ to $\Phi(b)$. Pick a uniform number in that range, and map it back with the inverse function $\Phi^{-1}$, which SciPy calls `ppf`. Here it is for a standard normal above $a$:


# %%
def above(a):
    u = rng.uniform(stats.norm.cdf(a), 1)
    return stats.norm.ppf(u)


for a in (1, 5, 9):
    print(f"above {a}: Φ(a) = {stats.norm.cdf(a):.12f}, draw = {above(a):.2f}")

# %% [markdown]
# At 9 it fails. $\Phi(9)$ is so near 1 that the computer rounds it to 1, and the draw is infinite. One infinite $z$ makes $\beta$ infinite and ruins everything after it. Two changes cure this:
#
# 1. **Mirror.** A computer can hold $10^{-19}$ but not $1 - 10^{-19}$. So draw below $-a$, and flip the sign.
# 2. **Use logarithms.** Beyond about $-38$ even the small probability rounds to 0, but its logarithm is an ordinary number.
#
# The workbook's `truncated_normal(mean, low, high, rng)` tries one plain draw, and does both of these for the rows that miss. SciPy's `truncnorm` is safe too, though about ten times as slow, and it has a trap: it takes its bounds as *distances from the mean*, in standard deviations.

# %%
mean, low, high = np.full(3, 2.0), np.array([3.0, 11.0, 42.0]), np.full(3, np.inf)

print(truncated_normal(mean, low, high, rng).round(2))
print(stats.truncnorm.rvs(low - mean, high - mean, loc=mean, random_state=rng).round(2))

# %% [markdown]
# Both give a draw just above each bound, even when the bound is 40 standard deviations from the mean.

# %% [markdown]
# ### Exercise: draw the latent responses
#
# Return an array with a new $z_i$ for every row. Avoid a Python loop over the rows, because step 6 calls this function a million times. One way to give each row its own bounds is to look them up: `np.array([a, b, c])[y]` has `a` where `y` is 0, `b` where it is 1, and `c` where it is 2.


# %%
def sample_z(y, x, beta, t1, t2, rng):
    """One draw of every latent response, given its level and the parameters."""
    ...


check("sample_z", sample_z, keep=True)

# %% [markdown]
# ## What you learned
#
# A full conditional is what remains of the posterior when every other unknown is held still.
#
# | unknown | its full conditional | depends on |
# | --- | --- | --- |
# | $\beta$ | normal | $z$ and $x$ |
# | $t_1$, $t_2$ | uniform over a gap | $z$ and $y$ |
# | each $z_i$ | truncated normal | $\beta$, $t_1$, $t_2$, $x_i$ and $y_i$ |
#
# This looks circular: the parameters need $z$, and $z$ needs the parameters. The next step is to go round the circle anyway.
#
# Next: [Step 3, the Gibbs sampler](03_gibbs_sampler.ipynb).
