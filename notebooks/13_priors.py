# %% [markdown]
# # Lesson 13: Priors
#
# Lesson 6 found a largest dose of 16 mg/kg per day, under a prior that was meant to say almost nothing. What does that prior really say? And would a colleague with another reasonable prior get the same dose?
#
# In about **70 minutes** you will learn to:
#
# - read a prior by simulating data from it;
# - choose a slope's prior in the units of the problem;
# - give the cutpoints a proper prior, which copes with an empty level;
# - report how far a decision depends on the prior.
#
# You need lessons 1 to 6.

# %%
import numpy as np
import pandas as pd
from scipy import special, stats

from ordinal_workbook import plots, widgets
from ordinal_workbook.course import bundled
from ordinal_workbook.exercises import ask, check, choose, recall, show_source
from ordinal_workbook.models.simulation import simulate
from ordinal_workbook.samplers.running import summarize, until_converged
from ordinal_workbook.samplers.sensitivity import MOUSE_SIDES, LikelihoodGrid, largest_mouse_dose

# %%
rng = np.random.default_rng(13)
table = bundled("mice").set_index("Concentration")
table

# %% [markdown]
# ## What does N(0, 10) claim?
#
# Our prior for the slope has variance 10, so its standard deviation is about 3.2. That sounds mild. But a slope has units: it is the shift in the latent response for *one* mg/kg per day. At the top dose of 500, the prior gives the shift a standard deviation of $500\sqrt{10}$, about **1,580**.
#
# The noise has standard deviation 1, and a shift of 5 takes a risk from 0.6% to 99.4%. What could a shift of 1,580 look like? Parameters are hard to judge and data are easy, so we will turn the prior into data.

# %% [markdown]
# ## A prior that you can draw from
#
# There is an obstacle. Our prior for the cutpoints is flat over the whole number line, so its area is infinite. As lesson 2 said, such a prior is **improper**. It is not a probability distribution, and nobody can draw from it. A **proper** prior has area 1.
#
# Few people have opinions about cutpoints, but a biologist has opinions about $p_0$, $p_1$ and $p_2$, the probabilities of the three levels in *untreated* mice. Those probabilities fix the cutpoints, since at dose 0
#
# $$\Phi(t_1) = p_0, \qquad \Phi(t_2) = p_0 + p_1.$$

# %% [markdown]
# So put the prior on the probabilities. The usual distribution for probabilities that add up to 1 is the **Dirichlet**, with density
#
# $$f(p) \;\propto\; p_0^{\alpha_0 - 1}\, p_1^{\alpha_1 - 1}\, p_2^{\alpha_2 - 1}.$$
#
# The mean of $p_j$ is $\alpha_j / \sum \alpha$, and the larger the sum, the firmer the opinion. With $\alpha = (1, 1, 1)$ every set of three probabilities is equally likely. The distribution that this gives the cutpoints is called the **induced Dirichlet** prior (Betancourt, 2019).

# %% [markdown]
# ### Exercise 13.1: draw the cutpoints
#
# `alpha` is an array of three numbers. Draw the probabilities, and return the `t1, t2` that they imply. SciPy's `special.ndtr` is $\Phi$, and `special.ndtri` is its inverse.


# %%
def draw_cutpoints(alpha, rng):
    """One draw of t1 and t2 from the induced Dirichlet prior."""
    ...


check("draw_cutpoints", draw_cutpoints)

# %% [markdown]
# ## The prior predictive check
#
# Draw the parameters from the prior. Simulate an experiment from them, as in lesson 1. Repeat. The results follow the **prior predictive distribution**: what the model expects before it sees any data. Asking whether they look like mice is a **prior predictive check**.

# %%
prior_cutpoints = choose("draw_cutpoints", draw_cutpoints)


def prior_experiment(slope_sd):
    """The proportion non-live at each dose, in one experiment simulated from the prior."""
    beta = rng.normal(0, slope_sd)
    t1, t2 = prior_cutpoints(np.ones(3), rng)
    proportions = []
    for dose, fetuses in table.sum(axis=1).items():
        _, y = simulate(np.full(fetuses, dose), beta, t1, t2, rng)
        proportions.append(np.mean(y == 0))
    return proportions


# %%
ask("vague_predictions")

# %%
vague = np.array([prior_experiment(slope_sd=np.sqrt(10)) for _ in range(500)])


# %% tags=["hide-input"]
# Figure: experiments simulated from N(0, 10)
def show_experiments(experiments, alt):
    with plots.figure(alt, panels=2) as (curves, top_dose):
        curves.plot(table.index, experiments[:30].T, ".-", color=plots.SERIES[0], lw=1, alpha=0.5)
        plots.percent_axis(curves)
        plots.label(curves, "dose (mg/kg per day)", "non-live", "30 simulated experiments")
        top_dose.hist(100 * experiments[:, -1], np.linspace(0, 100, 11), rwidth=0.92)
        plots.label(
            top_dose, "non-live at dose 500 (%)", "experiments", "Every experiment, at the top dose"
        )


show_experiments(vague, "Under N(0, 10), any dose nearly always leaves none or all non-live.")

# %% [markdown]
# This prior is not open-minded. It is nearly certain that the lowest dose either kills every fetus or saves every one. A gradual dose response, the only kind that anyone expects, hardly ever comes up. **Vague about a parameter is not vague about the data.**

# %% [markdown]
# ## A prior in the units of the problem
#
# A **weakly informative** prior rules out the absurd and leaves the rest to the data. To build one, ask a question that a toxicologist can answer: "If 5% of untreated fetuses are non-live, how high could the top dose plausibly push that?" Then make that answer lie two prior standard deviations from no effect.

# %% [markdown]
# ### Exercise 13.2: from a belief to a prior
#
# The non-live risk is `background` at dose 0. Find the size of the slope that takes it to `worst` at `dose`, and return the standard deviation that puts this slope two standard deviations from 0.


# %%
def slope_prior_sd(dose, background, worst):
    """The prior sd under which a rise from `background` to `worst` is a two-sd surprise."""
    ...


check("slope_prior_sd", slope_prior_sd)

# %%
sd_for = choose("slope_prior_sd", slope_prior_sd)
for worst in (0.12, 0.65, 0.99):
    print(f"5% could become {worst:.0%}: prior sd {sd_for(500, 0.05, worst):.4f}")

# %% [markdown]
# Even "it could kill nearly all of them" gives a standard deviation some 800 times smaller than $\sqrt{10}$. Take the middle answer, about 0.002, which is one latent unit at the top dose, and check it in the same way.

# %%
scaled = np.array([prior_experiment(slope_sd=0.002) for _ in range(500)])

# %% tags=["hide-input"]
# Figure: experiments simulated from a prior sd of 0.002
show_experiments(scaled, "With a prior sd of 0.002, the curves rise and fall gradually.")

# %% [markdown]
# These could be experiments. They are still generous: the solvent helps as often as it harms, and a third of the controls die on average. A prior predictive check does not ask the prior to match the data, only to cover what might happen without spending most of its belief on what cannot.

# %% [markdown]
# ## Does the dose depend on the prior?
#
# Repeating an analysis under several reasonable priors is a **sensitivity analysis**. With three parameters we need no sampler, and so have no Monte Carlo error to mistake for an effect of the prior. We work out the likelihood once, on a grid like lesson 4's, and multiply it by each prior in turn.
#
# For that we need the prior's *density* at each pair of cutpoints. We know the density of the probabilities, and it is tempting just to substitute.

# %% [markdown]
# But a density is probability per unit of area, and $\Phi$ does not preserve areas: far out in a tail, a long stretch of $t$ is a tiny stretch of $p$. The **change of variables** formula corrects for that:
#
# $$f(t_1, t_2) = f(p) \times \left|\det \begin{pmatrix} \partial p_0 / \partial t_1 & \partial p_0 / \partial t_2 \\ \partial p_1 / \partial t_1 & \partial p_1 / \partial t_2 \end{pmatrix}\right|$$
#
# The second factor is the **Jacobian**. It leaves out $p_2$, which the other two determine.

# %% [markdown]
# ### Exercise 13.3: the prior's density
#
# Work out the Jacobian on paper first. `t1` and `t2` are arrays of the same length, with `t1 < t2`. Return the log prior density of each pair. You may drop any constant.


# %%
def log_cutpoint_prior(t1, t2, alpha):
    """The log of the induced Dirichlet density, up to a constant."""
    ...


check("log_cutpoint_prior", log_cutpoint_prior)

# %%
log_density = choose("log_cutpoint_prior", log_cutpoint_prior)
# MOUSE_SIDES lists the values to try for beta, for t1 and for t2.
# grid.beta, grid.t1 and grid.t2 have an entry for each point of the grid.
grid = LikelihoodGrid(table.index, table, MOUSE_SIDES)


def analyse(slope_sd, alpha=None):
    """The posterior means and the largest dose. With no alpha, the cutpoints are flat."""
    log_prior = stats.norm.logpdf(grid.beta, 0, slope_sd)
    if alpha is not None:
        log_prior += log_density(grid.t1, grid.t2, np.array(alpha, dtype=float))
    posterior = grid.posterior(log_prior)
    beta, t1, t2 = posterior.mean
    return {"beta": beta, "t1": t1, "t2": t2, "dose": largest_mouse_dose(posterior)}


# %%
show_source(LikelihoodGrid, largest_mouse_dose)

# %%
ask("mild_prior")

# %%
ask("prior_in_grams")

# %%
results = {
    "lesson 6: N(0, 10), flat cutpoints": analyse(np.sqrt(10)),
    "N(0, 10), Dirichlet(1, 1, 1)": analyse(np.sqrt(10), alpha=[1, 1, 1]),
    "sd 0.002, flat cutpoints": analyse(0.002),
    "sd 0.002, Dirichlet(1, 1, 1)": analyse(0.002, alpha=[1, 1, 1]),
    "N(0, 10) with doses in g/kg, flat": analyse(np.sqrt(10) / 1000),
    "sd 0.0005, flat cutpoints": analyse(0.0005),
}
pd.DataFrame(results).T.round({"beta": 5, "t1": 3, "t2": 3, "dose": 1})

# %% [markdown]
# The first row is lesson 6. In the second, no parameter has moved by more than 0.3 of its posterior standard deviation, and yet **the dose has gone from 16 to 12**. With both of our mild priors it is under 9.
#
# The reason is that the fitted risk at dose 0 is 0.8%, just under the 1% limit, and the curve is nearly level there. Lift it to 0.85%, and a quarter of the headroom is gone. The dose, too, has moved by only 0.3 of its posterior standard deviation, but lesson 6 found its posterior to be very wide. So check the sensitivity of the *decision*, in its own units.

# %% [markdown]
# The fifth row shows that N(0, 10) is not weak in every unit. Per mg/kg it is absurdly wide. Per g/kg the slope is about $-5$, and the same prior begins to pull. This is why `ow.sample`, unless you give it a `prior_variance`, scales its prior to each predictor.
#
# In the last row no dose qualifies, which the table shows as NaN. That prior is confident and wrong: the slope that the data want is ten prior standard deviations from 0. That is **prior-data conflict**, and the posterior lands where neither would put it.

# %% [markdown]
# ### Explore: prior, posterior and dose
#
# **Try** sliding the prior sd of $\beta$ from $\sqrt{10}$ down to 0.0003. Then put it back to 0.002, and raise $\alpha$ on the *cutpoints* slider, which gives all three levels that $\alpha$. **Notice** how much the left panel changes before the middle one stirs, and that the dose vanishes while the two posteriors still overlap.

# %%
widgets.PriorSensitivity()

# %%
ask("which_prior_to_report")

# %% [markdown]
# ## An empty level
#
# Lesson 2's cutpoint draws break if a level has no rows. Here is a small experiment in which no fetus is normal.

# %%
doses = [0, 1, 2]
counts = pd.DataFrame([[2, 8, 0], [5, 5, 0], [8, 2, 0]], index=doses, columns=table.columns)
counts

# %% [markdown]
# The fault lies deeper than the code. Nothing was seen above $t_2$, so the likelihood never falls as $t_2$ grows: 5 fits as well as 5 million. Multiply by a flat prior and the area is infinite. The *posterior* is improper, and has no mean and no intervals for any sampler to find. A proper prior always gives a proper posterior. A grid for these counts shows both cases.

# %%
sides = np.linspace(-2.6, 0.8, 35), np.linspace(-2.8, 1, 39), np.linspace(-0.5, 6, 66)
small_grid = LikelihoodGrid(doses, counts, sides)

slope_prior = stats.norm.logpdf(small_grid.beta, 0, np.sqrt(10))
exact = small_grid.posterior(slope_prior + log_density(small_grid.t1, small_grid.t2, np.ones(3)))

# %% tags=["hide-input"]
# Figure: the posterior of t2 under each prior
flat = special.softmax(small_grid.log_likelihood + slope_prior)
curves = [
    ("flat prior: it never comes down", pd.Series(flat).groupby(small_grid.t2).sum(), "--"),
    ("Dirichlet(1, 1, 1)", pd.Series(exact.weights).groupby(exact.points[:, 2]).sum(), "-"),
]
alt = "With a flat prior the curve for t₂ rises and stays level. With a proper prior it peaks near 1.6."
with plots.figure(alt, height=280) as ax:
    for name, curve, style in curves:
        ax.plot(curve / curve.max(), style, label=name)
    ax.set(xlim=(-0.5, 6), yticks=[])
    plots.label(ax, "t₂", "likelihood × prior, scaled")
    plots.legend_below(ax)

# %% [markdown]
# ### Exercise 13.4: mend your sampler
#
# Under Dirichlet(1, 1, 1), only the Jacobian is left of the prior. Use lesson 2's recipe to find the new full conditionals of $t_1$ and $t_2$, and return one draw of each. Your function must work when level 0 or level 2 is empty. You may assume that level 1 is not.
#
# You may use `truncated_normal(mean, low, high, rng)`, from lesson 2.

# %%
truncated_normal, sample_z, sample_beta = recall("truncated_normal", "sample_z", "sample_beta")


# %%
def sample_cutpoints(z, y, rng):
    """One draw of t1 and t2, given the latent responses, under Dirichlet(1, 1, 1)."""
    ...


check("sample_cutpoints", sample_cutpoints)

# %% [markdown]
# The rest of the sampler is unchanged. We write it as a *generator*: `yield` hands over one row and pauses, so the chain can be asked for more at any time. `until_converged` drops a warm-up, and keeps asking until R-hat is under 1.01 and ESS is over 400.

# %%
new_cutpoints = choose("sample_cutpoints", sample_cutpoints)


# %%
def chain(x, y):
    beta = rng.normal()
    t1, t2 = prior_cutpoints(np.ones(3), rng)  # a proper prior also supplies dispersed starts
    while True:
        z = sample_z(y, x, beta, t1, t2, rng)
        beta = sample_beta(z, x, rng)
        t1, t2 = new_cutpoints(z, y, rng)
        yield beta, t1, t2


# %%
x = np.repeat([0.0, 1.0, 2.0], 10)
y = np.concatenate([np.repeat([0, 1, 2], row) for row in counts.to_numpy()])
draws = until_converged([chain(x, y) for _ in range(4)])

report = summarize(draws, ["beta", "t1", "t2"])
report.assign(exact_mean=exact.mean, exact_sd=exact.sd).round(3)

# %% [markdown]
# The sampler agrees with the grid, and $t_2$ has an answer, about 1.7. Be clear about where it came from. The data say only that $t_2$ is not small. How large it might be is the prior's opinion, and a report should say so.

# %% [markdown]
# ## What you learned
#
# - A prior has units. N(0, 10) is absurdly wide for one predictor, and informative for another.
# - To see what a prior claims, simulate data from it.
# - Put the prior on what you have opinions about, such as probabilities, and carry it to the parameters with a Jacobian.
# - An improper prior can leave you with no posterior. A proper one cannot.
# - A mild prior moved the mouse dose from 16 to 12. Report the sensitivity of the decision, not only of the parameters.

# %% [markdown]
# ## Open problems
#
# **1. Any number of levels.** Find the induced Dirichlet density for $J$ levels. With every $\alpha_j = 1$, how could you draw from it without a Dirichlet?
#
# <details><summary>Worked answer</summary>
#
# Each $p_j = \Phi(t_{j+1}) - \Phi(t_j)$ depends on no later cutpoint than $t_{j+1}$. So the matrix of derivatives is triangular, and its determinant is the product of its diagonal, $\phi(t_1) \cdots \phi(t_{J-1})$, where $\phi$ is the normal density. The prior is that times $\prod_j p_j^{\alpha_j - 1}$.
#
# With every $\alpha_j = 1$, it is the density of $J - 1$ independent standard normals, confined to increasing order. So draw that many normals, and sort them.
#
# </details>

# %% [markdown]
# **2. Historical controls.** Suppose that this laboratory's earlier control groups had 5% non-live and 1% malformed, and that you count this as worth 100 fetuses. Choose $\alpha$, and run `analyse`. Does the prior mend the model's estimate of the risk at dose 0?
#
# <details><summary>Worked answer</summary>
#
# `analyse(np.sqrt(10), alpha=[5, 1, 94])` gives a dose of 7.1 and $t_1 = -2.37$, so the risk at dose 0 is still about $\Phi(-2.37) = 0.9\%$. The prior says 5%, the controls themselves say 5%, and the model will not have it: one slope must also fit the four other doses. A prior cannot mend a likelihood of the wrong shape. [Lesson 8](08_model_checking.ipynb) changes the shape.
#
# </details>

# %% [markdown]
# **3. An empty middle level.** Now level 1 has no rows. Is the posterior under flat cutpoints improper again? How must `sample_cutpoints` change?
#
# <details><summary>Worked answer</summary>
#
# It is proper. The rows at level 0 stop $t_1$ from running down, those at level 2 stop $t_2$ from running up, and $t_1 < t_2$ closes the other two sides. Only the code breaks.
#
# Both cutpoints now lie in the same gap, between the highest $z$ at level 0 and the lowest at level 2, and the one thing that ties them is their order. Draw two values from that gap, uniform for the flat prior or truncated normal for Dirichlet(1, 1, 1), and sort them.
#
# </details>

# %% [markdown]
# ## Further reading
#
# - Betancourt (2019). Ordinal Regression. An online case study. It builds the induced Dirichlet prior, for the logit link.
# - Gabry, Simpson, Vehtari, Betancourt and Gelman (2019). Visualization in Bayesian workflow. *Journal of the Royal Statistical Society A* 182, 389–402. Prior predictive checks in a full analysis.
# - Gelman, Simpson and Betancourt (2017). The prior can often only be understood in the context of the likelihood. *Entropy* 19, 555.
#
# Next: [lesson 14, a general sampler](14_general_sampler.ipynb).
