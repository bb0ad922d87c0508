# %% [markdown]
# # Lesson 12: your own data
#
# You have a table, and one thing in it is a grade, a rating or a stage. Its values, called **levels**, have an order but no unit: none, mild, severe. What moves it up or down, and by how much?
#
# You need no earlier lesson. The form takes five minutes, and in about **25 minutes** you will also learn to:
#
# - read its report, and act on a failed check;
# - do the same analysis in a few lines of code.
#
# Press **Shift+Enter** to run each cell in turn, until the form appears.

# %%
try:
    import numpy as np  # noqa: F401 (for the exercises)
    import pandas as pd

    import ordinal_workbook as ow
    from ordinal_workbook import widgets
    from ordinal_workbook.exercises import ask, check, choose
    from ordinal_workbook.report import Choices, Report, from_example
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

# %% [markdown]
# ## The form
#
# It opens on an example: what became of mouse fetuses at five doses of a solvent. **Try** changing *Table from* to bring in your own table. Work down its parts and press *Analyse*. The **outcome** is the thing with levels, and the **predictors** are the columns that might explain it. **Notice** the lines marked *What to do next*.

# %%
widgets.YourData()

# %% [markdown]
# ## Telling the form about your table
#
# The same patients can be written down in three ways. Part 2 asks which you have.
#
# | each row holds | columns | a row |
# | --- | --- | --- |
# | one observation | dose, rash | 10, mild |
# | one outcome, and a column that counts it | dose, rash, patients | 10, mild, 7 |
# | a count for each level | dose, none, mild, severe | 10, 12, 7, 1 |
#
# The form never guesses the order of words, since the alphabet would put *mild* before *none*. Arrange them, lowest first, and tick *This order is right*.
#
# By keyboard, Tab moves between controls and Space opens or presses one. If a file cannot be read safely, the message names the cell and the remedy. [Reading files](../docs/files.md) lists them all.

# %% [markdown]
# Two things in part 3 are easy to miss.
#
# **Numbers that are codes.** If region is written 1, 2, 3, tick *Treat as groups*. Otherwise the model takes region 2 to lie halfway between the others.
#
# **Clusters.** Pups of one litter resemble each other, as do answers from one person. Such a set is a **cluster**. Ten answers from one person usually tell you less than one each from ten people, so ignoring clusters tends to make you too sure. Name the column that identifies them. If each row holds the counts for one litter, tick *Each row is a cluster*. If another column says how many litters had those same counts, choose it under *Times the row occurred*.

# %%
ask("dont_know")

# %% [markdown]
# ## Reading the report
#
# The form fills in a `Choices` and hands it to `Report`. Doing that ourselves lets us take the mouse report one section at a time.

# %%
mice = from_example("mice")
levels = ["Nonlive", "Malformation", "Normal"]
report = Report(mice, Choices(levels=levels, predictors=["Concentration"]))

# %% [markdown]
# ### The fit
#
# A **cut** divides the levels into lower and higher. Three levels have two cuts. At each cut, the **odds** of a higher level are the chance of lying above it divided by the chance of lying below.
#
# The model says that one more unit of a predictor multiplies those odds by a fixed number, the **odds ratio**, and that this number is the same at every cut. That is the **proportional-odds** model. The logarithm of the odds ratio is the predictor's **slope**, β. A positive slope moves the outcome toward higher levels.

# %% [markdown]
# The report states the model as an equation, in which **logit** means the logarithm of the odds. In its table, *se* is the **standard error**: how much an estimate would vary from study to study. *z* is the estimate divided by that. The **p-value** is the chance of a slope at least this far from zero if the predictor did nothing. Rows such as *Nonlive|Malformation* are **cutpoints**, which set how common each level is.

# %%
report.sections["fit"]

# %% [markdown]
# An odds ratio of 0.99 looks like nothing, but it is for a single mg/kg per day. A hundred of them multiply the odds by 0.38. Always ask what one unit is. The **95% limits** enclose the values that the data leave plausible.
#
# These estimates are the ones that make the observed data most probable, which is called **maximum likelihood**. If a predictor sorts the levels perfectly, a steeper slope is always better and no best one exists. That is **separation**. The report then gives the **posterior**, which combines the data with a mild belief that no effect is enormous, and says that it has done so. With a very large table it gives you the code for that instead.

# %% [markdown]
# ### Exercise: a more useful unit
#
# Given the odds ratio for one unit of a predictor, return the odds ratio for `units` of it. Replace `...` with your code and run the cell; `check` says whether it is right.


# %%
def ratio_for(odds_ratio, units):
    """The odds ratio for a change of this many units."""
    ...


check("ratio_for", ratio_for)

# %% [markdown]
# ### The model as a picture
#
# This is the picture to show a colleague. Look before you test: do the lines pass near the dots?

# %%
report.sections["predictions"]

# %% [markdown]
# ### The two checks
#
# The lines miss the dots. At the highest dose the model expects too many normal fetuses and too few malformed ones.
#
# The first check puts a number on that. **G²** measures the distance between the observed counts and those that the model expects. For a sound model it is near its **degrees of freedom** (df): the number of counts free to vary, less the number of things estimated. A p-value under 0.05 says that the distance is too large to blame on chance.

# %%
report.sections["goodness"]

# %% [markdown]
# The second check asks whether one slope can serve every cut. **Brant's test** estimates a slope at each cut separately, and compares them. It needs enough observations on both sides of each cut. If a level is rare, merge it with its neighbour.

# %%
report.sections["slopes"]

# %%
ask("small_study")

# %% [markdown]
# ### When a check fails
#
# Part 4 of the form holds the remedies.
#
# | control | what it allows | lesson |
# | --- | --- | --- |
# | Slope differs by cut | a different effect at each cut | [10](10_proportional_odds.ipynb) |
# | Changes the spread | outcomes pushed toward both ends, or toward the middle | [10](10_proportional_odds.ipynb) |
# | Model: continuation ratios | levels that are stages, each reached by passing the last | [8](08_model_checking.ipynb) |
# | Link | another curve from predictor to probability | [9](09_cumulative_link.ipynb) |
# | Take the log | the same effect for each doubling; a column with zeros gets log(1 + x) | |
#
# Compare models by **AIC**, a score of misfit with a charge for each thing estimated. Lower is better, provided that the rows and levels are the same.

# %% [markdown]
# Choose a remedy that suits the subject. A fetus must first survive, and only then can it be malformed or normal. Those are stages, and the dose need not act equally on both. So we ask for continuation ratios, with a slope for each cut. We also name the dose, and the most risk that we would accept: 1% for non-live and 5% for malformation.

# %%
staged = Choices(
    levels=levels,
    predictors=["Concentration"],
    family="continuation",
    nonparallel=["Concentration"],
    dose="Concentration",
    limits={"Nonlive": 0.01, "Malformation": 0.05},
)
better = Report(mice, staged)

# %%
better.sections["predictions"]

# %% [markdown]
# ### Doses
#
# Now the lines follow the dots, and it makes sense to ask for a dose. The report gives two kinds.
#
# The first is the largest dose that keeps every risk under its limit. The second is the **benchmark dose**, at which the **extra risk** reaches a chosen size. An extra risk of 10% means that the dose harms a tenth of those who would otherwise have been spared. Its **lower limit** is the lowest such dose that the data leave plausible. With continuation ratios each risk is for one stage, so the risk of malformation is among the fetuses that live.

# %%
better.sections["doses"]

# %% [markdown]
# No dose meets the limits, because the model puts the non-live risk at 3.7% with no solvent at all. When the background breaks your limit, extra risk is the question that still has an answer. This table does not record litters, so its lower limits are likely to be too high. [Lesson 11](11_benchmark_dose.ipynb) shows by how much. And a benchmark dose in mice is not a safe dose for people.

# %% [markdown]
# ## The same analysis in code
#
# Every report ends with the lines that reproduce it. Here is their core. `stack_counts` turns a column for each level into one `outcome` column and one `count` column. In the **formula**, the outcome stands left of `~` and the predictors right of it.

# %%
table = ow.read_table("../data/mice.csv")
data = ow.stack_counts(table, levels)
fit = ow.fit(
    "outcome ~ Concentration",
    data,
    weights="count",
    family="continuation",
    nonparallel=["Concentration"],
)
print(ow.goodness_of_fit(fit).verdict)

# %%
predicted = fit.predict(pd.DataFrame({"Concentration": [0, 100, 300]}, index=[0, 100, 300]))
predicted.round(3)

# %% [markdown]
# Code can go where the form does not. Write `a + b` for two predictors, `a * b` to let the effect of each depend on the other, `C(a)` for groups and `a + I(a**2)` for a bend. Put a name with spaces in backticks. The [reference](../docs/reference.md) has the rest.
#
# A formula is code, and it is run. Write your own, and never take one from a file.

# %% [markdown]
# ### Exercise: this level or higher
#
# `predict` gives each level's own probability, but people often ask about "moderate or worse". `probabilities` is a NumPy array with a row for each case and a column for each level, lowest first. For each row, return the probability of column `level` or any above it. Columns count from 0.


# %%
def at_least(probabilities, level):
    """For each row, the probability of this level or a higher one."""
    ...


check("at_least", at_least)

# %% [markdown]
# For the mice, malformed or higher means alive. `choose` hands back your function if it is right and the workbook's if not.

# %%
add_up = choose("at_least", at_least)
for dose, alive in zip(predicted.index, add_up(predicted.to_numpy(), 1), strict=True):
    print(f"dose {dose}: {alive:.0%} alive")

# %% [markdown]
# ### Exercise: a table of your own
#
# A colleague sends a table with three columns. `dose` is a number, `rash` is "none", "mild" or "severe", and `patients` says how many people had that dose and that rash. Fit the proportional-odds model with `ow.fit`, and return the slope of `dose`. Give the order of the words with `levels=[...]`. A fit keeps its slopes in `.coef`.


# %%
def dose_slope(table):
    """The slope of dose, positive if a higher dose brings a worse rash."""
    ...


check("dose_slope", dose_slope)

# %% [markdown]
# ## What you learned
#
# - Only you know the order of the levels, which columns are counts or codes, and what the clusters are.
# - An odds ratio is for one unit, and multiplies odds. Predicted probabilities are easier to explain.
# - Read the checks before the answer. When one fails, pick the remedy that suits your subject, and report what else you tried.
# - A slope shows that two things go together. It shows a cause only if the study's design does.
#
# *Save report* writes one HTML file that opens in any browser. If you pasted your table, the report's code holds all of it, so think before you share it.
#
# Next: [lesson 9](09_cumulative_link.ipynb) builds this model from the beginning, and [lesson 10](10_proportional_odds.ipynb) tests it.
