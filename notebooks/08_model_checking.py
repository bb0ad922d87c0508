# %% [markdown]
# # Lesson 8: checking the model
#
# Step 6 gave a dose of about 16, from a model that seemed to miss the data. Could that miss be chance? If not, what model does fit, and what does it say about the dose?
#
# In about **40 minutes** you will learn to:
#
# - check a model by simulating data from it;
# - measure misfit with G²;
# - fit a continuation-ratio model, and write a decision that you could sign.

# %%
try:
    import numpy as np
    from scipy import special, stats

    import ordinal_workbook as ow
    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, choose
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(8)

# %% [markdown]
# We start from the posterior of [step 6](06_safe_dose.ipynb), drawn this time by the fast sampler. The formula reads "outcome depends on Concentration", and each row of `mice` stands for `count` fetuses.

# %%
levels = ["Nonlive", "Malformation", "Normal"]
table = ow.read_table("../data/mice.csv")
doses, observed = table["Concentration"].to_numpy(), table[levels].to_numpy()
totals = observed.sum(axis=1)

mice = ow.stack_counts(table, levels)
model = {"formula": "outcome ~ Concentration", "data": mice, "weights": "count"}
probit = ow.sample(**model, link="probit", prior_variance=10, draws=10_000, seed=rng)

# %% [markdown]
# ## Ask the model for data
#
# A model is a recipe for data. If it is a good one, the real table should look like the tables that it cooks up. So take a posterior draw, simulate the whole experiment from it, and repeat. This is a **posterior predictive check**. The simulated tables vary for both of the reasons that they should: we are unsure of the parameters, and fetuses are random.

# %% [markdown]
# ### Exercise: one simulated experiment
#
# `totals` holds the number of fetuses at each dose, and `probabilities` has a row of three for each dose. Return a random table of counts of the same shape. Counts that share a fixed total among several levels follow the **multinomial** distribution.


# %%
def replicate(totals, probabilities, rng):
    """A random table of counts, with a row for each dose."""
    ...


check("replicate", replicate)

# %%
simulate_table = choose("replicate", replicate)
tables = []
for beta, t1, t2 in probit.draws.reshape(-1, 3)[::20]:
    below = stats.norm.cdf(np.array([t1, t2]) - beta * doses[:, None])
    tables.append(simulate_table(totals, np.diff(below, prepend=0, append=1), rng))
tables = np.array(tables)

print(f"{len(tables)} tables; the most non-live controls in any is {tables[:, 0, 0].max()}")

# %%
alt = "Many observed counts fall outside the range of the counts that the model simulates."
low, high = np.quantile(tables, [0.025, 0.975], axis=0)
with plots.figure(alt, panels=2, height=340) as axes:
    for level, (ax, color) in enumerate(zip(axes, plots.level_colors(3), strict=False)):
        names, spans = [f"{dose:g}" for dose in doses], (high - low)[:, level]
        ax.bar(names, spans, 0.4, low[:, level], color=color, alpha=0.4, label="95% of simulations")
        ax.plot(names, observed[:, level], "o", color=plots.INK, label="observed", clip_on=False)
        ax.set_ylim(0, 210)
        ax.set_yscale("function", functions=(lambda count: np.abs(count) ** 0.5, np.square))
        ax.set_yticks([0, 5, 15, 50, 100, 200])
        plots.label(ax, "dose (mg/kg per day)", "fetuses (square-root scale)", levels[level])
    plots.legend_below(axes[0])

# %% [markdown]
# If the model were right, nearly every dot would sit inside its bar. Most do not. In 2,000 simulated experiments, the model never once produced the 15 non-live controls that were seen.
#
# The misses also have a pattern. At low doses there are more deaths and fewer malformations than the model allows. At the top dose there are far more malformations.

# %%
ask("why_it_fails")

# %% [markdown]
# ## One number for the misfit
#
# The **deviance**, G², sums up the distance between the observed counts $O$ and the counts $E$ that a model expects:
#
# $$G^2 = 2 \sum_{\text{cells}} O \log \frac{O}{E}.$$
#
# It is 0 for a perfect match, and grows with the mismatch. A cell with $O = 0$ adds nothing.

# %% [markdown]
# ### Exercise: G²
#
# Both arguments are arrays of the same shape. Mind the empty cells.


# %%
def g_squared(observed, expected):
    """The deviance of a table of counts."""
    ...


check("g_squared", g_squared)

# %% [markdown]
# G² is measured at the model's best attempt: the parameter values that make the observed table most probable. They are the **maximum-likelihood** estimates, which `ow.fit` finds. With this much data they are almost the posterior means.

# %%
probit_fit = ow.fit(**model, link="probit")
expected = probit_fit.predict(table).to_numpy() * totals[:, None]

print(f"G² = {choose('g_squared', g_squared)(observed, expected):.1f}")

# %% [markdown]
# Is that large? Even the true model misses a little, by chance. The table has 10 free counts (two at each dose, since the third makes up the total), and the model tuned 3 parameters to them. That leaves 7 **degrees of freedom**, or df.
#
# If the model is right, G² follows roughly a chi-squared distribution with that many df, whose mean is the df. So we expect about 7, and 14 would be surprising. The **p-value** is the probability of a G² at least as large as ours, if the model were right. `ow.goodness_of_fit` does all this, and warns you when the expected counts are too small for the approximation.

# %%
ow.goodness_of_fit(probit_fit)

# %% [markdown]
# ## Two stages in place of one axis
#
# A G² of 240 is not chance. The ordered probit says that death is a more extreme dose of whatever causes malformation. The data suggest two processes: some fetuses die whatever the dose, while malformation hardly happens without the solvent.
#
# So ask two questions in turn, and give each its own curve:
#
# 1. Does the fetus die?
# 2. *If it lives*, is it malformed?
#
# This is a **continuation-ratio** model: at each stage, those who have come this far either stop or continue. Look at the two stages on the **logit** scale, $\text{logit}(p) = \log\frac{p}{1-p}$, which stretches probabilities out over the whole number line.

# %%
stopped = observed[:, :2]
reached = np.column_stack([totals, totals - observed[:, 0]])
logits = special.logit((stopped + 0.5) / (reached + 1))  # the half keeps an empty cell finite

alt = "Both stages are nearly straight on the logit scale, and malformation's is much steeper."
with plots.figure(alt) as ax:
    for stage, name in enumerate(["dies", "malformed, if it lives"]):
        ax.plot(doses, logits[:, stage], "o-", color=plots.level_colors(3)[stage], label=name)
    plots.label(ax, "dose (mg/kg per day)", "logit of the observed risk")
    plots.legend_below(ax)

# %% [markdown]
# Two roughly straight lines, with very different slopes. So the model for stage $j$ is
#
# $$\text{logit}\, P(\text{stop at stage } j \mid \text{reach it}) = t_j - \beta_j x.$$
#
# The minus sign keeps our convention: a negative slope pushes toward the lower levels. The $t_j$ are now just two intercepts, and need not be in order.

# %% [markdown]
# ### Exercise: from stages to levels
#
# Given the risk at each stage, return the probabilities of non-live, malformed and normal.


# %%
def from_stages(dies, malformed_if_live):
    """The probabilities of the three levels."""
    ...


check("from_stages", from_stages)

# %% [markdown]
# In `ow.fit`, `link` chooses the scale (logit is the default), and `nonparallel` names the predictors that get a separate slope at each stage.

# %%
two_stages = {"link": "logit", "family": "continuation", "nonparallel": ["Concentration"]}
stages_fit = ow.fit(**model, **two_stages)
stages_fit.summary()[["estimate", "se"]].round(4)

# %% [markdown]
# Each stage is named for the level that stops there and the next one up. The first two rows are the slopes $\beta_j$, the last two are the $t_j$, and `se` is the standard error. Malformation's slope is nearly three times as steep as death's.

# %%
ow.goodness_of_fit(stages_fit)

# %% [markdown]
# Two stages, with a slope each, took G² from 240 to 12, for only one more parameter. The model now expects 11 non-live controls, and 15 is within reach of that.

# %%
ask("passing_the_test")

# %% [markdown]
# ### Explore: four models against the data
#
# The *ordered logit* is step 6's model with the logit curve in place of the normal one. **Try** each model in turn, watching the enlarged panel. **Notice** that neither the logit curve nor the two stages is enough alone. What matters is giving each stage its own slope.

# %%
widgets.ModelFits()

# %% [markdown]
# ## The dose, again

# %%
stages = ow.sample(**model, **two_stages, seed=rng)
lower, upper = (band.loc[0, "Nonlive"] for band in stages.bands(table))
print(f"non-live risk at dose 0: 95% interval {lower:.1%} to {upper:.1%}")

ow.safe_dose(stages, {"Nonlive": 0.01, "Malformation": 0.05})

# %%
print(f"P(15 or more of 297, at a risk of 1%) = {stats.binom.sf(14, 297, 0.01):.0e}")
print(f"malformation limit alone: {ow.safe_dose(stages_fit, {'Malformation': 0.05}).dose:.0f}")

# %% [markdown]
# The model that fits is stricter about death, and far more lenient about malformation: that limit alone would allow about 165, where the ordered probit said 34. A poor model does not err reliably on the safe side.

# %%
ask("which_to_report")

# %% [markdown]
# ## A decision that you could sign
#
# > **No dose meets the stated limits, including a dose of zero.**
# >
# > *What the first model says.* An ordered probit gives a largest dose of about 16 mg/kg per day. We do not recommend it. That model fits very badly (G² = 240 on 7 df).
# >
# > *What the data say.* Of 297 untreated fetuses, 15 were non-live. A two-stage model that fits (G² = 11.8 on 6 df) puts this background risk at nearly 4%, far above the 1% limit.
# >
# > *Why they differ.* The first model forces death and malformation to share one slope. To follow the steep rise in malformation, it pushes the risk of death at dose 0 below 1%.
# >
# > *What we advise.* Set the limit on the risk that the solvent adds to the background. Note that the table ignores litters, so our intervals are too narrow, and that these are mice, not people.

# %% [markdown]
# ## What you learned
#
# - Simulate from a fitted model, and see whether the real data could pass for one of its own.
# - G² measures the misfit. Compare it with its degrees of freedom.
# - *Where* a model misses tells you how to mend it. Levels that are reached in stages call for continuation ratios.
# - "No dose qualifies" is an answer, and a sign that the question should change.
#
# Next: [lesson 9, cumulative link models](09_cumulative_link.ipynb). To follow the mice to a better question, go to [lesson 11](11_benchmark_dose.ipynb).
