# %% [markdown]
# # Step 5: the mouse data
#
# The experiment was published as a small table of counts. Our sampler wants a dose $x_i$ and a level $y_i$ for each fetus. How do we get from one to the other, and know that nothing was lost on the way?
#
# In about **20 minutes** you will learn to:
#
# - turn a table of counts into one row for each fetus;
# - check the result by turning it back;
# - read the data with your own eyes before any model does.

# %%
try:
    import numpy as np
    import pandas as pd

    import ordinal_workbook as ow
    from ordinal_workbook import plots
    from ordinal_workbook.exercises import ask, check, choose
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(5)

# %% [markdown]
# ## The experiment
#
# Pregnant mice were given diglyme, an industrial solvent, daily during pregnancy (Price and others, 1987; the table is from Agresti, 2002). The column `Concentration` is the dose, in milligrams per kilogram of body weight per day. Dose 0 is the **control** group, which got none. The other columns count the fetuses at each level.

# %%
table = ow.read_table("../data/mice.csv")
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
# The table is in **wide** form: one row for each dose, and one column for each level. The first cell says that 15 fetuses had dose 0 and level 0. In **long** form that becomes 15 identical rows, each with $x = 0$ and $y = 0$. A cell with a count of 0 becomes no rows at all.

# %% [markdown]
# ### Exercise: one row for each fetus
#
# `counts[i, j]` is the number of fetuses with dose `doses[i]` and level `j`. Return two arrays, `x, y`, with one element for each fetus. Do not assume that there are five doses.


# %%
def to_rows(doses, counts):
    """The dose x and the level y of every fetus."""
    ...


check("to_rows", to_rows)

# %%
x, y = map(np.asarray, choose("to_rows", to_rows)(doses, counts))

print(len(x), "rows. Five of them, picked at random:")
pd.DataFrame({"x": x, "y": y}).sample(5, random_state=rng).sort_index()

# %% [markdown]
# ## The round trip
#
# Reshaping is where analyses go wrong in silence. If `x` and `y` slip out of line, you still have 1,435 plausible rows, and the sampler will converge on nonsense. Counting the rows is not enough of a check. A **round trip** is: rebuild the table from the rows, and demand the original back, cell for cell.

# %% [markdown]
# ### Exercise: back to the table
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
#
# Identical rows carry the same information, so there is also a halfway form, with one row for each *cell* and a column that says how many fetuses it stands for. Only the Gibbs sampler needs all 1,435 rows, because it gives each fetus its own $z$. The workbook's `ow.fit` and `ow.sample` take this shorter form, with `weights="count"`.

# %%
ow.stack_counts(table, levels).head(6)

# %% [markdown]
# ## Look before you model
#
# The groups differ in size, so compare shares and not counts.

# %% [markdown]
# ### Exercise: a bug hunt
#
# This should give the share of each dose's fetuses at each level. It returns numbers between 0 and 1, in the right shape. They are the wrong numbers.


# %%
def shares(counts):
    return counts / counts.sum(axis=0, keepdims=True)


check("shares", shares)

# %%
percent = 100 * choose("shares", shares)(counts)
pd.DataFrame(percent, index=table["Concentration"], columns=levels).round(1)

# %% [markdown]
# A share from 300 fetuses is only an estimate. In the figure, each has a bar for its 95% interval: the range of true risks that could plausibly have given that count.

# %%
alt = "Normal fetuses fall from 95% to 3% as the dose rises. About 5% are non-live even at dose 0."
with plots.figure(alt, panels=2, height=340) as (whole, corner):
    plots.observed_shares(whole, doses, counts)
    plots.percent_axis(whole)
    plots.label(whole, "dose (mg/kg per day)", "share of fetuses", "All doses")
    plots.observed_shares(corner, doses[:3], counts[:3], show=[0, 1])
    plots.percent_axis(corner, top=0.12)
    plots.label(corner, "dose (mg/kg per day)", "share of fetuses", "Low doses, enlarged")
    plots.legend_below(whole, plots.level_keys(levels))

# %% [markdown]
# The solvent is plainly harmful. Up to dose 125, more than 90% of fetuses are normal; at 500, only 3% are. Malformations are almost absent at the two lowest doses, and then climb steeply.

# %%
ask("what_stands_out")

# %% [markdown]
# The table also leaves something out. Fetuses come in litters, and littermates share a mother. Our rows treat all 1,435 as independent, because the table does not say who was whose sibling. [Lesson 11](11_benchmark_dose.ipynb) measures what that costs.

# %% [markdown]
# ## What you learned
#
# - A table of counts and a list of rows hold the same information. Each count becomes that many identical rows.
# - State the order of the levels yourself. Software that guesses goes by spelling.
# - Check any reshaping by a round trip, and make sure that the check can fail.
# - Plot the raw shares first. They are the standard that a model must meet.
#
# Next: [Step 6, the safe dose](06_safe_dose.ipynb).
