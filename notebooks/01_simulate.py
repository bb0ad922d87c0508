# %% [markdown]
# # Lesson 1: Simulate data
#
# How will you know that your analysis works? On real data you cannot, because nobody knows the right answer. So we begin by making data whose truth we chose ourselves.
#
# This is step 1 of six, and builds on the latent picture of [lesson 0](00_ordinal_data.ipynb). In about **40 minutes** you will learn to:
#
# - write down the ordered probit model for a dose experiment;
# - simulate the latent response $z$ and the level $y$ from $\beta$, $t_1$ and $t_2$;
# - check a simulation against exact probabilities;
# - choose parameters that give the risks you want.

# %%
import numpy as np
import pandas as pd
from scipy import stats

from ordinal_workbook import plots, widgets
from ordinal_workbook.exercises import ask, check, choose

# %% [markdown]
# ## The problem
#
# Pregnant mice were given diglyme, an industrial solvent, at one of five doses. Each fetus was then classed as **non-live**, **malformed** or **normal**. We want the largest dose at which the probability of malformation is under 5% and the probability of a non-live fetus is under 1%.

# %% [markdown]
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
# Read $\sim$ as "is drawn from". In this workbook $N(m, v)$ is the normal distribution with mean $m$ and **variance** $v$. NumPy wants the standard deviation, $\sqrt{v}$. Here both are 1, but in lesson 2 they will differ.

# %% [markdown]
# | level $y_i$ | the fetus is | when |
# | --- | --- | --- |
# | 0 | non-live | $z_i < t_1$ |
# | 1 | malformed | $t_1 < z_i < t_2$ |
# | 2 | normal | $z_i > t_2$ |
#
# The slope $\beta$ is the change in the mean of $z$ for one unit of dose. With normal noise, this is the **ordered probit** model (McKelvey and Zavoina, 1975). Other texts call the cutpoints *thresholds*.

# %%
ask("sign_of_beta")

# %% [markdown]
# ## Choose the truth
#
# We invent a small experiment: 200 fetuses, dealt in turn to five doses from 0 to 2, in made-up units. Each fetus is one *row* of the data, and $n$ is the number of rows. Lessons 2 to 4 use the same doses and the same truth.
#
# Random numbers come from a *generator*, `rng`. It is given a fixed **seed**, so the notebook gives the same numbers each time you run it from the top. Every random function in this workbook takes the generator as an argument, and draws with its methods, such as `rng.normal(mean, sd, size)` and `rng.uniform(low, high, size)`. Leave `size` out, and you get one draw for each element of the other arguments.

# %%
rng = np.random.default_rng(1)

beta, t1, t2 = -1.0, -1.5, -0.5
x = np.tile([0, 0.5, 1, 1.5, 2], 40)
x[:10]

# %% [markdown]
# ### Exercise 1.1: the latent responses
#
# Return an array with one $z_i$ for each dose in `x`.


# %%
def draw_latent(x, beta, rng):
    """One draw from N(beta * x, 1) for each element of x."""
    ...


check("draw_latent", draw_latent)

# %% [markdown]
# ### Exercise 1.2: cut them into levels
#
# Return an array with the level of each $z_i$: 0, 1 or 2.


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
y = cut(z, t1, t2)

# %% tags=["hide-input"]
# Figure: the latent responses and their levels
names = ["0: non-live", "1: malformed", "2: normal"]
alt = "As the dose rises, the cloud of latent responses sinks through the two cutpoints."
with plots.figure(alt, height=360) as ax:
    plots.latent_scatter(ax, x, z, y, beta, [t1, t2])
    ax.set(xlim=(-0.15, 2.3), xticks=np.unique(x))
    plots.label(ax, "dose x (points are spread sideways to be seen)", "latent response z")
    plots.legend_below(ax, [*plots.level_keys(names), plots.key("mean, βx", plots.INK)])

# %% [markdown]
# The black line is the mean, and each fetus lies a random distance above or below it. The cutpoints stay put while the cloud sinks through them. At dose 1.5 the line meets $t_1$, and about half of the points are below it.

# %% [markdown]
# Only a simulation can show this picture. An experimenter sees each point's dose and level, never its height. All that is left is a table of counts, a **contingency table**. The task of lessons 2 to 4 is to get $\beta$, $t_1$ and $t_2$ back from fifteen such numbers.

# %%
pd.crosstab(x, y, rownames=["dose"], colnames=["level"])

# %% [markdown]
# ## Check the simulation
#
# A simulation is code, and can be wrong. This one is easy to test, because lesson 0 gave the exact probabilities. The mean of $z$ is now $\beta x$. Write $\Phi$ for the standard normal **cumulative distribution function**, or CDF, and read the bar as "given":
#
# $$
# \begin{aligned}
# P(y = 0 \mid x) &= \Phi(t_1 - \beta x) \\
# P(y = 1 \mid x) &= \Phi(t_2 - \beta x) - \Phi(t_1 - \beta x) \\
# P(y = 2 \mid x) &= 1 - \Phi(t_2 - \beta x)
# \end{aligned}
# $$

# %% [markdown]
# With 100,000 fetuses at dose 1, the simulated **proportions** should be within 0.005 of these probabilities.

# %%
dose = 1.0
many = cut(draw(np.full(100_000, dose), beta, rng), t1, t2)
below = stats.norm.cdf([t1 - beta * dose, t2 - beta * dose])

print("simulated", (np.bincount(many) / len(many)).round(3))
print("exact    ", np.diff(below, prepend=0, append=1).round(3))

# %% [markdown]
# With only 40 fetuses at a dose, the proportions are much rougher. The difference between a proportion and its probability is **sampling error**.

# %% [markdown]
# ### Explore: the truth and its data
#
# **Try** pressing *New data* several times at $n = 50$, and again at $n = 2000$. Then raise $\beta$ to 1, at $n = 50$. **Notice** how far small samples stray from the true curves, and how easily a rare level ends up with no rows at all.

# %%
widgets.SimulatedData()

# %%
ask("more_data")

# %% [markdown]
# ### Exercise 1.3: a bug hunt
#
# This version does the whole job in one function. It runs without error and its output has the right shape, but it does not simulate our model. Find the fault and mend it. (`np.digitize` counts how many cutpoints lie below each $z$.)


# %%
def simulate(x, beta, t1, t2, rng):
    z = beta * x + rng.normal()
    y = np.digitize(z, [t1, t2])
    return z, y


check("simulate", simulate)

# %% [markdown]
# ## A truth that a toxicologist would recognise
#
# Nobody has an opinion about $t_1$. People have opinions about risks: "about 2% of untreated fetuses die and 3% are malformed, and at dose 500 half die". To simulate *that* experiment, you must run the formulas backwards.

# %% [markdown]
# ### Exercise 1.4: from risks to parameters
#
# `control` holds the probabilities of the three levels at dose 0, and `nonlive` is the probability of level 0 at `dose`. Return the `beta, t1, t2` that give them. The inverse of $\Phi$ is `stats.norm.ppf`.


# %%
def truth_for(control, dose, nonlive):
    """The slope and cutpoints that give these probabilities."""
    ...


check("truth_for", truth_for)

# %%
realistic = choose("truth_for", truth_for)(np.array([0.02, 0.03, 0.95]), 500, 0.5)
print("beta, t1, t2:", np.round(realistic, 4))

doses = np.repeat([0, 250, 500], 2000)
_, levels = choose("simulate", simulate)(doses, *realistic, rng)
pd.crosstab(doses, levels, rownames=["dose"], colnames=["level"], normalize="index").round(2)

# %% [markdown]
# The risks that we asked for come back, give or take sampling error. Everything else in the table was then decided for us: we never chose the malformation risk at dose 500. A model with three parameters makes strong claims, and lesson 6 will test them.

# %% [markdown]
# ## What you learned
#
# - The ordered probit model is a recipe: draw $z_i$ from $N(\beta x_i, 1)$, then see which cutpoints it lies between.
# - A high $z$ means a healthy fetus, so a harmful dose has a negative $\beta$.
# - Simulated data have a known truth, which is what makes them a test. Check the simulation itself against exact probabilities.
# - Choose a truth on the scale of risks, where you can tell whether it is sensible.

# %% [markdown]
# ## Open problems

# %% [markdown]
# **1.** At what dose is malformation most probable? Find it for $\beta = -1$, $t_1 = -1.5$ and $t_2 = -0.5$, and give the probability there.
#
# <details><summary>Worked answer</summary>
#
# The interval $(t_1, t_2)$ holds most of a bell when the bell is centred on it. So $\beta x = (t_1 + t_2)/2$, which gives $x = 1$. The probability there is $\Phi(0.5) - \Phi(-0.5) = 0.38$. At higher doses malformation gets *rarer*, because the fetuses die. Lesson 6 has to allow for that.
#
# </details>

# %% [markdown]
# **2.** Simulate from $z \sim N(3 - 2x,\ 4)$ with cutpoints 0 and 2. Could any amount of data tell this from our truth?
#
# <details><summary>Worked answer</summary>
#
# ```python
# other = cut(rng.normal(3 - 2 * 1.0, 2, 100_000), 0, 2)
# print((np.bincount(other) / len(other)).round(2))
# ```
#
# No. Subtract 3 from $z$ and the cutpoints, and halve them. No level changes, and the model is now ours. An intercept and a variance are not **identifiable** beside free cutpoints, which is why we fix them at 0 and 1.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - McKelvey and Zavoina (1975). A statistical model for the analysis of ordinal level dependent variables. *Journal of Mathematical Sociology* 4, 103–120. The ordered probit as a regression.
# - Morris, White and Crowther (2019). Using simulation studies to evaluate statistical methods. *Statistics in Medicine* 38, 2074–2102. How to plan one, and how to report it.
#
# Next: [lesson 2, the full conditionals](02_full_conditionals.ipynb).
