# %% [markdown]
# # Lesson 9: cumulative link models
#
# A breathing tube leaves many patients with a sore throat. Does gargling with licorice before surgery help, and by how much? The outcome is a pain score, so we need a regression that uses the order of the scores and nothing more.
#
# In about **55 minutes** you will learn to:
#
# - say what least squares and a multinomial model get wrong or waste;
# - build the cumulative link model, and maximise its likelihood yourself;
# - explain cutpoints and odds ratios to a clinician, in either sign convention.
#
# You need only [lesson 0](00_ordinal_data.ipynb). The example, and the open questions, follow a lecture by Yue Jiang at Duke University.

# %%
try:
    import numpy as np
    import pandas as pd
    from scipy import optimize, special, stats

    import ordinal_workbook as ow
    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, choose
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(9)

# %% [markdown]
# ## The trial
#
# Before chest surgery, 235 patients were assigned at random to gargle with licorice (`treat` = 1) or sugar water (`treat` = 0) (Ruetzler and others, 2013). Each of these groups is an **arm** of the trial. Four hours after surgery, patients scored their throat pain from 0, none, to 10, the worst. We also use their body mass index, BMI. Two patients have no score, and we leave them out.

# %%
names = {"treat": "treat", "preOp_calcBMI": "bmi", "postOp4hour_throatPain": "pain"}
trial = ow.read_table("../data/licorice_gargle.csv")[list(names)].rename(columns=names)
trial = trial.dropna().astype({"pain": int})

counts = pd.crosstab(trial["treat"], trial["pain"]).set_axis(["sugar", "licorice"])
counts

# %%
with plots.figure("No pain: 79% on licorice, against 55% on sugar water.", height=240) as ax:
    plots.stacked_shares(ax, counts)
    plots.label(ax, "share of patients", "", "Throat pain score at four hours")
    plots.legend_below(ax, plots.level_keys(counts.columns))

# %% [markdown]
# Licorice looks better: more patients score 0, and none scores above 3. Nobody at all scores above 7, so we have eight levels to model.

# %% [markdown]
# ## First attempt: least squares

# %%
ask("pitfalls_least_squares")

# %% [markdown]
# Fit it and see. Least squares chooses an intercept and slopes for the mean score, and assumes that patients scatter normally about that mean.

# %%
x, y = trial[["treat", "bmi"]].to_numpy(), trial["pain"].to_numpy()
design = np.column_stack([np.ones(len(y)), x])
line = np.linalg.lstsq(design, y)[0]
sd = np.std(y - design @ line, ddof=3)
implied = stats.norm(line @ [1, 1, 25], sd)  # a patient on licorice, with a BMI of 25

print(f"licorice changes the mean score by {line[1]:.2f}")
print(f"95% of such patients should score {implied.ppf(0.025):.1f} to {implied.ppf(0.975):.1f}")

# %%
alt = "The bell curve that least squares implies spills below zero and misses the spike at zero."
with plots.figure(alt, height=280) as ax:
    ax.bar(counts.columns, counts.loc["licorice"] / 117, color=plots.level_colors(8))
    scores = np.linspace(-3.5, 7.5, 200)
    ax.plot(scores, implied.pdf(scores), color=plots.SERIES[1], label="what least squares implies")
    plots.label(ax, "pain score", "share of the licorice arm")
    plots.legend_below(ax)

# %% [markdown]
# It gets the direction right, but it expects negative pain, and has no idea that four in five patients score exactly 0. Its effect is in "points", a unit that the scale does not have: a 4 is worse than a 2, but not twice as bad.

# %% [markdown]
# ## Second attempt: a multinomial model
#
# A **multinomial** regression goes to the other extreme: it is the model that you would use for blood groups.

# %%
ask("pitfalls_multinomial")

# %% [markdown]
# It compares each score with a baseline, here 0, and gives each comparison its own intercept and slopes. With treatment as the only predictor, its best fit is simply each arm's observed shares. So we can read its slopes off the table: for each score, the log of (count / count at 0) on licorice, less the same on sugar. The variance of such a slope is the sum of 1 / count over its four cells.

# %%
with np.errstate(divide="ignore"):
    against_zero = np.log(counts.div(counts[0], axis=0)).drop(columns=0)
slope = against_zero.loc["licorice"] - against_zero.loc["sugar"]
error = np.sqrt((1 / counts).sum() + (1 / counts[0]).sum()).drop(0)

pd.DataFrame({"slope": slope, "standard error": error}).T.round(2)

# %% [markdown]
# That is seven answers to one question, from 14 parameters (21 with BMI). Three are noisy, and four are infinite, because nobody on licorice gave those scores. Shuffle the columns of the table and the model would fit just as well, since it never knew that they were in order.

# %% [markdown]
# ## Cumulative probabilities
#
# Here is a way to use the order without using distances. Ask a yes-or-no question at each **cut** between neighbouring levels: is the score 0? Is it at most 1? At most 2? Call the $J$ levels $\ell_1 < \ell_2 < \dots < \ell_J$; here they are the scores 0 to 7. Cut $j$ lies just above $\ell_j$, so there are $J - 1$ cuts. The answers have the **cumulative probabilities**
#
# $$\gamma_j = P(y \le \ell_j) = P(y = \ell_1) + \dots + P(y = \ell_j).$$
#
# Nothing is lost, since $P(y = \ell_j) = \gamma_j - \gamma_{j-1}$.

# %% [markdown]
# ### Exercise: cumulative shares
#
# Given an array with the count at each of $J$ levels, return the $J - 1$ cumulative shares.


# %%
def cumulative(counts):
    """The share at or below each level but the last."""
    ...


check("cumulative", cumulative)

# %% [markdown]
# A probability must stay between 0 and 1, and a regression line does not. So we first pass $\gamma$ through a **link**: a function $g$ that stretches the range from 0 to 1 over the whole number line. The usual one is the **logit**, the logarithm of the **odds** $\gamma / (1 - \gamma)$. A probability of 0.8 is odds of 4 to 1, and a logit of 1.39.

# %%
running = choose("cumulative", cumulative)
alt = "Licorice has the higher cumulative share at each cut, and the higher logit."
with plots.figure(alt, panels=2, sharex=True) as (left, right):
    for arm, row in counts.iterrows():
        gamma = np.asarray(running(row.to_numpy()))
        left.plot(gamma, "o-", label=arm)
        right.plot(special.logit(gamma), "o-")
    plots.label(left, "cut, between scores", "share below the cut", "As probabilities")
    plots.label(right, "cut, between scores", "logit of that share", "As logits")
    left.set_xticks(range(7), [f"{score}|{score + 1}" for score in range(7)])
    plots.legend_below(left)

# %% [markdown]
# On the left the curves are squeezed together under the ceiling of 1. On the right there is no ceiling, and licorice sits about 1 above sugar. (Its line ends early, because a share of 1 has an infinite logit.) Perhaps one number can describe that gap at every cut.

# %% [markdown]
# ## The model
#
# A **cumulative link model** says just that. For a patient with predictors $x$,
#
# $$g\big(P(y \le \ell_j)\big) = t_j - x \cdot \beta,$$
#
# where $x \cdot \beta$ is each predictor times its slope, added up. With the logit link it is called **ordered logistic regression**, or the proportional-odds model.

# %%
ask("what_are_cutpoints")

# %%
ask("what_is_beta")

# %%
ask("what_is_the_outcome")

# %% [markdown]
# ## Fit it yourself
#
# Let $F$ be the function that undoes the link. For the logit it is $F(u) = 1 / (1 + e^{-u})$, which is `special.expit`. The probability of a patient's own score is a difference of two cumulative probabilities:
#
# $$P(y = \ell_j \mid x) = F(t_j - x \cdot \beta) - F(t_{j-1} - x \cdot \beta).$$
#
# Below the lowest level take $t = -\infty$, where $F$ is 0, and above the highest take $t = +\infty$, where $F$ is 1. The **log-likelihood** is the sum of the logarithms of these probabilities over all the patients. The **maximum-likelihood** estimates are the parameter values that make it greatest.

# %% [markdown]
# ### Exercise: the log-likelihood
#
# `cuts` holds the $J - 1$ cutpoints in order. `x` has a row for each patient and a column for each slope in `beta`. `y` holds the scores, from 0 to $J - 1$, so a score of 0 lies below `cuts[0]`. Use the logit link, and return one number.


# %%
def log_likelihood(cuts, beta, x, y):
    """The log-likelihood of the ordered logistic model."""
    ...


check("log_likelihood", log_likelihood)

# %% [markdown]
# SciPy minimises, so we hand it minus the log-likelihood. It would also try cutpoints out of order, which give negative probabilities. To prevent that, we let it choose the first cutpoint and the *logarithm* of each gap after it.

# %%
loglik = choose("log_likelihood", log_likelihood)


def unpack(free):
    return np.cumsum([free[0], *np.exp(free[1:7])]), free[7:]


start = np.array([0, -1, -1, -1, -1, -1, -1, 0, 0])
best = optimize.minimize(lambda free: -loglik(*unpack(free), x, y), start)
cuts, beta = unpack(best.x)
print("cutpoints:", cuts.round(2))
print(f"treat {beta[0]:.3f}, bmi {beta[1]:.3f}, log-likelihood {-best.fun:.2f}")

# %% [markdown]
# `ow.fit` finds the same maximum. Its **formula** reads "pain depends on treat and bmi", and it names each cutpoint for the two levels that it divides, as in `0|1`. It also measures how sharply the log-likelihood falls away from the peak, which gives each estimate a standard error, `se`. The column `z` is the estimate in standard errors, and `p_value` is the chance of one so far from 0 if the true value were 0.

# %%
fit = ow.fit("pain ~ treat + bmi", trial)
fit

# %% [markdown]
# The slope for licorice is $-1.117$, with standard error 0.290. R's `polr` gives the same fit, and prints $-2$ times the log-likelihood, 476.68, as the "residual deviance". One slope now does the work of the multinomial's seven.

# %% [markdown]
# ## What the numbers mean
#
# Undo the logarithm in the logit, and the model reads
#
# $$\frac{P(y \le \ell_j)}{P(y > \ell_j)} = e^{t_j} \times e^{-x \cdot \beta}, \qquad \text{or, upside down,} \qquad \frac{P(y > \ell_j)}{P(y \le \ell_j)} = e^{-t_j} \times e^{x \cdot \beta}.$$

# %%
ask("exp_cutpoint")

# %% [markdown]
# Raising a predictor by 1 multiplies the odds of a higher score by $e^\beta$, at every cut. That factor is the **odds ratio**. The limits below are a 95% *profile* interval: the range of values that the log-likelihood does not clearly reject, with the other parameters refitted at each.

# %%
fit.odds_ratios().round(3)

# %%
ask("exp_beta")

# %% [markdown]
# The interval for licorice, 0.18 to 0.57, is well clear of 1, which would mean no effect. The interval for BMI includes 1.

# %% [markdown]
# ### Exercise: from an odds ratio to a risk
#
# A control patient has probability `risk` of scoring above some cut. Return that probability for a treated patient.


# %%
def risk_after(risk, odds_ratio):
    """The risk once its odds have been multiplied by the odds ratio."""
    ...


check("risk_after", risk_after)

# %%
patients = pd.DataFrame({"treat": [0, 1], "bmi": 25}, index=["sugar", "licorice"])
any_pain = 1 - fit.predict(patients)[0]  # predict gives a column for each score; take score 0
by_hand = choose("risk_after", risk_after)(any_pain["sugar"], np.exp(fit.coef["treat"]))

print(f"risk of any pain on sugar:    {any_pain['sugar']:.0%}")
print(f"risk of any pain on licorice: {any_pain['licorice']:.0%} (by hand, {by_hand:.0%})")

# %% [markdown]
# In words for a clinician: *of 100 patients with a BMI of 25, about 44 have a sore throat four hours after surgery if they gargle with sugar water, and about 21 if they gargle with licorice.* The odds fell to a third. The risk fell by a little over half.

# %% [markdown]
# ## The latent picture again
#
# This is the model of lesson 0 in other clothes. Suppose that latent pain is $z = x \cdot \beta + \text{noise}$, that the noise has the CDF $F$, and that the $t_j$ cut $z$ into scores. Then
#
# $$P(y \le \ell_j) = P(z < t_j) = P(\text{noise} < t_j - x \cdot \beta) = F(t_j - x \cdot \beta).$$
#
# That is why the model has a minus sign. Choosing a link is choosing the shape of the noise. To see it, simulate patients on licorice with *logistic* noise, a bell with heavier tails than the normal.

# %%
z = fit.coef @ patients.loc["licorice"] + rng.logistic(size=1_000_000)
simulated = np.bincount(np.digitize(z, fit.cutpoints)) / len(z)

pd.DataFrame({"cut from z": simulated, "ow.fit": fit.predict(patients).loc["licorice"]}).T.round(3)

# %% [markdown]
# | link | $g(\gamma)$ | the noise is |
# | --- | --- | --- |
# | logit | $\log\big(\gamma / (1 - \gamma)\big)$ | logistic: symmetric, with standard deviation 1.81 |
# | probit | $\Phi^{-1}(\gamma)$ | normal: symmetric, with standard deviation 1 |
# | cloglog | $\log(-\log(1 - \gamma))$ | skewed, with a long tail toward low levels |
# | loglog | $-\log(-\log \gamma)$ | skewed, with a long tail toward high levels |
#
# To compare them we use **AIC**: $-2$ times the log-likelihood, plus 2 for each parameter. Lower is better, and a difference under 2 means little.

# %%
rows = {}
for link in ["logit", "probit", "cloglog", "loglog"]:
    other = ow.fit("pain ~ treat + bmi", trial, link=link)
    rows[link] = [other.aic, other.coef["treat"], *(1 - other.predict(patients)[0])]
pd.DataFrame(rows, ["AIC", "slope of treat", "any pain, sugar", "any pain, licorice"]).T.round(2)

# %% [markdown]
# These data cannot tell the links apart. The slopes differ because each link's noise has its own scale, but the risks hardly do. So compare links by their predictions, never by their slopes. The logit is the usual choice because only it gives odds ratios.

# %% [markdown]
# ### Explore: fit it by hand
#
# Here the scores from 3 up are merged, and BMI is left out. **Try** to land the diamonds on the bars: first set the three cutpoints for sugar water, then move $\beta$ alone. Press *Best fit* to see how you did, and repeat with another link. **Notice** that $\beta$ moves all four licorice diamonds at once.

# %%
widgets.LinkFitter()

# %% [markdown]
# ## Mind the sign
#
# Many texts, the lecture among them, write the model with a plus: $g(\gamma_j) = \theta_j + x \cdot \beta$. It is the same model, with every slope negated. Here is this one fit in each dialect.
#
# | where | the model | licorice slope | first two cutpoints |
# | --- | --- | --- | --- |
# | this workbook | $t_j - x \cdot \beta$ | $-1.117$ | 0.70, 1.56 |
# | the latent picture (lessons 0 to 8) | $z = x \cdot \beta + \text{noise}$, cut at $t_j$ | $-1.117$, with logistic noise | 0.70, 1.56 |
# | the lecture's equation | $\theta_j + x \cdot \beta$ | $+1.117$ | 0.70, 1.56 |
# | R, `MASS::polr` | $\zeta_j - x \cdot \beta$ | $-1.117$ | 0.70, 1.56 ("intercepts") |
# | R, `ordinal::clm` | $\theta_j - x \cdot \beta$ | $-1.117$ | 0.70, 1.56 ("thresholds") |
# | statsmodels, `OrderedModel(distr="logit")` | $t_j - x \cdot \beta$ | $-1.117$ | 0.70, then $-0.15$, the *log of the gap* |

# %%
ask("other_sign")

# %% [markdown]
# ## What you learned
#
# - Least squares invents distances, and a multinomial model throws away the order. Cumulative probabilities use the order alone.
# - The model is $g(P(y \le \ell_j)) = t_j - x \cdot \beta$: an intercept for each cut, and one slope for each predictor. It is the latent picture, with the link as the shape of the noise.
# - With the logit link, $e^\beta$ multiplies the odds of a higher level. Report risks too, and check the sign convention.
#
# Everything here assumed that one slope serves every cut. Next: [lesson 10, proportional odds](10_proportional_odds.ipynb).
