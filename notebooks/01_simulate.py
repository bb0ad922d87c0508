# %% [markdown]
# # Step 1: simulate data
#
# How will you know that your analysis works? On real data you cannot, because nobody knows the right answer. So we begin by making data whose truth we chose ourselves.
#
# In about **20 minutes** you will learn to:
#
# - write down the model for a dose experiment;
# - simulate the latent response $z$ and the level $y$ from $\beta$, $t_1$ and $t_2$;
# - check a simulation against exact probabilities.
#
# This lesson builds on the latent picture of [lesson 0](00_ordinal_data.ipynb).

# %%
try:
    import numpy as np
    import pandas as pd
    from scipy import stats

    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, choose
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(1)

# %% [markdown]
# ## The problem
#
# Pregnant mice were given diglyme, an industrial solvent, at one of five doses. Each fetus was then classed as **non-live**, **malformed** or **normal**. We want the largest dose at which the probability of malformation is under 5% and the probability of a non-live fetus is under 1%.
#
# We get there in six steps, one for each lesson:
#
# 1. Simulate data with known parameters.
# 2. Write a function that draws each unknown, given all the others.
# 3. Join those functions into a sampler.
# 4. Check that the sampler recovers the known parameters.
# 5. Put the real data into the same form.
# 6. Analyse them and find the dose.
#
# The real data wait until step 5. By then we will have reason to trust the code.

# %% [markdown]
# ## The model
#
# Fetus $i$ gets dose $x_i$. Its latent response $z_i$ depends on the dose, plus noise of its own:
#
# $$z_i \sim N(\beta x_i,\ 1).$$
#
# Read $\sim$ as "is drawn from". In this workbook $N(m, v)$ is the normal distribution with mean $m$ and **variance** $v$. NumPy wants the standard deviation, $\sqrt{v}$. Here both are 1, but in step 2 they will differ.
#
# | level $y_i$ | the fetus is | when |
# | --- | --- | --- |
# | 0 | non-live | $z_i < t_1$ |
# | 1 | malformed | $t_1 < z_i < t_2$ |
# | 2 | normal | $z_i > t_2$ |
#
# The slope $\beta$ is the change in the mean of $z$ for one unit of dose.

# %%
ask("sign_of_beta")

# %% [markdown]
# ## Choose the truth
#
# We invent a small experiment: 200 fetuses, dealt in turn to five doses from 0 to 2, in made-up units. Each fetus is one *row* of the data, and $n$ is the number of rows. Steps 2 to 4 use the same design and the same truth.

# %%
beta, t1, t2 = -1.0, -1.5, -0.5
x = np.tile([0, 0.5, 1, 1.5, 2], 40)
x[:10]

# %% [markdown]
# Random numbers come from `rng`, the *generator* made in the first cell. It was given a fixed seed, so the notebook gives the same numbers each time you run it from the top. Every random function in this workbook takes the generator as an argument.

# %% [markdown]
# ### Exercise: the latent responses
#
# Return an array with one $z_i$ for each dose in `x`.


# %%
def draw_latent(x, beta, rng):
    """One draw from N(beta * x, 1) for each element of x."""
    ...


check("draw_latent", draw_latent)

# %% [markdown]
# ### Exercise: cut them into levels
#
# Return an integer array with the level of each $z_i$: 0, 1 or 2.


# %%
def to_levels(z, t1, t2):
    """0 below t1, 1 between t1 and t2, 2 above t2."""
    ...


check("to_levels", to_levels)

# %% [markdown]
# ## Run the experiment

# %%
ask("share_at_top_dose")

# %%
draw = choose("draw_latent", draw_latent)
cut = choose("to_levels", to_levels)

z = draw(x, beta, rng)
y = np.asarray(cut(z, t1, t2), dtype=int)

# %%
names = ["0: non-live", "1: malformed", "2: normal"]
with plots.figure(
    "As the dose rises, the cloud of latent responses sinks through the two cutpoints.", height=360
) as ax:
    plots.latent_scatter(ax, x, z, y, beta, [t1, t2])
    ax.set(xlim=(-0.15, 2.3), xticks=np.unique(x))
    plots.label(ax, "dose x (points are spread sideways to be seen)", "latent response z")
    plots.legend_below(ax, [*plots.level_keys(names), plots.key("mean, βx", plots.INK)])

# %% [markdown]
# The black line is the mean, and each fetus lies a random distance above or below it. The cutpoints stay put while the cloud sinks through them. At dose 1.5 the line meets $t_1$, and about half of the points are below it.
#
# Only a simulation can show this picture. An experimenter sees each point's dose and colour, never its height. All that is left is a table of counts.

# %%
counts = pd.crosstab(x, y, rownames=["dose"], colnames=["level"])
counts

# %% [markdown]
# The task of steps 2 to 4 is to get $\beta$, $t_1$ and $t_2$ back from those fifteen numbers.

# %% [markdown]
# ## Check the simulation
#
# A simulation is code, and can be wrong. This one is easy to test, because lesson 0 gave the exact probabilities. The mean of $z$ is now $\beta x$, and $\Phi$ is the standard normal CDF:
#
# $$
# \begin{aligned}
# P(y = 0 \mid x) &= \Phi(t_1 - \beta x) \\
# P(y = 1 \mid x) &= \Phi(t_2 - \beta x) - \Phi(t_1 - \beta x) \\
# P(y = 2 \mid x) &= 1 - \Phi(t_2 - \beta x)
# \end{aligned}
# $$
#
# The bar in $P(y = 0 \mid x)$ is read "given". With a million fetuses at dose 1, the simulated shares should match these to about three decimals.

# %%
many = np.asarray(cut(draw(np.ones(1_000_000), beta, rng), t1, t2), dtype=int)
below = stats.norm.cdf([t1 - beta * 1, t2 - beta * 1])

print("simulated", (np.bincount(many) / len(many)).round(3))
print("exact    ", np.diff(below, prepend=0, append=1).round(3))

# %% [markdown]
# They do. With only 40 fetuses at a dose, the shares are much rougher.

# %% [markdown]
# ### Explore: the truth and its data
#
# **Try** pressing *New data* several times at $n = 50$, and again at $n = 2000$. Then go down to $n = 10$. **Notice** how far small samples stray from the true curves, and how easily a level ends up with no rows at all.

# %%
widgets.SimulatedData()

# %%
ask("more_data")

# %% [markdown]
# ### Exercise: a bug hunt
#
# This version does the whole job in one function. It runs without error and its output has the right shape, but it does not simulate our model. Find the fault and mend it. (`np.digitize` counts how many cutpoints lie below each $z$.)


# %%
def simulate(x, beta, t1, t2, rng):
    z = beta * x + rng.normal()
    y = np.digitize(z, [t1, t2])
    return z, y


check("simulate", simulate)

# %% [markdown]
# ## What you learned
#
# - The model is a recipe: draw $z_i$ from $N(\beta x_i, 1)$, then see which cutpoints it lies between.
# - A high $z$ means a healthy fetus, so a harmful dose has a negative $\beta$.
# - Simulated data have a known truth, which is what makes them a test. Check the simulation itself against exact probabilities.
#
# Next: [Step 2, the full conditionals](02_full_conditionals.ipynb).
