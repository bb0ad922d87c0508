# %% [markdown]
# # Lesson 15: Repeated measures
#
# Our samplers have all assumed that rows are independent. But fetuses share a mother, and each patient in the licorice trial scored their throat four times. How do we use all 932 scores without pretending that they came from 932 people?
#
# In about **80 minutes** you will learn to:
#
# - add a random intercept to your sampler, as one more Gibbs step;
# - test it on simulated litters, and fit it to the trial's four occasions;
# - tell an effect on one patient from an average over the population;
# - choose between this model and cluster-robust errors.
#
# You need [lesson 14](14_general_sampler.ipynb). Lesson 11's section on litters will help.

# %%
import numpy as np
import pandas as pd
from scipy import special

import ordinal_workbook as ow
from ordinal_workbook import plots, widgets
from ordinal_workbook.course import bundled
from ordinal_workbook.exercises import ask, check, choose, recall
from ordinal_workbook.samplers.general import step_sizes
from ordinal_workbook.samplers.running import summarize, take, until_converged

# %% [markdown]
# ## A random intercept
#
# Some mothers have healthier litters than others, and some patients have sorer throats. Call a litter or a patient a **group**, and give group $g$ its own shift $u_g$ on the latent axis. For a row $i$ in that group,
#
# $$z_i = x_i^\top \beta + u_g + \varepsilon_i, \qquad u_g \sim N(0, \sigma^2), \qquad \varepsilon_i \sim N(0, 1).$$
#
# The $u_g$ are **random intercepts**. Their prior has a parameter of its own, $\sigma$, which we learn from the data. That makes this a **hierarchical** model, also called a multilevel or mixed model.

# %% [markdown]
# Two rows of one group share $u_g$, which is $\sigma^2$ out of a total variance of $\sigma^2 + 1$. So their latent responses have the **intraclass correlation** $\sigma^2 / (\sigma^2 + 1)$.
#
# As in lesson 1, we begin with data whose truth we know: 40 litters of 10, with one dose for each mother.

# %%
litters = np.random.default_rng(9)  # its own generator, so that everyone has the same litters
litter = np.repeat(np.arange(40), 10)
dose = litter % 5 / 2

true_u = litters.normal(0, 0.8, size=40)
z = -1.0 * dose + true_u[litter] + litters.standard_normal(400)
outcome = np.searchsorted([-1.5, -0.5], z)

# %% tags=["hide-input"]
# Figure: the outcomes in each litter
by_litter = pd.crosstab([dose, litter], outcome)
places = np.arange(40) + np.arange(40) // 8 * 2
alt = "Outcomes worsen with dose, but litters given the same dose differ widely from each other."
with plots.figure(alt, height=280) as ax:
    tops = by_litter.cumsum(axis=1)
    for level, color in enumerate(plots.level_colors(3)):
        ax.bar(places, by_litter[level], bottom=tops[level] - by_litter[level], color=color)
    ax.set_xticks(np.arange(5) * 10 + 3.5, ["0", "0.5", "1", "1.5", "2"])
    plots.label(ax, "dose (a bar for each litter)", "fetuses")
    plots.legend_below(ax, plots.level_keys(plots.THREE_LEVELS))

# %% [markdown]
# Litters on the same dose differ more than they would if their fetuses were independent. That is overdispersion.

# %%
ask("ignoring_litters")

# %% [markdown]
# ## One more Gibbs step
#
# If we knew the $u_g$, they would be a known part of each row's mean, and lesson 14's three steps would run as they are. So we need only draw the $u_g$ given everything else.
#
# Take the residuals $r_i = z_i - x_i^\top \beta$. Within group $g$ they are $N(u_g, 1)$, and $u_g$ has a normal prior centred on 0. You have solved that problem before: it is lesson 2's regression through the origin, with a predictor that is always 1.

# %% [markdown]
# ### Exercise 15.1: draw the intercepts
#
# Find the full conditional of $u_g$, and return an array with one draw for each group. `group` gives each row's group, numbered from 0. The groups may differ in size, and the rows are in no special order.
#
# A loop over the groups will make the runs below several times slower. `np.bincount(group)` counts every group's rows at once, and `np.bincount(group, weights=residuals)` adds up their residuals.


# %%
def sample_intercepts(residuals, group, sigma, rng):
    """One draw of every group's intercept."""
    ...


check("sample_intercepts", sample_intercepts)

# %% [markdown]
# The mean of your draw lies between the group's own mean residual and 0. That is **partial pooling**, or shrinkage. It is a compromise between ignoring the groups, as if $\sigma = 0$, and fitting each one alone, as if $\sigma = \infty$.

# %% [markdown]
# ### Explore: litter spread, pooling and interval width
#
# **Try** dragging $\sigma$ from 0 to 1.5, and then changing the litter size. **Notice**, on the left, that pooling is strongest when litters are alike or small.
#
# On the right is a fit with no random intercept, and two intervals for its slope. The upper one treats fetuses as independent, and stays narrow. The lower one uses **cluster-robust errors** (lesson 11), which measure how much whole litters disagree with the fit, and it widens as it should. The estimate also drifts from the $-1$ that made the data. We will come back to that.

# %%
widgets.LitterSpread()

# %% [markdown]
# ## The spread of the intercepts
#
# That leaves $\sigma$, to which we give a flat prior. It appears only in the normal densities of the $G$ intercepts, and its full conditional comes to
#
# $$\sigma^2 \mid u \;\sim\; \frac{\sum_g u_g^2}{\chi^2_{G-1}}.$$
#
# This is a scaled inverse chi-squared distribution, also known as an **inverse gamma**. The first open problem derives it.

# %% [markdown]
# ### Exercise 15.2: draw the spread
#
# Return one draw of $\sigma$. `rng.chisquare(df)` draws from $\chi^2_{\text{df}}$.


# %%
def sample_sigma(u, rng):
    """One draw of the intercepts' standard deviation."""
    ...


check("sample_sigma", sample_sigma)

# %% [markdown]
# ## The sampler
#
# Here are your three steps from lesson 14, and the two new ones. In `chain`, the old steps differ only in that `u[group]` is added to the mean, and taken off $z$ before the slopes are drawn. We will find a use for `extra_move` later.

# %%
rng = np.random.default_rng(15)
draw_z, draw_slopes, move_cuts = recall("sample_latent", "sample_slopes", "update_cuts")
draw_intercepts = choose("sample_intercepts", sample_intercepts)
draw_sigma = choose("sample_sigma", sample_sigma)


# %%
def chain(x, y, group, extra_move=None):
    """Yield the slopes, the cutpoints and sigma after each sweep."""
    centre = x.mean(axis=0)
    x = x - centre
    steps = step_sizes(y, scale=1.3)  # fewer cutpoints can take longer steps
    beta = rng.normal(0, 0.5 / x.std(axis=0))  # a dispersed start
    cuts = np.sort(rng.uniform(-2, 2, y.max()))
    u, sigma = np.zeros(group.max() + 1), rng.uniform(0.2, 3)
    while True:
        mean = x @ beta + u[group]
        cuts = move_cuts(cuts, y, mean, steps, rng)
        z = draw_z(y, mean, cuts, rng)
        beta = draw_slopes(z - u[group], x, rng)
        u = draw_intercepts(z - x @ beta, group, sigma, rng)  # new
        sigma = draw_sigma(u, rng)  # new
        if extra_move:
            u, cuts = extra_move(u, cuts, sigma, rng)
        yield [*beta, *(cuts + centre @ beta), sigma]


# %%
litter_draws = until_converged([chain(dose[:, None], outcome, litter) for _ in range(4)])

recovered = summarize(litter_draws, ["beta", "t1", "t2", "sigma"])
recovered.assign(truth=[-1.0, -1.5, -0.5, 0.8]).round(3)

# %% [markdown]
# Each interval holds its true value, $\sigma$ included. The sampler has told the litters' differences from the fetuses' own, without seeing any $u$ or $z$. One data set is a weak test, as lesson 4 warned. The workbook's tests also compare this sampler with a posterior found by numerical integration.

# %% [markdown]
# ## The trial's four occasions
#
# Throat pain was scored after 30 and 90 minutes in the recovery room, 4 hours after surgery, and the next morning. The file is in **wide** form, with a column for each occasion. A regression wants **long** form, with a row for each score. High scores are rare, so we merge those of 3 or more.

# %%
occasions = {
    "pacu30min_throatPain": "30 min",
    "pacu90min_throatPain": "90 min",
    "postOp4hour_throatPain": "4 hours",
    "pod1am_throatPain": "morning",
}
wide = bundled("licorice_gargle")[["treat", *occasions]].dropna().rename(columns=occasions)
wide["patient"] = np.arange(len(wide))

scores = wide.melt(["patient", "treat"], var_name="occasion", value_name="pain")
scores["pain"] = scores["pain"].clip(upper=3).astype(int)
scores[scores["patient"] == 48]

# %% [markdown]
# The predictors are the gargle, and an indicator for each occasion after the first. The group is the patient. Try a short run before a long one: `take` draws 2,500 sweeps from each chain, and we drop the first 500.

# %%
later = ["90 min", "4 hours", "morning"]
indicators = pd.get_dummies(scores["occasion"])[later]
x = np.column_stack([scores["treat"], indicators]).astype(float)
y, patient = scores["pain"].to_numpy(), scores["patient"].to_numpy()
names = ["treat", *later, "t1", "t2", "t3", "sigma"]

short = take([chain(x, y, patient) for _ in range(4)], 2500)[:, 500:]
summarize(short, names)[["ess", "r_hat"]].round(2)

# %% [markdown]
# The run falls short of our rule, with the cutpoints and $\sigma$ the slowest. The cutpoints have a new tie. Raise every cutpoint and every intercept by the same amount, and no probability changes. Only the intercepts' prior objects, and weakly, so the posterior is long in that direction. But our sampler moves the cutpoints with the intercepts held still, and the intercepts with the cutpoints held still.
#
# Lesson 7 had the cure: move the tied unknowns together (Liu and Sabatti, 2000).

# %% [markdown]
# ### Exercise 15.3: a shift move of your own
#
# Add one number $c$ to every intercept and every cutpoint, and return the new `u, cuts`. This time there is no formula. Write down the factors of the posterior that change with $c$, and recognise the distribution.


# %%
def shift_intercepts(u, cuts, sigma, rng):
    """Add one random amount to every intercept and every cutpoint."""
    ...


check("shift_intercepts", shift_intercepts)

# %%
shift = choose("shift_intercepts", shift_intercepts)
draws = until_converged([chain(x, y, patient, extra_move=shift) for _ in range(4)])
print(f"4 chains of {draws.shape[1]:,} sweeps, where the short run kept 2,000")
summarize(draws, names).round(3)

# %% tags=["hide-input"]
# Figure: the first cutpoint, without and with the shift
alt = "Without the shift move the first cutpoint wanders slowly. With it, the trace is a blur."
runs = {"Without the shift": short, "With the shift": draws}
with plots.figure(alt, panels=2, height=260, sharey=True) as axes:
    for ax, (title, run) in zip(axes, runs.items(), strict=True):
        slopes, t1 = run[0, :1000, :4], run[0, :1000, 4]
        ax.plot(t1 - slopes @ x.mean(axis=0), linewidth=0.8)
        plots.label(ax, "sweep", "t₁, with x centred" if ax is axes[0] else "", title)

# %% [markdown]
# Sweep for sweep, the shift makes the cutpoints' ESS several times as large. But $\sigma$ still needs a long run.
#
# Patients differ a great deal: $\sigma$ is about 1.5, a latent intraclass correlation of about 0.68. Pain dips at 90 minutes, and is back by 4 hours. And licorice lowers a patient's latent pain by a little over 1.

# %% [markdown]
# ## Two slopes for one treatment

# %%
ask("which_slope_is_larger")

# %%
naive = ow.fit("pain ~ treat + occasion", scores, link="probit")
robust = ow.fit("pain ~ treat + occasion", scores, link="probit", cluster="patient")
pooled = pd.DataFrame(np.concatenate(draws), columns=names)

slopes = pd.DataFrame(columns=["estimate", "se or sd"], dtype=float)
slopes.loc["patients ignored"] = naive.coef["treat"], naive.coef_se["treat"]
slopes.loc["cluster-robust"] = robust.coef["treat"], robust.coef_se["treat"]
slopes.loc["random intercept"] = pooled["treat"].mean(), pooled["treat"].std()
slopes.round(2)

# %% [markdown]
# The first row's standard error is too small, and the second row mends it. But the third has a different *estimate*, and neither is mistaken. They answer different questions.
#
# Ours is a **conditional** effect, also called subject-specific: it compares licorice with sugar water at the same $u$. The plain probit gives a **population-average** effect, also called marginal: it compares everyone on licorice with everyone on sugar water. In a linear model the two are equal. The figure shows why they are not here.

# %% tags=["hide-input"]
# Figure: single patients' risks, and their average
shifts = np.linspace(-5, 5, 101)
patients = pooled["sigma"].mean() * special.ndtri((np.arange(201) + 0.5) / 201)
risks = special.ndtr(shifts[:, None] + patients)
alt = "Each patient's risk curve is steep. Their average, taken over patients, is flatter."
with plots.figure(alt) as ax:
    ax.plot(shifts, risks[:, 10::20], color=plots.SERIES[4], linewidth=1)
    ax.plot(shifts, risks.mean(axis=1), color=plots.INK, linewidth=3)
    plots.percent_axis(ax)
    plots.label(ax, "latent mean without u, measured from t₁", "risk of any pain")
    single = plots.key("ten patients", plots.SERIES[4], linewidth=1)
    plots.legend_below(ax, [single, plots.key("average of all patients", plots.INK, linewidth=3)])

# %% [markdown]
# Each patient's curve is steep, but they rise in different places, so their average is flatter. This is called **attenuation**, and it is the drift that you saw in the explorer.

# %% [markdown]
# ### Exercise 15.4: from one slope to the other
#
# The thick curve is itself a probit curve. Find its slope, given the conditional slope `beta` and the spread `sigma`, which are arrays of draws. You need no integral: think about what counts as noise when you do not know who the patient is.


# %%
def average_slope(beta, sigma):
    """The population-average slope that a conditional slope implies."""
    ...


check("average_slope", average_slope)

# %%
averaged = choose("average_slope", average_slope)
implied = averaged(pooled["treat"].to_numpy(), pooled["sigma"].to_numpy())

slopes.loc["random intercept, averaged"] = implied.mean(), implied.std()
slopes.round(2)

# %% [markdown]
# On the same scale, our model says about $-0.6$ and the cluster-robust fit $-0.7$, with much the same uncertainty. Both say that licorice helps. Do not read the gap as chance just because it is under one standard error: estimates from the same data err together, so their difference can vary much less than either does.
#
# Which should you trust? The random intercept assumes more. For one thing, it makes every two occasions equally correlated. Are they? Here are the correlations between the ranks of the scores.

# %%
wide[["30 min", *later]].corr(method="spearman").round(2)

# %% [markdown]
# They are not. The first two scores are nearly the same, and the first and last are only weakly related. One intercept for each patient is a large step from independence, but it is only an approximation here.
#
# Cluster-robust errors assume nothing about the pattern within a patient, so with 233 patients they are the safer way to report an average effect. Choose the random intercept when you want what only it can give: how much patients differ, or a prediction for one of them.

# %%
ask("which_effect_to_report")

# %% [markdown]
# ## What you learned
#
# - Rows that share a litter or a patient are not independent. Ignoring that makes a comparison between groups look too certain.
# - Given $z$, a random intercept is one more normal draw, and its spread one chi-squared draw. Gibbs samplers grow a step at a time.
# - New unknowns bring new slow directions. Find what is tied, and move it together.
# - A conditional slope is further from zero than the population-average slope, by the factor $\sqrt{1 + \sigma^2}$ in a probit model with normal intercepts. Say which one you report.

# %% [markdown]
# ## Open problems
#
# **1. Derive the draw of $\sigma$.** Where does $G - 1$ come from? A flat prior on $\log \sigma$ looks just as innocent. What goes wrong with it?
#
# <details><summary>Worked answer</summary>
#
# With $S = \sum u_g^2$, the $G$ normal densities give $p(\sigma \mid u) \propto \sigma^{-G} e^{-S / 2\sigma^2}$. Put $w = S / \sigma^2$. Then $\sigma^{-G} \propto w^{G/2}$, and the Jacobian is $|d\sigma / dw| \propto w^{-3/2}$. So $p(w) \propto w^{(G-1)/2 - 1} e^{-w/2}$, which is the $\chi^2_{G-1}$ density.
#
# Flat on $\log \sigma$ is $p(\sigma) \propto 1 / \sigma$, and gives $\chi^2_G$. Every step still runs. But the likelihood does not vanish as $\sigma \to 0$, where it becomes that of lesson 14's model, and $1 / \sigma$ has infinite area there. The posterior is improper, and nothing in the code will tell you (Gelman, 2006). Our flat prior has its own limit: with only a handful of groups, give $\sigma$ a proper prior.
#
# </details>

# %% [markdown]
# **2. The effect in patients.** From `pooled`, find the population's risk difference for any pain at 4 hours. Compare it with lesson 14's, which used that occasion alone.
#
# <details><summary>Worked answer</summary>
#
# ```python
# spread = np.sqrt(1 + pooled["sigma"] ** 2)
# sugar = pooled["4 hours"] - pooled["t1"]
# change = special.ndtr((sugar + pooled["treat"]) / spread) - special.ndtr(sugar / spread)
# change.quantile([0.025, 0.5, 0.975])
# ```
#
# It is about $-0.20$, with an interval from about $-0.29$ to $-0.11$. Lesson 14 had $-0.24$, from $-0.35$ to $-0.13$. Four times the scores have narrowed the interval by only a fifth, since they came from the same patients. And even that gain rests on assuming that licorice does the same on every occasion.
#
# </details>

# %% [markdown]
# **3. Is ignoring groups always overconfident?** Compare `naive.coef_se` with `robust.coef_se` for the 90-minute score against the 30-minute one.
#
# <details><summary>Worked answer</summary>
#
# No. For that contrast the robust error is well *under* the naive one. Treatment is compared between patients, so their differences add to its noise. Occasions are compared within each patient, so their differences cancel, as in a paired *t* test. Ignoring groups gives the wrong error, and its direction depends on the predictor.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Hedeker and Gibbons (1994). A random-effects ordinal regression model for multilevel analysis. *Biometrics* 50, 933–944. This model by maximum likelihood, as R's `ordinal::clmm` fits it. In brms, add `(1 | patient)` to lesson 14's formula.
# - Zeger, Liang and Albert (1988). Models for longitudinal data: a generalized estimating equation approach. *Biometrics* 44, 1049–1060. Subject-specific and population-average effects.
# - Gelman (2006). Prior distributions for variance parameters in hierarchical models. *Bayesian Analysis* 1, 515–534.
# - Liu and Sabatti (2000). Generalised Gibbs sampler and multigrid Monte Carlo for Bayesian computation. *Biometrika* 87, 353–369.
#
# This is the last lesson. To put the workbook to use, take a table of your own to [lesson 12](12_your_data.ipynb).
