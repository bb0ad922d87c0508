# %% [markdown]
# # Lesson 12: Your own data
#
# You have a table, and one thing in it is a grade, a rating or a stage. Its values, called **levels**, have an order but no unit: none, mild, severe. What moves it up or down, and by how much?
#
# You need no earlier lesson. The form takes ten minutes, and in about **50 minutes** you will also learn to:
#
# - read its report, and act on a failed check;
# - state an effect as an odds ratio and as a risk difference;
# - do the same analysis in a few lines of code;
# - say how much the missing answers could matter.
#
# Press **Shift+Enter** to run each cell in turn, until the form appears.

# %%
import numpy as np
import pandas as pd

import ordinal_workbook as ow
from ordinal_workbook import widgets
from ordinal_workbook.course import bundled
from ordinal_workbook.exercises import ask, check, choose
from ordinal_workbook.report import Choices, Report, from_example

# %% [markdown]
# ## The form
#
# The first time, it opens on an example: what became of mouse fetuses at five doses of a solvent. **Try** changing *Table from* to bring in your own table. Work down the parts and press *Analyse*. The **outcome** is the thing with levels, and the **predictors** are the columns that might explain it. **Notice** the lines marked *What to do next*.
#
# Every change is saved in the folder `my_analyses`, with a copy of an uploaded file. Run this cell tomorrow and your analysis comes back. *Undo* takes back any step, even *Reset*.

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
# | an outcome and its count | dose, rash, patients | 10, mild, 7 |
# | a count for each level | dose, none, mild, severe | 10, 12, 7, 1 |
#
# If a file cannot be read safely, the message names the cell, and a button applies the remedy. Exports from Qualtrics and SurveyMonkey can go in as they are. [The form](../docs/form.md) describes every control.

# %% [markdown]
# ### The levels
#
# The form never guesses the order of words, since the alphabet would put *mild* before *none*. Arrange them, lowest first, and tick *This order is right*. Numbers can mislead too.

# %%
ask("dont_know")

# %% [markdown]
# A code can hide in a predictor as well: an age of −99 would drag the slope of age toward zero. Type `age: -99` under *Missing values*, among the reading options. A row with a missing value is then dropped, which is called **complete-case analysis**.
#
# Part 2 also asks which end of the scale is harmful. Before you see why, predict.

# %%
ask("harmful_end")

# %% [markdown]
# ### The predictors
#
# **Numbers that are codes.** If region is written 1, 2, 3, tick *Treat as groups*. Otherwise the model takes region 2 to lie halfway between the others. A predictor with groups is called a **factor**, and each group is compared with one **reference group**.

# %% [markdown]
# **Clusters.** Pups of one litter resemble each other, as do answers from one person. Such a set is a **cluster**. Ten answers from one person usually tell you less than one each from ten people, so ignoring clusters tends to make you too sure. Name the column that identifies them, or tick *Each row is a cluster*, and the report gives **cluster-robust** limits.
#
# A trial at three hospitals has too few clusters for that. If each hospital gave both treatments, make hospital a factor instead. The treatments are then compared within each one.

# %% [markdown]
# ## Reading the report
#
# The form fills in a `Choices` and hands it to `Report`. Doing that ourselves lets us take the mouse report one section at a time.

# %%
mice = from_example("mice")
levels = ["Nonlive", "Malformation", "Normal"]
choices = Choices(levels=levels, harmful="lowest", predictors=["Concentration"])
report = Report(mice, choices)

# %% [markdown]
# ### The fit
#
# A **cut** divides the levels into lower and higher. Three levels have two cuts. At each cut, the **odds** of a higher level are the chance of lying above it divided by the chance of lying below.
#
# The model says that one more unit of a predictor multiplies those odds by a fixed number, the **odds ratio**, and that this number is the same at every cut. That is the **proportional-odds** model (McCullagh, 1980). The logarithm of the odds ratio is the predictor's **slope**, β. A positive slope moves the outcome toward higher levels.

# %% [markdown]
# The report states the model as an equation, in which **logit** means the logarithm of the odds. It is written for the *lower* levels, hence its minus sign. In its table, *se* is the **standard error**: how much an estimate would vary from study to study. *z* is the estimate divided by that. The **p-value** is the chance of a slope at least this far from zero if the predictor did nothing. Rows such as *Nonlive|Malformation* are **cutpoints**, which set how common each level is.

# %%
report.sections["fit"]

# %% [markdown]
# These estimates make the observed data most probable, which is called **maximum likelihood**. If a predictor sorts the levels perfectly, a steeper slope is always better and no best one exists. That is **separation**. The report then gives the **posterior**, which combines the data with a mild belief that no effect is enormous, and says that it has done so. Its limits are found by simulation, and the columns *ess* and *r_hat* show that this ran for long enough.

# %% [markdown]
# ### Exercise 12.1: a more useful unit
#
# The slope is −0.0096, so the odds ratio is $e^{-0.0096} = 0.99$. That looks like nothing, but it is for a single mg/kg per day.
#
# Given the odds ratio for one unit of a predictor, return the odds ratio for `units` of it. Replace `...` with your code and run the cell; `check` says whether it is right.


# %%
def ratio_for(odds_ratio, units):
    """The odds ratio for a change of this many units."""
    ...


check("ratio_for", ratio_for)

# %% [markdown]
# `choose` hands back your function if it is right, and the workbook's if not.

# %%
rescale = choose("ratio_for", ratio_for)
for_100 = rescale(np.exp(-0.0096), 100)
print(f"100 mg/kg per day multiply the odds of a better outcome by {for_100:.2f},")
print(f"and those of a worse one by {1 / for_100:.1f}.")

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
# The first check, a test of **goodness of fit**, puts a number on that. The **deviance**, G², measures the distance between the observed counts and those that the model expects. For a sound model it is near its **degrees of freedom** (df): the number of counts free to vary, less the number of things estimated. A p-value under 0.05 says that the distance is hard to blame on chance.

# %%
report.sections["goodness"]

# %% [markdown]
# The second check asks whether one slope can serve every cut. **Brant's test** (Brant, 1990) estimates a slope at each cut separately, and compares them. It needs enough observations on both sides of each cut. If a level is rare, merge it with its neighbour.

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
# | Changes the spread | outcomes pushed toward both ends, or the middle | [10](10_proportional_odds.ipynb) |
# | Model: continuation ratios | levels that are stages | [8](08_model_checking.ipynb) |
# | Link | another curve from predictor to probability | [9](09_cumulative_link.ipynb) |
# | Take the log | the same effect for each doubling | |
#
# Compare models by **AIC**, a score of misfit with a charge for each thing estimated. Lower is better, if the rows and levels are the same.

# %% [markdown]
# Choose a remedy that suits the subject. A fetus must first survive, and only then can it be malformed or normal. Those are stages, and the dose need not act equally on both. So we ask for **continuation ratios**, with a slope for each cut. Their answer depends on which end comes first, and the report starts at the harmful one.
#
# We also name the dose, and the most risk that we would accept: 1% for non-live, and 5% for malformation or worse.

# %%
staged = Choices(
    levels=levels,
    harmful="lowest",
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
# The first is the largest dose that keeps every risk under its limit. The second is the **benchmark dose**, at which the **extra risk** reaches a chosen size. An extra risk of 10% means that the dose harms a tenth of those who would otherwise have been spared. Its **lower limit** is the lowest such dose that the data leave plausible. With stages there is also a dose for malformation among the fetuses that live.

# %%
better.sections["doses"]

# %% [markdown]
# No dose meets the limits, because the model puts the non-live risk at 3.7% with no solvent at all. When the background breaks your limit, extra risk is the question that still has an answer.
#
# This table does not record litters, so its lower limits are likely to be too high. [Lesson 11](11_benchmark_dose.ipynb) shows by how much. And a benchmark dose in mice is not a safe dose for people.

# %% [markdown]
# ### A table for a paper
#
# In a trial, patients gargled licorice (`treat` = 1) or sugar water before an operation, and later scored their sore throat from 0 to 10. We merge the rare scores above 3 with the 3s, and ask for the odds ratio of 5 units of body mass index.

# %%
throat = Choices(
    outcome="postOp4hour_throatPain",
    levels=range(8),
    merged=[4, 5, 6, 7],
    harmful="highest",
    predictors=["treat", "preOp_calcBMI"],
    groups=["treat"],
    names={"preOp_calcBMI": "BMI"},
    units={"preOp_calcBMI": 5},
)
Report(from_example("licorice_gargle"), throat).sections["table"]

# %% [markdown]
# Each pair of limits is a 95% **confidence interval**: the values that the data leave plausible. This table's odds ratios always point to the harmful end: licorice lowers the odds of worse pain to about a third. BMI's interval takes in 1, so these data show no clear effect of it.
#
# Few readers think in odds. The **risk difference** says the same thing in people: of 100 patients, about 24 fewer have any pain. It comes from predicting every patient twice, with licorice and without, and averaging the change. Report both, beside the risk observed in each group.

# %% [markdown]
# ## The same analysis in code
#
# Every report ends with the lines that reproduce it. Here is their core for the mice. `stack_counts` turns a column for each level into one `outcome` column and one `count` column, and `weights` names the column that says how many fetuses each row stands for. In the **formula**, the outcome stands left of `~` and the predictors right of it. For a file of your own, `ow.read_table("trial.csv")` takes the place of `bundled`.

# %%
data = ow.stack_counts(bundled("mice"), levels)
fit = ow.fit(
    "outcome ~ Concentration",
    data,
    weights="count",
    family="continuation",
    nonparallel=["Concentration"],
)
print(ow.goodness_of_fit(fit).verdict)

# %%
doses = [0, 100, 300]
predicted = fit.predict(pd.DataFrame({"Concentration": doses}, index=doses))
predicted.round(3)

# %% [markdown]
# Code can go where the form does not. Write `a + b` for two predictors, `a * b` to let the effect of each depend on the other (an **interaction**), `C(a)` for groups and `a + I(a**2)` for a bend. Put a name with brackets or signs in backticks. The [reference](../docs/reference.md) has the rest.
#
# A formula is code, and it is run. Write your own, and never take one from a file. A saved analysis holds none, so a colleague's is safe to open.

# %% [markdown]
# ### Exercise 12.2: this level or higher
#
# `predicted` gives each level's own probability, but people often ask about "moderate or worse". `probabilities` is a NumPy array with a row for each case and a column for each level, lowest first. For each row, return the probability of column `level` or any above it. Columns count from 0.


# %%
def at_least(probabilities, level):
    """For each row, the probability of this level or a higher one."""
    ...


check("at_least", at_least)

# %% [markdown]
# For the mice, malformed or higher means alive. `fit.predict(..., kind="at_least")` does the same sum, and `fit.bands` gives its limits.

# %%
add_up = choose("at_least", at_least)
for dose, alive in zip(doses, add_up(predicted.to_numpy(), 1), strict=True):
    print(f"dose {dose}: {alive:.0%} alive")

# %% [markdown]
# ### Exercise 12.3: a table of your own
#
# A colleague sends a table with three columns. `dose` is a number, `rash` is "none", "mild" or "severe", and `patients` says how many people had that dose and that rash. Fit the proportional-odds model with `ow.fit`, and return the slope of `dose`. Give the order of the words with `levels=[...]`. A fit keeps its slopes in `.coef`.


# %%
def dose_slope(table):
    """The slope of dose, positive if a higher dose brings a worse rash."""
    ...


check("dose_slope", dose_slope)

# %%
rashes = pd.DataFrame({"dose": [0, 0, 0, 10, 10, 10], "rash": ["none", "mild", "severe"] * 2})
rashes["patients"] = [16, 3, 1, 8, 7, 5]

slope = choose("dose_slope", dose_slope)(rashes)
print(f"Odds ratio for a dose of 10: {rescale(np.exp(slope), 10):.1f}")

# %% [markdown]
# ## What about the rows that were dropped?
#
# Leaving out missing answers is harmless if they are missing by pure chance. It misleads if the patients in most pain were the ones who did not answer. The data cannot tell you which happened, but they can tell you how much it could matter.

# %% [markdown]
# ### Exercise 12.4: the best and the worst that could be true
#
# `treated` and `control` are NumPy arrays of scores, with `np.nan` for each patient who gave none (`np.isnan` finds them). We want the proportion of **all** treated patients who score `level` or higher, minus that of all controls.
#
# The missing scores could be anything. Return the smallest and the largest value that this difference could have.


# %%
def difference_bounds(treated, control, level):
    """The smallest and largest risk difference, over all that the missing scores could be."""
    ...


check("difference_bounds", difference_bounds)

# %% [markdown]
# The licorice trial lacks 2 scores of 235. **Predict**: if it had lost one in three at random, could you still be sure which arm had less pain?

# %%
bounds = choose("difference_bounds", difference_bounds)
trial = bundled("licorice_gargle")
pain = trial["postOp4hour_throatPain"].to_numpy()
treated = trial["treat"].to_numpy() == 1

is_lost = np.random.default_rng(12).random(len(pain)) < 1 / 3
cases = {"as it was": pain, "a third lost": np.where(is_lost, np.nan, pain)}
for name, scores in cases.items():
    lowest, highest = bounds(scores[treated], scores[~treated], 1)
    print(f"{name}: the difference in any pain is {lowest:+.0%} to {highest:+.0%}")

# %% [markdown]
# Two missing patients cannot change the finding. With a third missing, the data alone do not even fix its sign, and any conclusion rests on what you assume about them. These are **worst-case bounds** (Horowitz and Manski, 2000). They describe the patients in the trial, so sampling error comes on top.

# %% [markdown]
# ## What you learned
#
# - Only you know the order of the levels, which end is harmful, which numbers are codes, and what the clusters are.
# - An odds ratio is for a stated unit. A risk difference is easier to explain, so give both.
# - Read the checks before the answer. When one fails, pick the remedy that suits your subject, and report what else you tried.
# - Say how many rows were dropped, and how much they could matter.
# - A slope shows that two things go together. It shows a cause only if the study's design does.

# %% [markdown]
# *Save report* writes one HTML file that opens in any browser. If you pasted your table, the report's code holds all of it, so think before you share it.

# %% [markdown]
# ## Open problems
#
# **1.** An odds ratio is 0.33 at every cut. Work out the risk difference when the control group's risk is 5%, 45% and 95%. Why must a paper give the control group's risk as well?
#
# <details><summary>Worked answer</summary>
#
# A risk $p$ has odds $p / (1 - p)$. Multiply them by 0.33 and turn them back into a risk: $0.33p / (1 - p + 0.33p)$. That gives 1.7%, 21% and 86%, so the differences are about 3, 24 and 9 points. One odds ratio can mean a large benefit or a small one, depending on the risk that a patient starts with.
#
# </details>

# %% [markdown]
# **2.** Does licorice work as well for heavier patients? The form cannot ask that. Fit the interaction in code, and test it.
#
# <details><summary>Worked answer</summary>
#
# ```python
# rows = trial.dropna(subset="postOp4hour_throatPain")
# separate = ow.fit("postOp4hour_throatPain ~ treat + preOp_calcBMI", rows)
# joint = ow.fit("postOp4hour_throatPain ~ treat * preOp_calcBMI", rows)
# print(ow.compare(separate, joint))
# ```
#
# The likelihood-ratio test finds no clear interaction. That is weak evidence of none: a trial that is just large enough to find an effect is much too small to find a moderate difference in it.
#
# </details>

# %% [markdown]
# **3.** Show that the bounds of exercise 12.4 lie as far apart as the two arms' proportions of missing scores, added together. Does a larger trial help?
#
# <details><summary>Worked answer</summary>
#
# In one arm, let $k$ be the proportion known to reach the level, and $m$ the proportion missing. The true proportion lies between $k$ and $k + m$. The difference therefore runs from $k_1 - k_0 - m_0$ to $k_1 + m_1 - k_0$, a width of $m_1 + m_0$. The number of patients does not appear. Only better follow-up narrows it.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Broman and Woo (2018). Data organization in spreadsheets. *The American Statistician* 72, 2–10. How to keep a table that any program can read.
# - McCullagh (1980). Regression models for ordinal data. *Journal of the Royal Statistical Society B* 42, 109–142.
# - Brant (1990). Assessing proportionality in the proportional odds model for ordinal logistic regression. *Biometrics* 46, 1171–1178.
# - Horowitz and Manski (2000). Nonparametric analysis of randomized experiments with missing covariate and outcome data. *Journal of the American Statistical Association* 95, 77–84.
#
# If you began here, [lesson 9](09_cumulative_link.ipynb) builds this model from the beginning. Next: [lesson 13, priors](13_priors.ipynb).
