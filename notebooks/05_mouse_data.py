# %% [markdown]
# # Lesson 5: The mouse data
#
# The experiment was published as a small table of counts. Our sampler wants a dose $x_i$ and a level $y_i$ for each fetus. How do we get from one to the other, and know that nothing was lost on the way?
#
# This is step 5 of six. In about **45 minutes** you will learn to:
#
# - turn a table of counts into one row for each fetus;
# - check the result by turning it back;
# - read the data with your own eyes before any model does;
# - estimate the parameters roughly, with no sampler.

# %%
import numpy as np
import pandas as pd
from scipy import stats

import ordinal_workbook as ow
from ordinal_workbook import plots
from ordinal_workbook.course import bundled
from ordinal_workbook.exercises import ask, check, choose

# %% [markdown]
# ## The experiment
#
# Pregnant mice were given diglyme, an industrial solvent, daily during pregnancy (Price and others, 1987; the table is from Agresti, 2002). The column `Concentration` is the dose, in milligrams per kilogram of body weight per day. Dose 0 is the **control** group, which got none. The other columns count the fetuses at each level.

# %%
table = bundled("mice")
table

# %%
ask("how_many_rows")

# %% [markdown]
# We state the order of the levels ourselves, lowest first. A level's position in this list is its code: non-live is 0, malformation 1 and normal 2, as in the simulation.

# %%
levels = ["Nonlive", "Malformation", "Normal"]
doses = table["Concentration"].to_numpy()
counts = table[levels].to_numpy()

print("fetuses at each dose:", counts.sum(axis=1))

# %%
ask("alphabetical")

# %% [markdown]
# ## From counts to rows
#
# The table is in **wide** form: one row for each dose, and one column for each level. The first cell says that 15 fetuses had dose 0 and level 0. In **long** form that becomes 15 identical rows, each with $x = 0$ and $y = 0$. A cell with a count of 0 becomes no rows at all. Books on categorical data call the two forms *grouped* and *ungrouped*.

# %% [markdown]
# ### Exercise 5.1: one row for each fetus
#
# `counts[i, j]` is the number of fetuses with dose `doses[i]` and level `j`. Return two arrays, `x, y`, with one element for each fetus. Do not assume that there are five doses. Your answer is saved, and prepares the data in lessons 6 and 7.


# %%
def to_rows(doses, counts):
    """The dose x and the level y of every fetus."""
    ...


check("to_rows", to_rows, keep=True)

# %%
rng = np.random.default_rng(5)
x, y = choose("to_rows", to_rows)(doses, counts)

print(len(x), "rows. Five of them, picked at random:")
pd.DataFrame({"x": x, "y": y}).sample(5, random_state=rng).sort_index()

# %% [markdown]
# ## The round trip
#
# Reshaping is where analyses go wrong in silence. If `x` and `y` slip out of line, you still have 1,435 plausible rows, and the sampler will converge on nonsense. Counting the rows would not show it. So make a **round trip**: rebuild the table from the rows, and demand the original back, cell for cell.

# %% [markdown]
# ### Exercise 5.2: back to the table
#
# Return an array of counts with a row for each distinct dose, in increasing order, and a column for each of the three levels. The rows may come in any order, and a cell may be empty.


# %%
def to_table(x, y):
    """The count of each level at each dose."""
    ...


check("to_table", to_table)

# %%
rebuild = choose("to_table", to_table)

print("round trip matches:", np.array_equal(rebuild(x, y), counts))
print("with y shuffled:   ", np.array_equal(rebuild(x, rng.permutation(y)), counts))

# %% [markdown]
# The round trip succeeds. The second line tests the test: shuffling `y` keeps every total the same, and the round trip still catches it.

# %% [markdown]
# The counts hold all that the rows can tell this model: they are **sufficient statistics**. So there is also a halfway form, with one row for each *cell* and a **frequency weight** that says how many fetuses it stands for.
#
# Only the Gibbs sampler needs all 1,435 rows, because it gives each fetus its own $z$. The faster sampler at the end of lesson 6 takes this shorter form.

# %%
ow.stack_counts(table, levels).head(6)

# %% [markdown]
# ## Look before you model
#
# The groups differ in size, so compare proportions and not counts.

# %% [markdown]
# ### Exercise 5.3: a bug hunt
#
# This should give the proportion of each dose's fetuses at each level. It returns numbers between 0 and 1, in the right shape. They are the wrong numbers.


# %%
def shares(counts):
    return counts / counts.sum(axis=0, keepdims=True)


check("shares", shares)

# %%
proportions = choose("shares", shares)(counts)
pd.DataFrame(100 * proportions, index=table["Concentration"], columns=levels).round(1)

# %% [markdown]
# A proportion from 300 fetuses is only an estimate. In the figure, each has a bar for its 95% **confidence interval**: the range of true risks that could plausibly have given that count. These are *Wilson* intervals, which still work when a count is 0.

# %% tags=["hide-input"]
# Figure: the observed proportions
alt = "Normal fetuses fall from 95% to 3% as the dose rises. About 5% are non-live even at dose 0."
with plots.figure(alt, panels=2, height=340) as (whole, corner):
    plots.observed_shares(whole, doses, counts)
    plots.percent_axis(whole)
    plots.label(whole, "dose (mg/kg per day)", "proportion of fetuses", "All doses")
    plots.observed_shares(corner, doses[:3], counts[:3], show=[0, 1])
    plots.percent_axis(corner, top=0.12)
    plots.label(corner, "dose (mg/kg per day)", "", "Low doses, enlarged")
    plots.legend_below(whole, plots.level_keys(levels))

# %% [markdown]
# The solvent is plainly harmful. Up to dose 125, more than 90% of fetuses are normal; at 500, only 3% are. Malformations are almost absent at the two lowest doses, and then climb steeply.

# %%
ask("what_stands_out")

# %% [markdown]
# The table also leaves something out. Fetuses come in litters, and littermates share a mother. Our rows treat all 1,435 as independent, because the table does not say who was whose sibling. [Lesson 11](11_benchmark_dose.ipynb) estimates what that may cost.

# %% [markdown]
# ## A rough answer first
#
# Before a long computation, know roughly what it should give. The model is simplest in its **cumulative** probabilities, of each level or lower:
#
# $$
# \begin{aligned}
# P(y \le 0 \mid x) &= \Phi(t_1 - \beta x) \\
# P(y \le 1 \mid x) &= \Phi(t_2 - \beta x)
# \end{aligned}
# $$
#
# The table gives an estimate of both at each dose.

# %%
below = proportions.cumsum(axis=1)[:, :2]
below.round(2)

# %% [markdown]
# ### Exercise 5.4: estimates from a ruler
#
# `below` has a row for each dose, and those two columns. Find a scale on which the model makes both columns straight lines in the dose. Fit the two lines there by least squares, with *one* slope for both, and return `beta, t1, t2`.


# %%
def rough_fit(doses, below):
    """Least-squares estimates of the slope and the cutpoints."""
    ...


check("rough_fit", rough_fit)

# %%
beta, t1, t2 = choose("rough_fit", rough_fit)(doses, below)
print(f"beta {beta:.4f}, t1 {t1:.1f}, t2 {t2:.1f}")

# %% tags=["hide-input"]
# Figure: the cumulative proportions on the probit scale
alt = (
    "The two sets of points start together and spread apart, where the model's lines are parallel."
)
names = ["non-live", "non-live or malformed"]
with plots.figure(alt) as ax:
    for i, (cutpoint, marker, line) in enumerate([(t1, "o", "-"), (t2, "^", "--")]):
        ax.plot(doses, stats.norm.ppf(below[:, i]), marker, color=plots.SERIES[i], label=names[i])
        ax.plot(doses, cutpoint - beta * doses, line, color=plots.SERIES[i])
    plots.label(ax, "dose (mg/kg per day)", "probit of the proportion")
    plots.legend_below(ax)

# %% [markdown]
# The scale is $\Phi^{-1}$, and $\Phi^{-1}$ of an observed proportion is called an **empirical probit**. The lines rise with slope $-\beta$, and tell us where to start the chains: $\beta$ is about $-0.005$, not the $-1$ of our simulations.
#
# The figure also carries a warning. The model's lines are parallel, and the two sets of points are not. Lesson 6 will find out how much that matters.

# %% [markdown]
# ## What you learned
#
# - A table of counts and a list of rows hold the same information. Each count becomes that many identical rows.
# - State the order of the levels yourself. Software that guesses goes by spelling.
# - Check any reshaping by a round trip, and make sure that the check can fail.
# - Plot the raw proportions first, on the model's own scale too. They are the standard that a model must meet.

# %% [markdown]
# ## Open problems

# %% [markdown]
# **1.** Someone codes the levels in reverse, with normal as 0 and non-live as 2. What happens to the parameters, and to the fitted risks?
#
# <details><summary>Worked answer</summary>
#
# Their latent response is $-z$, which is normal with mean $-\beta x$. So they get the slope $-\beta$, and the cutpoints $-t_2$ and $-t_1$, in that order. Every risk is the same, because the normal curve is symmetric. *Reversing* the order is harmless here. Any other change of order gives a different model.
#
# </details>

# %% [markdown]
# **2.** No fetus at dose 62.5 was malformed, out of 242. How high could that risk be?
#
# <details><summary>Worked answer</summary>
#
# A risk $p$ gives no cases with probability $(1 - p)^{242}$. That is 5% at $p = 1.2\%$, which is the one-sided 95% upper limit. The shortcut $3/n$ gives the same, and is called the *rule of three*. The familiar **Wald** interval, $\hat p \pm 1.96 \sqrt{\hat p (1 - \hat p) / n}$, would run from 0 to 0.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Price, Kimmel, George and Marr (1987). *Fundamental and Applied Toxicology* 8, 115–126. The experiment itself.
# - Agresti (2002). *Categorical Data Analysis*, 2nd edition. Wiley. The source of the table, and the standard book on such tables.
# - Wickham (2014). Tidy data. *Journal of Statistical Software* 59(10). Wide and long forms.
# - Brown, Cai and DasGupta (2001). Interval estimation for a binomial proportion. *Statistical Science* 16, 101–133. Why Wilson intervals beat the familiar ones.
#
# Next: [lesson 6, the safe dose](06_safe_dose.ipynb).
