# %% [markdown]
# # Lesson 10: Proportional odds
#
# [Lesson 9](09_cumulative_link.ipynb) summed up licorice in one odds ratio, 0.33, said to hold at every cut of the pain scale. What if licorice prevents severe pain but not mild? How would you find out, and what would you do?
#
# In about **75 minutes** you will learn to:
#
# - say what proportional odds claims, and what it does not;
# - check it by eye, and say what the eye can miss;
# - build the likelihood-ratio test and Brant's test yourself;
# - relax it in three ways, and spot curves that cross.

# %%
import numpy as np
import pandas as pd
from scipy import special, stats

import ordinal_workbook as ow
from ordinal_workbook import plots, widgets
from ordinal_workbook.course import bundled
from ordinal_workbook.exercises import ask, check, choose

# %% [markdown]
# ## What it claims
#
# The ordered logistic model is $\text{logit}\, P(y \le \ell_j) = t_j - x \cdot \beta$. Here $\ell_j$ is the $j$th level, and the slope $\beta$ has no $j$.

# %%
ask("what_it_claims")

# %% [markdown]
# Wherever you cut the scale into low and high, a predictor multiplies the odds by the same factor, $e^\beta$. That is the **proportional-odds assumption** (McCullagh, 1980), also called the *parallel-lines* or *parallel-regression* assumption.
#
# Here is what it means for the licorice trial, with treatment as the only predictor.

# %%
trial = bundled("licorice_gargle").dropna(subset="postOp4hour_throatPain")
trial["score"] = trial["postOp4hour_throatPain"].astype(int)
arms = pd.DataFrame({"treat": [0, 1]}, index=["sugar", "licorice"])

raw_fit = ow.fit("score ~ treat", trial)

# %%
risks = raw_fit.predict(arms, kind="at_least")[[1, 2, 3, 4]].T
odds = risks / (1 - risks)

risks["difference"] = risks["licorice"] - risks["sugar"]
risks["odds ratio"] = odds["licorice"] / odds["sugar"]
risks.rename(index="risk of {} or more".format).round(3)

# %% [markdown]
# The lecture that lesson 9 follows describes this as a claim about neighbouring scores, such as a 2 against a 1, or a 7 against a 6. Here we depart from it: that claim is the **adjacent-category** model, a different one. In ours, every cut uses all the patients.
#
# One handy result: if the model holds, merging neighbouring levels leaves the true $\beta$ as it was. It only removes a cut.

# %%
ask("when_reasonable")

# %%
ask("when_violated")

# %% [markdown]
# ## The gut check

# %%
ask("how_to_gut_check")

# %% [markdown]
# ### Exercise 10.1: an odds ratio for each cut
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
sugar, licorice = raw_counts.to_numpy()

with np.errstate(divide="ignore"):  # an arm may have nobody above a cut
    print("odds ratios:", odds_ratios(sugar, licorice).round(2))
raw_counts

# %% [markdown]
# The last four are exactly 0. That is not strong evidence of a miracle: they rest on at most six patients on sugar and none on licorice. When a predictor tells you with certainty which side of a cut some patients are on, the data show **separation**. The best-fitting slope for that cut is then infinite, and has no standard error.
#
# Sparse levels can check very little, so we merge the scores from 3 up into one level, "3+".

# %%
trial["pain"] = trial["score"].clip(upper=3)
counts = pd.crosstab(trial["treat"], trial["pain"]).rename(columns={3: "3+"})
common = ow.fit("pain ~ treat", trial)


# %% tags=["hide-input"]
# Figure: the licorice trial, cut by cut
def draw_cuts(alt, counts, fit, arm_names):
    cuts = [f"{low}|{high}" for low, high in zip(counts.columns, counts.columns[1:], strict=False)]
    with plots.figure(alt, panels=2, height=340) as axes:
        plots.cut_axes(*axes, cuts, limits=(0.04, 4))
        plots.check_cuts(*axes, counts, common_ratio=np.exp(fit.coef["treat"]))
        for line, name in zip(axes[0].lines, arm_names, strict=True):
            line.set_label(name)
        keys = [*axes[0].lines, plots.key("proportional-odds fit", plots.SERIES[2], linestyle="--")]
        plots.legend_below(axes[0], keys)


alt = "The two arms' cumulative logits are roughly parallel. Each cut's odds ratio is below 1."
draw_cuts(alt, counts, common, arms.index)

# %% [markdown]
# On the left are the **empirical cumulative logits**: the logit of the observed proportion at or below each cut. Under proportional odds the two lines would be parallel, apart from sampling error. On the right, each gap is shown as an odds ratio for scoring *above* the cut, with its 95% confidence interval. The dashed line there is the model's one ratio for all the cuts: the **common odds ratio**.
#
# All three ratios favour licorice. They wobble, and the last is vague.

# %%
ask("covering_intervals")

# %% [markdown]
# ### What the eye misses
#
# Here is a made-up trial of about the same size. Again every interval covers the common value. Keep it in mind while we build the tests.
#
# To fit a table of counts, `stack_counts` rewrites it with a row for each arm and level, in columns `outcome` and `count`. Then `weights="count"` says how many patients each row stands for.

# %%
made_up_counts = pd.DataFrame([[30, 30, 30, 30], [54, 14, 36, 16]])
made_up = ow.stack_counts(made_up_counts.assign(treat=[0, 1]), levels=[0, 1, 2, 3])
made_up_common = ow.fit("outcome ~ treat", made_up, weights="count")

# %% tags=["hide-input"]
# Figure: the made-up trial, cut by cut
alt = "In the made-up trial too, the interval at every cut covers the common odds ratio."
draw_cuts(alt, made_up_counts, made_up_common, ["control", "treated"])

# %% [markdown]
# ## The likelihood-ratio test
#
# Fit a larger model, with a slope for each cut:
#
# $$\text{logit}\, P(y \le \ell_j) = t_j - x \cdot \beta_j.$$
#
# Ours is **nested** in it: it is the case in which the $\beta_j$ are equal. So the larger model always fits at least as well. The **likelihood-ratio statistic** is *twice* the gain in log-likelihood.

# %% [markdown]
# ### Exercise 10.2: the p-value
#
# If the smaller model is true, that statistic follows roughly a **chi-squared** distribution, `stats.chi2`. Its **degrees of freedom**, df, are the number of extra parameters, and that is also its mean. The **p-value** is the chance of a statistic at least as large as the one we got.
#
# Given the two log-likelihoods and the df, return the p-value.


# %%
def likelihood_ratio_p(loglik_small, loglik_large, df):
    """The p-value of the likelihood-ratio test."""
    ...


check("likelihood_ratio_p", likelihood_ratio_p)

# %% [markdown]
# In `ow.fit`, `nonparallel` lists the predictors that get a slope for each cut. Three slopes in place of one is 2 df.

# %%
p_value = choose("likelihood_ratio_p", likelihood_ratio_p)
by_cut = ow.fit("pain ~ treat", trial, nonparallel=["treat"])
made_up_by_cut = ow.fit("outcome ~ treat", made_up, weights="count", nonparallel=["treat"])

print(f"made-up trial: p = {p_value(made_up_common.loglik, made_up_by_cut.loglik, 2):.3f}")
print(f"licorice:      p = {p_value(common.loglik, by_cut.loglik, 2):.3f}")
ow.compare(common, by_cut)

# %% [markdown]
# For the made-up trial, the test firmly rejects proportional odds, though the intervals looked harmless. The reason is in the **covariance matrix** of its three slopes, which holds their variances and how they vary together. Here it is as correlations, with `@` marking the cut that a slope belongs to.

# %%
names = made_up_by_cut.coef.index
covariance = made_up_by_cut.covariance.loc[names, names]
errors = np.sqrt(np.diag(covariance))

(covariance / np.outer(errors, errors)).round(2)

# %% [markdown]
# Neighbouring cuts put most patients on the same side, so their slopes err in the same direction. A shared error widens each interval, but cancels from the difference of two estimated slopes, $b_1$ and $b_2$:
#
# $$\text{var}(b_1 - b_2) = \text{var}(b_1) + \text{var}(b_2) - 2\,\text{cov}(b_1, b_2).$$
#
# So intervals can overlap widely while the slopes clearly differ. Use the picture to see the size and pattern of a departure, and a test to weigh the evidence for it.

# %% [markdown]
# ## Brant's test
#
# Brant (1990) made the gut check formal, by testing those differences. His is a **Wald test**: it measures estimates against their own covariance, and needs no fit of the smaller model. Two facts are enough to build it.
#
# - If a vector of estimates $d$ is roughly normal with covariance $V$, and its true value is 0, then $d^\top V^{-1} d$ is roughly chi-squared, with a df for each entry. For one entry this is (estimate / standard error)².
# - If $b$ has covariance $C$, and $A$ is a fixed matrix, then $Ab$ has covariance $A C A^\top$.

# %% [markdown]
# ### Exercise 10.3: are the slopes equal?
#
# `slopes` holds one predictor's slope at each of two or more cuts, and `covariance` is their covariance matrix. Return the Wald statistic for the hypothesis that the true slopes are all equal, whatever their common value.
#
# In NumPy, `A @ b` is a matrix product, `A.T` a transpose and `np.linalg.inv(V)` an inverse.


# %%
def equal_slopes_statistic(slopes, covariance):
    """The Wald statistic for the hypothesis that every cut has the same slope."""
    ...


check("equal_slopes_statistic", equal_slopes_statistic)

# %%
wald = choose("equal_slopes_statistic", equal_slopes_statistic)

for name, fit in [("made-up trial", made_up_by_cut), ("licorice", by_cut)]:
    slopes = fit.coef
    covariance = fit.covariance.loc[slopes.index, slopes.index]
    statistic = wald(slopes.to_numpy(), covariance.to_numpy())
    print(f"{name}: {statistic:.2f} on 2 df, p = {stats.chi2.sf(statistic, 2):.3f}")

# %% [markdown]
# `ow.brant` gets its slopes from a separate yes-or-no logistic regression at each cut. With treatment alone, it gives exactly your number. With more predictors it has a row for each, which shows you the culprit, and an *omnibus* row for all of them together.

# %%
print(f"treatment alone: {ow.brant(common).loc['treat', 'chi2']:.2f}")

ow.brant(ow.fit("pain ~ treat + preOp_calcBMI", trial)).round(3)

# %% [markdown]
# For licorice, neither test finds a clear departure. Both need a finite slope at every cut, and separation takes that away. On the unmerged scores Brant's statistic does not exist, and the chi-squared distribution is no guide to the likelihood ratio. Some programs print a p-value anyway. The workbook refuses:


# %%
def show_refusal(function, argument):
    try:
        function(argument)
    except ow.DataError as refusal:
        print(refusal)


show_refusal(ow.brant, raw_fit)

# %%
ask("not_rejected")

# %% [markdown]
# ### Explore: break the assumption
#
# In this simulated trial the true slopes at the three cuts are $\beta - d$, $\beta$ and $\beta + d$, where $d$ is the *departure*. **Try** $d = 0.2$ with 120 patients in each arm, pressing *New data* ten times. Then try $d = 0.1$ with 10,000.
#
# **Notice** that a small trial usually misses a real departure: the test has little **power**. A huge trial flags a departure too small to matter.

# %%
widgets.OddsCheck()

# %% [markdown]
# ## A real failure
#
# Pregnant mice were given a solvent at five doses, and each fetus was classed as non-live, malformed or normal ([lesson 5](05_mouse_data.ipynb) describes the data). With a numeric predictor, the gut check plots each cut's empirical logit against it. Proportional odds says that the lines are parallel.

# %%
levels = ["Nonlive", "Malformation", "Normal"]
table = bundled("mice")
totals = table[levels].sum(axis=1)

first_cut = special.logit(table["Nonlive"] / totals)
second_cut = special.logit((table["Nonlive"] + table["Malformation"]) / totals)

# %% tags=["hide-input"]
# Figure: the two cumulative logits against dose
dark, middle, _ = plots.level_colors(3)

with plots.figure("The two cumulative logits start together at dose 0 and fan far apart.") as ax:
    ax.plot(table["Concentration"], first_cut, "o-", color=dark, label="non-live")
    ax.plot(table["Concentration"], second_cut, "s--", color=middle, label="non-live or malformed")
    plots.label(ax, "dose (mg/kg per day)", "empirical cumulative logit")
    plots.legend_below(ax)

# %% [markdown]
# The lines are far from parallel. Do the tests agree?

# %%
mice = ow.stack_counts(table, levels)
model = {"formula": "outcome ~ Concentration", "data": mice, "weights": "count"}
proportional = ow.fit(**model)
partial = ow.fit(**model, nonparallel=["Concentration"])

print(f"Brant's chi-squared: {ow.brant(proportional).loc['omnibus', 'chi2']:.0f} on 1 df")
ow.compare(proportional, partial)

# %% [markdown]
# Both statistics are near 150, where about 1 would be usual. Both treat fetuses from one litter as independent, which might inflate them threefold (lesson 11), but 50 would be overwhelming too. No single odds ratio describes this solvent.

# %%
ask("how_to_modify")

# %% [markdown]
# ## Remedy 1: partial proportional odds
#
# Free the slopes of the predictors that fail, and keep one slope for each of the rest. That is **partial proportional odds** (Peterson and Harrell, 1990). With every slope freed, as our only one is here, it is also called the *generalised ordered logit*.

# %%
partial.summary()[["estimate", "se"]].round(4)

# %% [markdown]
# Each 100 mg/kg per day now multiplies the odds of "non-live" by $e^{0.72} = 2.1$, and those of "non-live or malformed" by $e^{1.22} = 3.4$.
#
# The freedom has a price. Along a numeric predictor, lines that are not parallel must cross somewhere. Beyond that point the model says that "non-live" is more probable than "non-live or malformed", so malformation has a negative probability.

# %% [markdown]
# ### Exercise 10.4: where do they cross?
#
# The lower cut's line is `t_low - beta_low * x`, and the upper cut's is `t_high - beta_high * x`. Return the $x$ at which they meet.


# %%
def crossing_point(t_low, beta_low, t_high, beta_high):
    """The x at which two cumulative curves meet."""
    ...


check("crossing_point", crossing_point)

# %%
t_low, t_high = partial.cutpoints
beta_low, beta_high = partial.coef
crossing = choose("crossing_point", crossing_point)(t_low, beta_low, t_high, beta_high)
print(f"the curves cross at dose {crossing:.0f}")

show_refusal(partial.predict, {"Concentration": -10})

# %% [markdown]
# We escape by a whisker, since no dose is negative. With a predictor such as age, the crossing can easily fall among real people. `predict` never returns a negative probability: it tells you where the curves cross.

# %% [markdown]
# ## Remedy 2: a scale effect
#
# In the latent picture, proportional odds means that a predictor slides the bell without changing its width. A **scale effect** lets it change the width, $s$, too:
#
# $$\text{logit}\, P(y \le \ell_j) = \frac{t_j - x \cdot \beta}{s}, \qquad \log s = x \cdot \lambda.$$
#
# This is the **location-scale** model. A positive $\lambda$ spreads patients toward both ends of the scale. It costs one parameter for each such predictor, however many levels there are, and no probability can be negative. Lesson 0 used its probit version for the two films.

# %%
ratings = ow.stack_counts(bundled("films"), levels=[1, 2, 3, 4, 5])
shift_only = ow.fit("outcome ~ film", ratings, weights="count")
with_spread = ow.fit("outcome ~ film", ratings, weights="count", scale="film")

print(f"gain in log-likelihood: {with_spread.loglik - shift_only.loglik:.1f}")
ow.compare(shift_only, with_spread)

# %% [markdown]
# The statistic, twice that gain, is 465 on 1 df. The two films differ in spread, and no shift alone can describe them.
#
# But better is not the same as good. For that we need **G²**, the likelihood-ratio statistic against a model that matches every count ([lesson 8](08_model_checking.ipynb) builds it). For a model that fits, G² is near its df. As in lesson 0, this one still misses.

# %%
test = ow.goodness_of_fit(with_spread)
print(f"G² = {test.deviance:.1f} on {test.df} df")

# %% [markdown]
# ## Remedy 3: continuation ratios
#
# When the levels are reached in stages, model each stage among those who get that far: first whether a fetus dies, and then, if it lives, whether it is malformed.
#
# $$\text{logit}\, P(y = \ell_j \mid y \ge \ell_j) = t_j - x \cdot \beta_j$$
#
# Any slopes give valid probabilities. But unlike the cumulative logit, this model changes if you reverse the levels, so the direction must come from the subject. Lesson 8 builds it step by step. Here are all three remedies on the mice.

# %%
fits = {
    "proportional odds": proportional,
    "scale effect": ow.fit(**model, scale="Concentration"),
    "partial proportional odds": partial,
    "continuation ratios": ow.fit(**model, family="continuation", nonparallel=["Concentration"]),
}
for name, fit in fits.items():
    test = ow.goodness_of_fit(fit)
    print(f"{name:26} G² = {test.deviance:5.1f} on {test.df} df, p = {test.p_value:.2g}")

# %% [markdown]
# Each remedy spends one more parameter, and each helps. The test ignores litters, and so is hard on all four models. Only continuation ratios pass it, narrowly, and they also have the most natural story here. Choose a remedy by the story, and then check it.
#
# | if | use | at the cost of |
# | --- | --- | --- |
# | the departure is small, and every ratio is on the same side of 1 | proportional odds, as a kind of average over the cuts | rougher risks for single levels |
# | one predictor acts on part of the scale | `nonparallel=[...]` | a slope for each cut; curves may cross |
# | one group is more spread out | `scale="..."` | no single odds ratio |
# | the levels are reached in stages | `family="continuation"`, usually with `nonparallel` | odds that are conditional on the stage |

# %% [markdown]
# ## What you learned
#
# - Proportional odds claims one odds ratio for every split of the scale into low and high.
# - Look first at the empirical cumulative logits and each cut's odds ratio. But the ratios are correlated, so overlapping intervals are weak evidence.
# - The likelihood-ratio test and Brant's test allow for that. They need enough data at every cut, miss much in small samples, and flag trifles in large ones.
# - When the assumption fails, free a slope, free the spread, or model the stages. Then check the new model too.

# %% [markdown]
# ## Open problems
#
# **1.** Were the made-up trial's harmless intervals a fluke? Simulate 500 trials with its proportions. Among those that the likelihood-ratio test rejects, how often do all three intervals cover the common odds ratio?
#
# <details><summary>Worked answer</summary>
#
# ```python
# rng = np.random.default_rng(10)
# looks_fine = []
# for _ in range(500):
#     new = made_up.copy()
#     for arm in (0, 1):
#         rows = new["treat"] == arm
#         new.loc[rows, "count"] = rng.multinomial(120, new.loc[rows, "count"] / 120)
#     small = ow.fit("outcome ~ treat", new, weights="count")
#     large = ow.fit("outcome ~ treat", new, weights="count", nonparallel=["treat"])
#     if ow.compare(small, large).p_value < 0.05:
#         distances = abs(large.coef - small.coef["treat"]) / large.coef_se
#         looks_fine.append(distances.max() < 1.96)
# print(len(looks_fine), np.mean(looks_fine))
# ```
#
# The test rejects over 80% of these trials. In more than four fifths of those, every interval still covers the common ratio. But this trial was made to fool the eye: its odds ratios zigzag, though neighbouring ones err together. Ratios that rise steadily from cut to cut are hidden less often.
#
# </details>

# %% [markdown]
# **2.** Show that the cumulative logit model is the same model when the levels are listed from high to low. Which of lesson 9's links share this property?
#
# <details><summary>Worked answer</summary>
#
# Reversing the levels turns "at or below the cut" into "above the cut". Since $\text{logit}(1 - \gamma) = -\text{logit}\,\gamma$,
#
# $$\text{logit}\, P(y > \ell_j) = (-t_j) - x \cdot (-\beta).$$
#
# That has the same form, with the slopes negated, and the cutpoints negated and in reverse order. The argument needs only $g(1 - \gamma) = -g(\gamma)$, so it holds for the probit too. It fails for cloglog and loglog: reversing the levels turns each into the other.
#
# </details>

# %% [markdown]
# **3.** What would you lose by keeping proportional odds for licorice? Compare the two models' risk differences, with `ow.risk_difference`.
#
# <details><summary>Worked answer</summary>
#
# ```python
# for fit in (common, by_cut):
#     print(ow.risk_difference(fit, "treat", 0, 1, kind="at_least").round(2))
# ```
#
# Both say that licorice lowers the risk of any pain by about 24 points. For a score of 2 or more they give about 15 and 11 points, and each estimate is well inside the other's interval. At the upper cuts, the common slope gives narrower intervals, because it borrows from the others. That precision is only as good as the assumption.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Brant (1990). Assessing proportionality in the proportional odds model for ordinal logistic regression. *Biometrics* 46, 1171–1178.
# - Peterson and Harrell (1990). Partial proportional odds models for ordinal response variables. *Applied Statistics* 39, 205–217.
# - McCullagh (1980). Regression models for ordinal data. *Journal of the Royal Statistical Society B* 42, 109–142. It has the location-scale model too.
# - Harrell (2020). [Violation of proportional odds is not fatal](https://www.fharrell.com/post/po/). What the common odds ratio still means when the assumption fails.
#
# Next: [lesson 11, benchmark doses](11_benchmark_dose.ipynb), which needs lesson 8, or [lesson 12, your own data](12_your_data.ipynb). To practise on a trial of your own, try [homework 2](homework_2.ipynb).
