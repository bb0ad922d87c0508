# %% [markdown]
# # Lesson 14: A general sampler
#
# Your sampler knows three levels and one predictor. The licorice trial of lesson 9 has eight levels of throat pain and two predictors, the gargle and body mass index (BMI), and so far we have only maximised its likelihood. How much has to change before your own code can say how many sore throats licorice prevents?
#
# In about **80 minutes** you will learn to:
#
# - widen your sampler to any number of levels and predictors;
# - put a Metropolis step inside a Gibbs sampler, and tune it;
# - turn the draws into a posterior risk difference;
# - read the same model in PyMC and brms.
#
# You need lessons 1 to 7, and the start of lesson 9.

# %%
import numpy as np
from scipy import special

import ordinal_workbook as ow
from ordinal_workbook import plots, widgets
from ordinal_workbook.course import bundled
from ordinal_workbook.exercises import ask, check, choose, recall, show_source
from ordinal_workbook.samplers import conditionals
from ordinal_workbook.samplers.general import log_likelihood, propose_cuts, step_sizes
from ordinal_workbook.samplers.grid import exact_posterior
from ordinal_workbook.samplers.running import summarize, until_converged

# %% [markdown]
# ## The same model, wider
#
# Row $i$ now has a vector of predictors $x_i$, and $\beta$ holds a slope for each. There are $J$ levels, coded 0 to $J - 1$, and $J - 1$ cutpoints:
#
# $$z_i \sim N(x_i^\top \beta,\ 1), \qquad y_i = j \ \text{ if } \ t_j < z_i \le t_{j+1},$$
#
# with $t_0 = -\infty$ and $t_J = \infty$. The priors are as before: each slope is $N(0, 10)$, and the cutpoints are flat. In code, `x` is a matrix with a row for each patient, the latent means are `x @ beta`, and `cuts` is the array of cutpoints, so `cuts[0]` is $t_1$.

# %% [markdown]
# A sweep still has three jobs: the latent responses, the slopes and the cutpoints. Start from what you wrote in lesson 2. If you do not have it to hand, the workbook's versions are folded below.

# %%
rng = np.random.default_rng(14)
[truncated_normal] = recall("truncated_normal")

# %%
show_source(conditionals.sample_z, conditionals.sample_beta)

# %% [markdown]
# ### Exercise 14.1: any number of levels
#
# Widen `sample_z` to any number of cutpoints, drawing with `truncated_normal(mean, low, high, rng)`. In place of `x` and `beta`, it is now handed each row's latent `mean`.


# %%
def sample_latent(y, mean, cuts, rng):
    """One draw of every row's z, from N(mean, 1) truncated to the interval of its level."""
    ...


check("sample_latent", sample_latent, keep=True)

# %% [markdown]
# ## Several slopes
#
# Given $z$, this is a linear regression with known variance, for which the normal prior is conjugate. Lesson 2's formula carries over, with matrices in place of sums:
#
# $$\beta \mid z \sim N\big(V X^\top z,\ V\big), \qquad V = \big(X^\top X + I / 10\big)^{-1}.$$
#
# This is a **multivariate normal** distribution, and $V$ is its covariance matrix. To draw from it, find the **Cholesky factor** of $V$, the lower triangular $L$ with $L L^\top = V$. It plays the part of a standard deviation: if $e$ holds independent standard normals, $L e$ has covariance $V$.

# %% [markdown]
# ### Exercise 14.2: any number of predictors
#
# Widen `sample_beta`. Return an array with one slope for each column of `x`. Drawing them together, which is called **blocking**, keeps correlated slopes from slowing each other down. NumPy has `np.linalg.inv` and `np.linalg.cholesky`.


# %%
def sample_slopes(z, x, rng, prior_variance=10.0):
    """One draw of all the slopes, given the latent responses."""
    ...


check("sample_slopes", sample_slopes, keep=True)

# %% [markdown]
# ## A Metropolis step for the cutpoints
#
# We could draw each cutpoint from its gap, as Albert and Chib (1993) did. But lesson 7 showed how the $z$ fence it in. Cowles (1996) saw a way out: update the cutpoints with $z$ *integrated out*, and keep $z$ for the slopes, where it helps.
#
# Without $z$, the cutpoints' conditional distribution is proportional to the likelihood. We can evaluate that but not draw from it, which is a job for Metropolis–Hastings. One such step among Gibbs draws makes a **Metropolis-within-Gibbs** sampler.

# %% [markdown]
# A candidate must keep the cutpoints in order. So we describe them by $t_1$ and the **gaps** $g_j = t_{j+1} - t_j$, and take a random walk in $t_1$ and the *logarithms* of the gaps:
#
# $$t_1' = t_1 + e_0, \qquad g_j' = g_j \exp(e_j), \qquad e_j \sim N(0, s_j^2).$$
#
# A gap can shrink, but never below zero. The $s_j$ are the **step sizes**. The proposal and the likelihood are written for you:

# %%
show_source(propose_cuts, log_likelihood)

# %% [markdown]
# With its two weights written out, lesson 7's rule is to move from $t$ to the candidate $t'$ with probability
#
# $$\min\left(1,\ \frac{\text{posterior}(t')}{\text{posterior}(t)} \times \frac{q(t \mid t')}{q(t' \mid t)}\right),$$
#
# where $q$ is the proposal's density. The second ratio is the **Hastings factor**. For a plain random walk it is 1, but this walk is not symmetric in the gaps: doubling is as likely as halving, and goes twice as far. A new gap has the *lognormal* density
#
# $$q(g' \mid g) = \frac{1}{g'} \times \big[\text{the } N(0, s^2) \text{ density at } \log g' - \log g\big].$$

# %% [markdown]
# ### Exercise 14.3: the cutpoint step
#
# Work out the Hastings factor on paper. Exercise 7.4 had one gap, and here there are several. Then get a candidate from `propose_cuts(cuts, steps, rng)`, score it and the current cutpoints with `log_likelihood(y, mean, cuts)`, and return whichever the rule chooses. `steps` holds the $s_j$.


# %%
def update_cuts(cuts, y, mean, steps, rng):
    """The cutpoints after one Metropolis-Hastings step, with z integrated out."""
    ...


check("update_cuts", update_cuts, keep=True)

# %% [markdown]
# ## How long a step?
#
# The more rows a level has, the better its width is known, so `step_sizes` makes each $s_j$ about $\text{scale} / \sqrt{n_j}$, where $n_j$ is the count at level $j$. That leaves one number, the scale, to **tune**. Any scale gives the right posterior in the end. It decides only how long you wait. The proportion of candidates taken is the **acceptance rate**.

# %%
ask("best_acceptance")

# %% [markdown]
# ### Explore: step size, acceptance and ESS
#
# These are the trial's seven cutpoints, with the slopes held still. **Try** each scale in turn. **Notice** the two ways to fail: short steps creep, and long ones leave flat stretches where every candidate is rejected.

# %%
widgets.StepSize()

# %% [markdown]
# The best scale is near 0.8, where between a quarter and a third of the candidates are accepted. That is typical. For a random walk on a near-normal posterior in many dimensions, theory puts the best rate at about 23% (Roberts, Gelman and Gilks, 1997). Even at half the best scale you keep about half the ESS, so rough tuning will do.

# %% [markdown]
# ## Put it together

# %%
ask("order_of_steps")

# %%
draw_z = choose("sample_latent", sample_latent)
draw_slopes = choose("sample_slopes", sample_slopes)
move_cuts = choose("update_cuts", update_cuts)

# %% [markdown]
# One more thing is needed. BMI is never near 0, so a small change in its slope moves every patient's mean a long way, and the cutpoints must follow. Unknowns that are tied like that mix slowly. The cure is to **centre** each predictor, by subtracting its mean $\bar x$.
#
# That lowers every latent mean by $\bar x^\top \beta$, and the cutpoints with them. The slopes stay as they were, and a flat prior cannot tell the difference. We add the amount back when we record the cutpoints.


# %%
def chain(x, y):
    """Yield the slopes and the cutpoints after each sweep, for as long as we ask."""
    centre = x.mean(axis=0)
    x = x - centre
    steps = step_sizes(y, scale=0.8)
    beta = rng.normal(0, 0.5 / x.std(axis=0))  # a dispersed start
    cuts = np.sort(rng.uniform(-2, 2, y.max()))
    while True:
        mean = x @ beta
        cuts = move_cuts(cuts, y, mean, steps, rng)
        z = draw_z(y, mean, cuts, rng)
        beta = draw_slopes(z, x, rng)
        yield np.append(beta, cuts + centre @ beta)


# %% [markdown]
# ## Test it where you know the answer
#
# The mice are a special case, with three levels and one predictor, and a grid gives their exact posterior. `until_converged` drops a warm-up, and then draws from four chains until R-hat is under 1.01 and ESS is over 400.

# %%
mice = ow.stack_counts(bundled("mice"), ["Nonlive", "Malformation", "Normal"])
dose = np.repeat(mice["Concentration"].to_numpy(), mice["count"])
outcome = np.repeat(mice["outcome"].cat.codes.to_numpy(dtype=int), mice["count"])

mouse_draws = until_converged([chain(dose[:, None], outcome) for _ in range(4)])
print(f"4 chains of {mouse_draws.shape[1]:,} sweeps")

# %%
exact = exact_posterior(dose, outcome)
report = summarize(mouse_draws, ["beta", "t1", "t2"]).drop(columns=["lower", "upper"])
report.assign(exact_mean=exact.mean, exact_sd=exact.sd).round(5)

# %% [markdown]
# The means and standard deviations agree. And it took some thousands of sweeps, where the textbook sampler needs about a million.

# %% [markdown]
# ## The licorice trial
#
# As in lesson 9, the outcome is throat pain four hours after surgery, which runs from 0 to 7 in these patients. The predictors are the gargle and BMI. A prior sd of 3.2 is wide for both, so it has little say here.

# %%
columns = {"treat": "treat", "preOp_calcBMI": "bmi", "postOp4hour_throatPain": "pain"}
trial = bundled("licorice_gargle")[list(columns)].rename(columns=columns).dropna()
x = trial[["treat", "bmi"]].to_numpy()
y = trial["pain"].to_numpy(dtype=int)

draws = until_converged([chain(x, y) for _ in range(4)])
names = ["treat", "bmi", "t1", "t2", "t3", "t4", "t5", "t6", "t7"]
summarize(draws, names).round(3)

# %% [markdown]
# Licorice lowers latent pain by about 0.7 standard deviations of the noise, and BMI has no clear effect. Lesson 9's slope was about $-1.1$ because it used the logit link, whose noise is wider; its probit fit gave $-0.67$. The cutpoints look uncertain because they describe a patient with a BMI of 0.
#
# No surgeon thinks in latent units, though. We want an answer in patients.

# %% [markdown]
# ## A posterior risk difference
#
# Imagine that every patient in the trial gargled with licorice, and find each one's risk of any pain, a score above 0. Then imagine that they all had sugar water. The mean change is the average **risk difference**. Averaging over the patients whom we have is called **standardisation**, and other software calls the result an average marginal effect.

# %%
treated = trial.assign(treat=1)[["treat", "bmi"]].to_numpy()
untreated = trial.assign(treat=0)[["treat", "bmi"]].to_numpy()

# %% [markdown]
# ### Exercise 14.4: the effect in patients
#
# `beta` and `cuts` are *one* posterior draw. Return the average risk of any pain with the predictors `treated`, minus that with `untreated`. `special.ndtr` is a quick $\Phi$.


# %%
def any_pain_difference(beta, cuts, treated, untreated):
    """The change in P(y > 0), averaged over the patients."""
    ...


check("any_pain_difference", any_pain_difference)

# %%
difference = choose("any_pain_difference", any_pain_difference)
thinned = np.concatenate(draws[:, ::4])
differences = np.array([difference(row[:2], row[2:], treated, untreated) for row in thinned])

lower, upper = np.quantile(differences, [0.025, 0.975])
print(f"risk difference {differences.mean():.2f}, 95% credible interval {lower:.2f} to {upper:.2f}")
print(
    f"probability that licorice spares over 15 patients in 100: {np.mean(differences < -0.15):.0%}"
)

# %% tags=["hide-input"]
# Figure: the posterior of the risk difference
alt = (
    "The posterior of the risk difference centres on 24 fewer patients in 100, well clear of zero."
)
with plots.figure(alt, height=270) as ax:
    plots.histogram(ax, 100 * differences)
    ax.axvline(0, color=plots.INK, linestyle=":", label="no effect")
    ax.plot(
        [100 * lower, 100 * upper],
        [0, 0],
        color=plots.INK,
        lw=7,
        solid_capstyle="butt",
        label="95% interval",
    )
    plots.label(ax, "change in patients with any pain, per 100", "posterior density")
    plots.legend_below(ax)

# %% [markdown]
# We needed no new theory and no normal approximation. A function of the parameters, worked out for each draw, is a draw from that function's posterior. Two checks owe nothing to our sampler: the plain proportions in each arm, and the same calculation done by `ow.sample`, whose row for level 1 means "1 or more".

# %%
in_pain = (trial["pain"] > 0).groupby(trial["treat"]).mean()
print(f"observed: {in_pain[1]:.0%} on licorice and {in_pain[0]:.0%} on sugar water")

# %%
posterior = ow.sample("pain ~ treat + bmi", trial, link="probit", prior_variance=10, seed=14)
ow.risk_difference(posterior, "treat", 0, 1, kind="at_least").loc[[1]].round(2)

# %%
ask("tell_the_surgeon")

# %% [markdown]
# ## The same model in PyMC and brms
#
# In a **probabilistic programming language** you state the model, and the software supplies the sampler. It is usually **Hamiltonian Monte Carlo**, which follows the gradient of the log posterior, and needs neither latent responses nor conjugate priors. The workbook installs neither package, so these two listings are for reading. We ran each of them once, outside the workbook, and give the results below.

# %% [markdown]
# ```python
# import pymc as pm
#
# with pm.Model():
#     beta = pm.Normal("beta", mu=0, sigma=np.sqrt(10), shape=2)
#     cuts = pm.Flat("cuts", shape=7, initval=np.linspace(0, 3, 7),
#                    transform=pm.distributions.transforms.ordered)
#     pm.OrderedProbit("pain", eta=x @ beta, cutpoints=cuts, observed=y, compute_p=False)
#     result = pm.sample(draws=2000, chains=4, random_seed=14)
# ```
#
# The `ordered` transform is our first cutpoint and log gaps, and PyMC itself makes the correction that we met as the Hastings factor. Run with PyMC 5.28, this gave a treatment slope of $-0.683$ with standard deviation 0.167, and every parameter agreed with our sampler's to within Monte Carlo error.

# %% [markdown]
# ```r
# library(brms)
#
# trial$pain <- factor(trial$pain, ordered = TRUE)
# result <- brm(pain ~ treat + bmi, data = trial, family = cumulative("probit"),
#               prior = c(set_prior("normal(0, sqrt(10))", class = "b"),
#                         set_prior("", class = "Intercept")))
# ```
#
# brms, in R, calls the cutpoints `Intercept[1]` to `Intercept[7]`, and centres the predictors as we did. The empty prior makes them flat, in place of its default Student *t*. Both packages use our sign, and both write a normal with its standard deviation, not its variance. Run with brms 2.23, this gave $-0.685$, again with standard deviation 0.167.

# %% [markdown]
# ## What you learned
#
# - More levels and more predictors change the bookkeeping, not the idea.
# - Where a full conditional is slow or unknown, a Metropolis step can stand in for it. A proposal that is not symmetric needs its Hastings factor.
# - Tune the step by ESS. An acceptance rate near a quarter is a good sign, and one near 100% is not.
# - Centre the predictors, and test on a case whose answer you know.
# - Report effects on the scale of the outcome: licorice spares about 24 patients in 100 a sore throat.

# %% [markdown]
# ## Open problems
#
# **1. Derive the slopes' conditional.** Complete the square, as in lesson 2, to get $V$ and $V X^\top z$.
#
# <details><summary>Worked answer</summary>
#
# The terms of the log posterior that contain $\beta$ are
#
# $$-\tfrac12 (z - X\beta)^\top (z - X\beta) - \tfrac{1}{20} \beta^\top \beta,$$
#
# which, without constants, is $-\tfrac12 \beta^\top (X^\top X + I/10)\, \beta + \beta^\top X^\top z$. A $N(m, V)$ density has the logarithm $-\tfrac12 \beta^\top V^{-1} \beta + \beta^\top V^{-1} m$. Match the first terms to get $V$, and the second to get $m = V X^\top z$.
#
# </details>

# %% [markdown]
# **2. Do without centring.** In `chain`, set `centre = np.zeros(x.shape[1])`. Run four chains of 2,000 sweeps with `take`, from `ordinal_workbook.samplers.running`, and summarise them. Which parameters suffer, and why?
#
# <details><summary>Worked answer</summary>
#
# The BMI slope and the cutpoints: their ESS falls to a few dozen or less, and R-hat is well over 1.01. BMI has a mean of 26 and a standard deviation of 4. With the cutpoints held still, its slope acts as an intercept, and is pinned several times more tightly than its posterior allows. The cutpoints are pinned by the slope in turn. So the chain inches along a narrow ridge, in short steps on a long road.
#
# </details>

# %% [markdown]
# **3. All eleven scores.** The pain scale runs to 10, but nobody scored above 7. Change `update_cuts` so that the model can have all ten cutpoints. This needs lesson 13.
#
# <details><summary>Worked answer</summary>
#
# With flat cutpoints the posterior would be improper, as in [lesson 13](13_priors.ipynb). Give them the Dirichlet(1, …, 1) prior, whose log density is $-\tfrac12 \sum t_j^2$, by adding `(cuts @ cuts - candidate @ candidate) / 2` to the log ratio. No conjugacy is needed, which is the charm of a Metropolis step. Then give `chain` ten starting cutpoints and the steps `0.8 / np.sqrt(np.bincount(y, minlength=11)[:-1] + 1)`, where the 1 allows for the empty levels.
#
# Since `x` is centred, this prior is about a patient with average predictors. It is not idle: it expects the eleven scores to be about equally common, and so lends weight to high scores that nobody gave.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Albert and Chib (1993). Bayesian analysis of binary and polychotomous response data. *Journal of the American Statistical Association* 88, 669–679.
# - Cowles (1996). Accelerating Monte Carlo Markov chain convergence for cumulative-link generalized linear models. *Statistics and Computing* 6, 101–111. She proposes the cutpoints from truncated normals, where we use log gaps.
# - Roberts, Gelman and Gilks (1997). Weak convergence and optimal scaling of random walk Metropolis algorithms. *Annals of Applied Probability* 7, 110–120.
# - Bürkner and Vuorre (2019). Ordinal regression models in psychology: a tutorial. *Advances in Methods and Practices in Psychological Science* 2, 77–101. Ordinal models in brms.
#
# Next: [lesson 15, repeated measures](15_repeated_measures.ipynb).
