# %% [markdown]
# # Lesson 8: Checking the model
#
# Lesson 6 gave a dose of about 16, from a model that seemed to miss the data. Could that miss be chance? If not, what model does fit, and what does it say about the dose?
#
# In about **75 minutes** you will learn to:
#
# - check a model by simulating data from it, and measure its misfit with G²;
# - fit a continuation-ratio model yourself, as two binomial regressions;
# - say why the order of its stages matters;
# - write a decision that you could sign.

# %%
import numpy as np
from scipy import optimize, special, stats

import ordinal_workbook as ow
from ordinal_workbook import plots, widgets
from ordinal_workbook.course import bundled
from ordinal_workbook.exercises import ask, check, choose

# %% [markdown]
# Here is the mouse table again, with a row for each dose and a column for each level.

# %%
levels = ["Nonlive", "Malformation", "Normal"]
table = bundled("mice")

doses = table["Concentration"].to_numpy()
observed = table[levels].to_numpy()
totals = observed.sum(axis=1)
table

# %% [markdown]
# We start from the posterior of [lesson 6](06_safe_dose.ipynb), with the same prior, drawn this time by the workbook's fast sampler. The formula reads "outcome depends on Concentration", and each row of `mice` stands for `count` fetuses.

# %%
rng = np.random.default_rng(8)
mice = ow.stack_counts(table, levels)
model = {"formula": "outcome ~ Concentration", "data": mice, "weights": "count"}

probit = ow.sample(**model, link="probit", prior_variance=10, seed=rng)

# %% [markdown]
# ## Ask the model for data
#
# A model is a recipe for data. If it is a good one, the real table should look like the tables that it cooks up. So take a posterior draw, simulate the whole experiment from it, and repeat. This is a **posterior predictive check** (Gelman, Meng and Stern, 1996).
#
# The simulated tables are called **replicates**. They vary for both of the reasons that they should: we are unsure of the parameters, and fetuses are random.

# %% [markdown]
# ### Exercise 8.1: one simulated experiment
#
# `totals` holds the number of fetuses at each dose, and `probabilities` has a row of three for each dose. Return a random table of counts of the same shape. Counts that share a fixed total among several levels follow the **multinomial** distribution.


# %%
def replicate(totals, probabilities, rng):
    """A random table of counts, with a row for each dose."""
    ...


check("replicate", replicate)

# %%
ask("simulated_controls")

# %%
simulate_table = choose("replicate", replicate)

tables = []
for beta, t1, t2 in rng.choice(probit.draws.reshape(-1, 3), 2000):
    below_t1 = special.ndtr(t1 - beta * doses)  # ndtr is Φ, a quicker stats.norm.cdf
    below_t2 = special.ndtr(t2 - beta * doses)
    probabilities = np.column_stack([below_t1, below_t2 - below_t1, 1 - below_t2])
    tables.append(simulate_table(totals, probabilities, rng))

nonlive_controls = np.array(tables)[:, 0, 0]
print(f"replicates with 15 or more non-live controls: {np.mean(nonlive_controls >= 15):.0%}")

# %% [markdown]
# That proportion is a **posterior predictive p-value**. A value near 0 or 1 marks a feature of the data that the model cannot reproduce. We picked this count because it looked odd, so in fairness let us look at the others too.

# %% tags=["hide-input"]
# Figure: the observed counts against the replicates
low, high = np.quantile(tables, [0.025, 0.975], axis=0)
names = [f"{dose:g}" for dose in doses]

alt = "Many observed counts fall outside the range of the counts that the model simulates."
with plots.figure(alt, panels=2, height=340) as axes:
    for level, (ax, color) in enumerate(zip(axes, plots.level_colors(3), strict=False)):
        spans = high[:, level] - low[:, level]
        ax.bar(names, spans, 0.4, low[:, level], color=color, alpha=0.4, label="95% of replicates")
        ax.plot(names, observed[:, level], "o", color=plots.INK, label="observed", clip_on=False)
        ax.set_ylim(0, 210)
        ax.set_yscale("function", functions=(lambda count: np.abs(count) ** 0.5, np.square))
        ax.set_yticks([0, 5, 15, 50, 100, 200])
        plots.label(ax, "dose (mg/kg per day)", "fetuses (square-root scale)", levels[level])
    plots.legend_below(axes[0])

# %% [markdown]
# If the model were right, nearly every dot would sit inside its bar. Most do not.
#
# The misses also have a pattern. At low doses there are more deaths and fewer malformations than the model allows. At the top dose it is the other way round.

# %%
ask("why_it_fails")

# %% [markdown]
# ## One number for the misfit
#
# The **deviance**, G², sums up the distance between the observed counts $O$ and the counts $E$ that a model expects:
#
# $$G^2 = 2 \sum_{\text{cells}} O \log \frac{O}{E}.$$
#
# It is 0 for a perfect match, and grows with the mismatch. A model with a free probability for every cell, called the **saturated** model, would match perfectly. G² is twice the log-likelihood that we give up by using our model in its place.

# %% [markdown]
# ### Exercise 8.2: G²
#
# Both arguments are arrays of the same shape. A cell with $O = 0$ adds nothing to the sum, and the mouse table has one.


# %%
def g_squared(observed, expected):
    """The deviance of a table of counts."""
    ...


check("g_squared", g_squared)

# %% [markdown]
# G² is measured at the model's best attempt: the parameter values that make the observed table most probable. They are the **maximum-likelihood** estimates, which `ow.fit` finds. With this much data they are almost the posterior means.

# %%
deviance = choose("g_squared", g_squared)
probit_fit = ow.fit(**model, link="probit")
expected = probit_fit.predict(table).mul(totals, axis=0).to_numpy()

print(f"G² = {deviance(observed, expected):.1f}")

# %% [markdown]
# Is that large? Even the true model misses a little, by chance. The table has 10 free counts (two at each dose, since the third makes up the total), and the model tuned 3 parameters to them. That leaves 7 **degrees of freedom**, or df.
#
# If the model is right, G² follows roughly a **chi-squared** distribution with that many df, whose mean is the df. So we expect about 7, and over 14 only one time in twenty. The **p-value** is the probability of a G² at least as large as ours, if the model were right.

# %% [markdown]
# `ow.goodness_of_fit` does this **goodness-of-fit test**, and warns you when the expected counts are too small for the approximation.

# %%
ow.goodness_of_fit(probit_fit)

# %% [markdown]
# ### Could litters explain it?
#
# Both checks treat the fetuses as independent. They are not: they come in litters of about 12, and littermates tend to fare alike. So counts vary more than the multinomial allows, which is called **overdispersion**.
#
# The table does not record litters, but we can see what they might do. Suppose that the risk of death at dose 0 really is 1% on average, and that each of 25 mothers has a risk of her own. The deaths in a litter then have a **beta-binomial** distribution. Its two shape parameters, 0.04 and 3.96 below, are chosen to give that average risk and a correlation of 0.2 between littermates.

# %%
one_litter = stats.betabinom.pmf(range(13), 12, 0.04, 3.96)  # the chances of 0 to 12 deaths
deaths = [1]
for _ in range(25):
    deaths = np.convolve(deaths, one_litter)  # the chances of each total, with one more litter

print("the chance of 15 or more deaths, at a risk of 1%")
print(f"independent fetuses: {stats.binom.sf(14, 297, 0.01):.7f}")
print(f"25 litters of 12:    {deaths[15:].sum():.4f}")

# %% [markdown]
# Such litters turn one chance in two million into about one in 200. Never trust a tiny p-value further than the independence that it assumes.
#
# They do not rescue the model, though. They multiply the variance of a count by about 3, so a true model would give a G² near 3 × 7 = 21. Ours is over ten times that.

# %% [markdown]
# ## Two stages in place of one axis
#
# The ordered probit says that death is a more extreme form of whatever causes malformation. The data suggest two processes: some fetuses die whatever the dose, while malformation hardly happens without the solvent. So ask two questions in turn, and give each its own curve:
#
# 1. Does the fetus die?
# 2. *If it lives*, is it malformed?
#
# This is a **continuation-ratio** model, also called a *sequential* model. At each stage, those who have come this far either stop or continue.

# %% [markdown]
# ### Exercise 8.3: who reaches a stage?
#
# `counts` has a row for each dose and a column for each of any number of levels. In code the stages count from 0: at stage 0 a fetus stops at the first level or goes on, at stage 1 it stops at the second or goes on, and so on.
#
# Return two arrays, each with an entry for each dose: the number who `stopped` at this stage, and the number who `reached` it.


# %%
def stage_counts(counts, stage):
    """How many stopped at this stage, and how many reached it."""
    ...


check("stage_counts", stage_counts)

# %%
split = choose("stage_counts", stage_counts)
died, at_risk = split(observed, 0)
malformed, lived = split(observed, 1)

print("died:     ", died, "of", at_risk)
print("malformed:", malformed, "of", lived)

# %% [markdown]
# Look at the two stages on the **logit** scale, $\text{logit}(p) = \log\frac{p}{1-p}$, the logarithm of the **odds** $p / (1 - p)$. It stretches probabilities over the whole number line, and a function that does so is called a **link**. We add a half to each count, so that the empty cell has a finite logit.

# %% tags=["hide-input"]
# Figure: each stage's observed logits
stages_seen = [("dies", died, at_risk, "o-"), ("malformed, if it lives", malformed, lived, "s--")]

alt = "Both stages are nearly straight on the logit scale, and malformation's is much steeper."
with plots.figure(alt) as ax:
    for stage, (name, stopped, reached, style) in enumerate(stages_seen):
        logits = special.logit((stopped + 0.5) / (reached + 1))
        ax.plot(doses, logits, style, color=plots.level_colors(3)[stage], label=name)
    plots.label(ax, "dose (mg/kg per day)", "logit of the observed risk")
    plots.legend_below(ax)

# %% [markdown]
# Two roughly straight lines, with very different slopes. So the model for stage $j$ is
#
# $$\text{logit}\, P(\text{stop at stage } j \mid \text{reach it}) = t_j - \beta_j x.$$
#
# The minus sign keeps our convention: a negative slope pushes toward the lower levels. The $t_j$ are now just two intercepts, and need not be in order. The stages share no parameter, so each can be fitted alone. Each is a **binomial regression** with the logit link, better known as **logistic regression**.

# %% [markdown]
# ### Exercise 8.4: fit one stage
#
# At each dose `x`, `stopped` of `reached` fetuses stop. Return the maximum-likelihood `t, beta`. You must decide what the likelihood is, and find the peak of its logarithm.
#
# `special.expit` undoes the logit. `optimize.minimize(f, start).x` is the array at which `f` is least. Optimisers do best when the parameters are of like size, so `x` will be the dose in hundreds.


# %%
def fit_stage(x, stopped, reached):
    """The t and beta that make these counts most probable."""
    ...


check("fit_stage", fit_stage)

# %%
fit_one = choose("fit_stage", fit_stage)
hundreds = doses / 100

print("death:        t = {:.2f}, beta = {:.2f}".format(*fit_one(hundreds, died, at_risk)))
print("malformation: t = {:.2f}, beta = {:.2f}".format(*fit_one(hundreds, malformed, lived)))

# %% [markdown]
# Each further 100 mg/kg per day adds $-\beta$ to the logit. So it multiplies the odds of death by $e^{0.64} = 1.9$, and the odds of malformation among the living by $e^{1.74} = 5.7$. To check this model against the table, we must put the stages back together.

# %% [markdown]
# ### Exercise 8.5: from stages to levels
#
# Given the risk at each stage for one dose, return the probabilities of non-live, malformed and normal.


# %%
def from_stages(dies, malformed_if_live):
    """The probabilities of the three levels."""
    ...


check("from_stages", from_stages)

# %%
join = choose("from_stages", from_stages)


def two_stage_deviance(counts):
    risks = []
    for stage in (0, 1):
        t, beta = fit_one(hundreds, *split(counts, stage))
        risks.append(special.expit(t - beta * hundreds))
    probabilities = [join(first, second) for first, second in zip(*risks, strict=True)]
    return deviance(counts, np.array(probabilities) * counts.sum(axis=1, keepdims=True))


print(f"G² = {two_stage_deviance(observed):.1f}")

# %% [markdown]
# One more parameter took G² from 240 to 12, and every step was yours.
#
# `ow.fit` does the same in one call. Its `link` is the logit by default, and `nonparallel` names the predictors that get a separate slope at each stage. It calls the first stage `Nonlive|Malformation` and the second `Malformation|Normal`. The rows marked `@` are their slopes, for one unit of dose and so a hundredth of yours. The last two rows are the $t_j$.

# %%
two_stages = {"family": "continuation", "nonparallel": ["Concentration"]}
stages_fit = ow.fit(**model, **two_stages)
stages_fit.summary()[["estimate", "se"]].round(4)

# %%
ow.goodness_of_fit(stages_fit)

# %% [markdown]
# The model now expects 11 non-live controls, and 15 is within reach of that.

# %%
ask("passing_the_test")

# %% [markdown]
# ### Direction matters

# %%
ask("reversed_stages")

# %%
print(f"from non-live up: G² = {two_stage_deviance(observed):.1f}")
print(f"from normal down: G² = {two_stage_deviance(np.fliplr(observed)):.1f}")

# %% [markdown]
# Both have 6 df, and the reversed model fails badly. An ordered probit is the same model from either end of the scale. A continuation-ratio model is not, so use it when the levels really are reached in sequence, and take the direction from that story. Here, only a fetus that survives is examined for malformations.

# %% [markdown]
# ### Explore: four models against the data
#
# The *ordered logit* is lesson 6's model with the logit curve in place of the normal one. **Try** each model in turn, watching the enlarged panel. The grey band marks the dose whose counts are listed. **Notice** that neither the logit curve nor the two stages is enough alone. The fit comes when each stage has its own slope.

# %%
widgets.ModelFits()

# %% [markdown]
# ## The dose, again
#
# Now put lesson 6's question to the model that fits. We keep that lesson's prior: $N(0, 10)$ for each slope, and flat for the $t_j$. Without `prior_variance`, `ow.sample` would choose a prior scaled to the data. [Lesson 13](13_priors.ipynb) asks how much such choices matter.

# %%
stages = ow.sample(**model, **two_stages, prior_variance=10, draws=10_000, seed=rng)

lower, upper = stages.bands({"Concentration": 0})
print(f"non-live risk at dose 0: {lower['Nonlive'].item():.0%} to {upper['Nonlive'].item():.0%}")

ow.safe_dose(stages, {"Nonlive": 0.01, "Malformation": 0.05})

# %%
print(f"malformation limit alone: {ow.safe_dose(stages_fit, {'Malformation': 0.05}).dose:.0f}")

# %% [markdown]
# G² is now measured at the posterior means, so it can be a shade above 11.8.
#
# The whole 95% credible interval for the risk at dose 0 lies above the 1% limit. So the model that fits is stricter about death. It is also far more lenient about malformation: that limit alone would allow about 165, where the ordered probit said 34. A poor model does not err reliably on the safe side.

# %%
ask("which_to_report")

# %% [markdown]
# ## A decision that you could sign
#
# > **No dose meets the stated limits, including a dose of zero.**
# >
# > *What the first model says.* An ordered probit gives a largest dose of about 16 mg/kg per day. We do not recommend it. That model fits very badly (G² = 240 on 7 df).
# >
# > *What the data say.* Of 297 untreated fetuses, 15 were non-live. A two-stage model that fits tolerably (G² = 11.8 on 6 df) puts this background risk at nearly 4%, well above the 1% limit.

# %% [markdown]
# > *Why they differ.* The first model forces death and malformation to share one slope. To follow the steep rise in malformation, it pushes the risk of death at dose 0 below 1%.
# >
# > *What we advise.* Set the limit on the risk that the solvent adds to the background. Note that the table ignores litters, so our intervals are likely to be too narrow, and that these are mice, not people.

# %% [markdown]
# ## What you learned
#
# - Simulate from a fitted model, and see whether the real data could pass for one of its own.
# - G² measures the misfit. Compare it with its degrees of freedom, and remember that clusters such as litters inflate it.
# - *Where* a model misses tells you how to mend it.
# - A continuation-ratio model is a binomial regression for each stage. Reverse the stages and you have another model.
# - "No dose qualifies" is an answer, and a sign that the question should change.

# %% [markdown]
# ## Open problems
#
# **1.** We fitted the stages one at a time. Show that this maximises the multinomial likelihood of the whole table. When would it not?
#
# <details><summary>Worked answer</summary>
#
# At one dose, let the stage risks be $a$ and $b$, and the counts $n_0, n_1, n_2$. Apart from a constant, the likelihood is
#
# $$\begin{aligned} & a^{n_0}\,\big[(1-a)\,b\big]^{n_1}\,\big[(1-a)(1-b)\big]^{n_2} \\ &= \big[a^{n_0}(1-a)^{n_1+n_2}\big] \times \big[b^{n_1}(1-b)^{n_2}\big]. \end{aligned}$$
#
# Each bracket is one stage's binomial likelihood, with its own parameters, so each can be maximised alone. G² splits in the same way: 5.8 for death and 6.1 for malformation, on 3 df each. If the stages shared a slope, you would have to fit them together, as one logistic regression on both stages' rows.
#
# </details>

# %% [markdown]
# **2.** Repeat the predictive check of the ordered probit with another statistic: the total number of non-live fetuses, over all doses. Does it expose the model?
#
# <details><summary>Worked answer</summary>
#
# ```python
# all_deaths = np.array(tables)[:, :, 0].sum(axis=1)
# print(np.mean(all_deaths >= observed[:, 0].sum()))
# ```
#
# No: the p-value is far from both 0 and 1. The cutpoint $t_1$ was tuned to get that total about right, so even a bad model passes. A check has force only for a feature that the model was *not* free to match. For the same reason, posterior predictive p-values tend to stay nearer ½ than ordinary ones do.
#
# </details>

# %% [markdown]
# **3.** The ordered probit and the two-stage model differ in their stages, their link and their slopes. Give the *cumulative* model a slope for each cutpoint. Does it fit as well?
#
# <details><summary>Worked answer</summary>
#
# ```python
# for link in ["probit", "logit"]:
#     free_slopes = ow.fit(**model, link=link, nonparallel=["Concentration"])
#     print(link, round(ow.goodness_of_fit(free_slopes).deviance, 1))
# ```
#
# It improves greatly, but with either link G² is still over 35 on 6 df. "Non-live or malformed" stays flat at the background and then climbs steeply, which no straight line on these scales can follow. The stages keep the background apart. Lesson 10 returns to this model.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Agresti (2002). *Categorical Data Analysis*, 2nd edition. Wiley. The source of the table, which it analyses with continuation ratios.
# - Price, Kimmel, George and Marr (1987). *Fundamental and Applied Toxicology* 8, 115–126. The experiment itself.
# - Gelman, Meng and Stern (1996). Posterior predictive assessment of model fitness via realized discrepancies. *Statistica Sinica* 6, 733–760.
# - Gabry, Simpson, Vehtari, Betancourt and Gelman (2019). Visualization in Bayesian workflow. *Journal of the Royal Statistical Society A* 182, 389–402. Predictive checks as pictures.
#
# Next: [lesson 9, cumulative link models](09_cumulative_link.ipynb). To follow the mice to a better question, go to [lesson 11](11_benchmark_dose.ipynb).
