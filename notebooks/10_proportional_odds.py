# %% [markdown]
# # Lesson 10: proportional odds
#
# [Lesson 9](09_cumulative_link.ipynb) summed up licorice in one odds ratio, 0.33, said to hold at every cut of the pain scale. What if licorice prevents severe pain but not mild? How would you find out, and what would you do?
#
# In about **50 minutes** you will learn to:
#
# - say what proportional odds claims, and what it does not;
# - check it cut by cut, and test it;
# - relax it in three ways, and spot curves that cross.

# %%
try:
    import numpy as np
    import pandas as pd
    from scipy import special, stats  # noqa: F401 (for the exercises)

    import ordinal_workbook as ow
    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, choose
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

# %% [markdown]
# ## What it claims
#
# The ordered logistic model is $\text{logit}\, P(y \le \ell_j) = t_j - x \cdot \beta$. Here $\ell_j$ is the $j$th level, and the slope $\beta$ has no $j$.

# %%
ask("what_it_claims")

# %% [markdown]
# Wherever you cut the scale into low and high, a predictor multiplies the odds by the same factor, $e^\beta$. That is the **proportional-odds assumption**.
#
# Here is what it means for the licorice trial, with treatment as the only predictor.

# %%
trial = ow.read_table("../data/licorice_gargle.csv").dropna(subset="postOp4hour_throatPain")
trial["score"] = trial["postOp4hour_throatPain"].astype(int)
arms = pd.DataFrame({"treat": [0, 1]}, index=["sugar", "licorice"])

raw_fit = ow.fit("score ~ treat", trial)
above = 1 - raw_fit.predict(arms).cumsum(axis=1).iloc[:, :4]
odds = above / (1 - above)
claim = above.T.add_prefix("risk on ").assign(odds_ratio=odds.iloc[1] / odds.iloc[0])
claim.rename(index="score above {}".format).round(3)

# %% [markdown]
# It is sometimes described as a claim about neighbouring scores. It is *not*: it says nothing directly of the odds of a 2 against a 1, or of a 7 against a 6. Every cut uses all the patients. One handy result is that merging neighbouring levels leaves the true $\beta$ as it was: it only removes a cut.

# %%
ask("when_reasonable")

# %%
ask("when_violated")

# %% [markdown]
# ## The gut check

# %%
ask("how_to_gut_check")

# %% [markdown]
# ### Exercise: an odds ratio for each cut
#
# `control` and `treated` hold each arm's count at each of $J$ levels. For each of the $J - 1$ cuts, return the odds of scoring above it in the treated arm, divided by the same odds in the control arm.


# %%
def cut_odds_ratios(control, treated):
    """The odds ratio for scoring above each cut."""
    ...


check("cut_odds_ratios", cut_odds_ratios)

# %%
odds_ratios = choose("cut_odds_ratios", cut_odds_ratios)
raw_counts = pd.crosstab(trial["treat"], trial["score"]).set_axis(arms.index)
print("odds ratios:", np.round(odds_ratios(*raw_counts.to_numpy()), 2))
raw_counts

# %% [markdown]
# The last four are exactly 0. That is not strong evidence of a miracle: they rest on six patients on sugar and none on licorice. When a predictor tells you with certainty which side of a cut some patients are on, the data are **separated**. The best-fitting slope for that cut is then infinite, and has no standard error.
#
# Sparse levels cannot check anything, so we merge the scores from 3 up into one level, "3+".

# %%
trial["pain"] = trial["score"].clip(upper=3)
counts = pd.crosstab(trial["treat"], trial["pain"])
common = ow.fit("pain ~ treat", trial)

alt = "The two arms' cumulative logits are roughly parallel, and one odds ratio suits each cut."
with plots.figure(alt, panels=2, height=340) as axes:
    plots.cut_axes(*axes, cuts=["0|1", "1|2", "2|3+"], limits=(0.04, 2))
    plots.check_cuts(*axes, counts, common_ratio=np.exp(common.coef["treat"]))
    keys = [plots.key("sugar", plots.SERIES[0]), plots.key("licorice", plots.SERIES[1])]
    keys.append(plots.key("proportional-odds fit", plots.SERIES[2], linestyle="--"))
    plots.legend_below(axes[0], keys)

# %% [markdown]
# On the left are the **empirical cumulative logits**: the logit of the observed share at or below each cut. Under proportional odds the two lines would be parallel, apart from sampling error. On the right, the gap at each cut is shown as an odds ratio with its 95% interval.
#
# The ratios wobble, and the last is vague, but every interval covers the common value. Nothing here is alarming.

# %% [markdown]
# ## Two tests
#
# The **likelihood-ratio test** fits a larger model, with a slope for each cut:
#
# $$\text{logit}\, P(y \le \ell_j) = t_j - x \cdot \beta_j.$$
#
# A larger model always fits at least a little better. If the smaller one is true, twice the gain in log-likelihood follows roughly a **chi-squared** distribution. Its *degrees of freedom*, df, are the number of extra parameters, and that is also its mean. The **p-value** is the chance of a gain at least as large as the one we got.

# %% [markdown]
# ### Exercise: the p-value
#
# Given the two log-likelihoods and the df, return the p-value. SciPy's chi-squared distribution is `stats.chi2`.


# %%
def likelihood_ratio_p(loglik_small, loglik_large, df):
    """The p-value of the likelihood-ratio test."""
    ...


check("likelihood_ratio_p", likelihood_ratio_p)

# %% [markdown]
# In `ow.fit`, `nonparallel` lists the predictors that get a slope for each cut. Three slopes in place of one is 2 df.

# %%
by_cut = ow.fit("pain ~ treat", trial, nonparallel=["treat"])
p_value = choose("likelihood_ratio_p", likelihood_ratio_p)(common.loglik, by_cut.loglik, 2)
print(f"by hand: p = {p_value:.3f}")

ow.compare(common, by_cut)

# %% [markdown]
# **Brant's test** makes the gut check formal. It fits a separate yes-or-no logistic regression at each cut, and asks whether the slopes differ by more than their errors allow. It gives a row for each predictor, which shows you the culprit, and an *omnibus* row for all of them together.

# %%
ow.brant(ow.fit("pain ~ treat + preOp_calcBMI", trial)).round(3)

# %% [markdown]
# Neither test finds a clear departure. Both need a finite slope at every cut, and separation takes that away. On the unmerged scores Brant's statistic does not exist, and the likelihood ratio no longer follows the chi-squared distribution. Some programs print a p-value anyway. The workbook refuses:

# %%
try:
    ow.brant(raw_fit)
except ow.DataError as refusal:
    print(refusal)

# %%
ask("not_rejected")

# %% [markdown]
# ### Explore: break the assumption
#
# In this simulated trial the true slopes at the three cuts are $\beta - d$, $\beta$ and $\beta + d$, where $d$ is the *departure*. **Try** $d = 0.2$ with 120 patients in each arm, pressing *New data* ten times. Then try $d = 0.1$ with 10,000. **Notice** that a small trial usually misses a real departure, and a huge one flags a departure too small to matter. Judge by the picture as well as the p-value.

# %%
widgets.OddsCheck()

# %% [markdown]
# ## A real failure
#
# Pregnant mice were given a solvent at five doses, and each fetus was classed as non-live, malformed or normal ([step 5](05_mouse_data.ipynb) describes the data). With a numeric predictor, the gut check plots each cut's empirical logit against it. Proportional odds says that the lines are parallel.

# %%
levels = ["Nonlive", "Malformation", "Normal"]
table = ow.read_table("../data/mice.csv")
running = table[levels].cumsum(axis=1).to_numpy()
logits = special.logit(running[:, :2] / running[:, 2:])

with plots.figure("The two cumulative logits start together at dose 0 and fan far apart.") as ax:
    for cut, name in enumerate(["non-live", "non-live or malformed"]):
        color = plots.level_colors(3)[cut]
        ax.plot(table["Concentration"], logits[:, cut], "o-", color=color, label=name)
    plots.label(ax, "dose (mg/kg per day)", "empirical cumulative logit")
    plots.legend_below(ax)

# %% [markdown]
# To fit a table of counts, `stack_counts` rewrites it with a row for each dose and level, in columns `outcome` and `count`. Then `weights="count"` says how many fetuses each row stands for.

# %%
mice = ow.stack_counts(table, levels)
model = {"formula": "outcome ~ Concentration", "data": mice, "weights": "count"}
proportional = ow.fit(**model)
partial = ow.fit(**model, nonparallel=["Concentration"])

print(f"Brant's chi-squared: {ow.brant(proportional).loc['omnibus', 'chi2']:.0f} on 1 df")
ow.compare(proportional, partial)

# %% [markdown]
# The lines fan out, and both statistics are near 150 where about 1 would be usual. No single odds ratio describes this solvent.

# %%
ask("how_to_modify")

# %% [markdown]
# ## Remedy 1: partial proportional odds
#
# Free the slopes of the predictors that fail, and keep one slope for each of the rest. That is **partial proportional odds**, and we have just fitted it. In the names below, `@` marks the cut that a slope belongs to.

# %%
partial.summary()[["estimate", "se"]].round(4)

# %% [markdown]
# The freedom has a price. Along a numeric predictor, lines that are not parallel must cross somewhere. Beyond that point the model says that "non-live" is more probable than "non-live or malformed", so malformation has a negative probability.

# %% [markdown]
# ### Exercise: where do they cross?
#
# The lower cut's line is `t_low - beta_low * x`, and the upper cut's is `t_high - beta_high * x`. Return the $x$ at which they meet.


# %%
def crossing_point(t_low, beta_low, t_high, beta_high):
    """The x at which two cumulative curves meet."""
    ...


check("crossing_point", crossing_point)

# %%
(t_low, t_high), (beta_low, beta_high) = partial.cutpoints, partial.coef
crossing = choose("crossing_point", crossing_point)(t_low, beta_low, t_high, beta_high)
print(f"the curves cross at dose {crossing:.0f}")

try:
    partial.predict({"Concentration": -10})
except ow.DataError as refusal:
    print(refusal)

# %% [markdown]
# We escape by a whisker, since no dose is negative. With a predictor such as age, the crossing can easily fall among real people. `predict` never returns a negative probability: it tells you where the curves cross.

# %% [markdown]
# ## Remedy 2: a scale effect
#
# In the latent picture, proportional odds means that a predictor slides the bell without changing its width. A **scale effect** lets it change the width, $s$, too:
#
# $$\text{logit}\, P(y \le \ell_j) = \frac{t_j - x \cdot \beta}{s}, \qquad \log s = x \cdot \lambda.$$
#
# A positive $\lambda$ spreads patients toward both ends of the scale. It costs one parameter however many levels there are, and the curves can never cross. This was the model for the two films in lesson 0, and it is worth seeing how much they needed it.

# %%
ratings = ow.stack_counts(ow.read_table("../data/films.csv"), levels=[1, 2, 3, 4, 5])
films = {"formula": "outcome ~ film", "data": ratings, "weights": "count"}

ow.compare(ow.fit(**films), ow.fit(**films, scale="film"))

# %% [markdown]
# A gain of 465 for one parameter is overwhelming: the two films differ in spread, and no shift alone can describe them.

# %% [markdown]
# ## Remedy 3: continuation ratios
#
# When the levels are reached in stages, model each stage among those who get that far: first whether a fetus dies, and then, if it lives, whether it is malformed.
#
# $$\text{logit}\, P(y = \ell_j \mid y \ge \ell_j) = t_j - x \cdot \beta_j$$
#
# Any slopes give valid probabilities, so nothing can cross. [Lesson 8](08_model_checking.ipynb) builds this model step by step. It also explains **G²**, which measures the distance between the observed counts and a model's expected ones. For a model that fits, G² is near its df.

# %%
fits = {
    "proportional odds": proportional,
    "scale effect": ow.fit(**model, scale="Concentration"),
    "partial proportional odds": partial,
    "continuation ratios": ow.fit(**model, family="continuation", nonparallel=["Concentration"]),
}
tests = [ow.goodness_of_fit(fit) for fit in fits.values()]
rows = [(round(test.deviance, 1), test.df, test.p_value > 0.05) for test in tests]
pd.DataFrame(rows, list(fits), ["G²", "df", "fits (p > 0.05)"])

# %% [markdown]
# Each remedy spends one more parameter, and each helps. Only continuation ratios, with a slope for each stage, fit. They also have the most natural story here. Choose a remedy by the story, and then check it.
#
# | if | use | at the cost of |
# | --- | --- | --- |
# | the departure is small, and every ratio is on the same side of 1 | proportional odds, as an average over the cuts | rougher risks for single levels |
# | one predictor acts on part of the scale | `nonparallel=[...]` | a slope for each cut; curves may cross |
# | one group is more spread out | `scale="..."` | no single odds ratio |
# | the levels are reached in stages | `family="continuation"`, usually with `nonparallel` | odds that are conditional on the stage |

# %% [markdown]
# ## What you learned
#
# - Proportional odds claims one odds ratio for every split of the scale into low and high.
# - Check it first by eye, with empirical cumulative logits and an odds ratio for each cut.
# - The likelihood-ratio test and Brant's test need enough data at every cut. They miss much in small samples, and flag trifles in large ones.
# - When it fails, free a slope, free the spread, or model the stages.
#
# Next: [lesson 11, benchmark doses](11_benchmark_dose.ipynb), or take this to [your own data](12_your_data.ipynb).
