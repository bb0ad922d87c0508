# %% [markdown]
# # Lesson 11: benchmark doses
#
# [Lesson 8](08_model_checking.ipynb) ended with no safe dose, because untreated mice already break the limit. The question was at fault: it blamed the solvent for deaths that happen anyway. Toxicologists ask a better one. At what dose does the solvent *add* a given amount of risk?
#
# In about **40 minutes** you will learn to:
#
# - compute a benchmark dose and its lower limit;
# - show what litters do to that limit, and repair it;
# - see how far the choice of curve moves the answer.

# %%
try:
    import numpy as np
    import pandas as pd
    from scipy import optimize, special, stats

    import ordinal_workbook as ow
    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, choose
    from ordinal_workbook.progress import progress
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(11)

# %% [markdown]
# We use the two-stage model that fitted in lesson 8. Stage 1 is death, and stage 2 is malformation among the living.

# %%
levels = ["Nonlive", "Malformation", "Normal"]
table = ow.read_table("../data/mice.csv")
mice = ow.stack_counts(table, levels)

two_stages = {"family": "continuation", "nonparallel": ["Concentration"]}
fit = ow.fit("outcome ~ Concentration", mice, weights="count", **two_stages)
t, beta = fit.cutpoints.iloc[0], fit.coef.iloc[0]
print(f"logit P(non-live) = t − beta × dose, with t = {t:.2f} and beta = {beta:.5f}")
print(f"at dose 0, P(non-live) = {special.expit(t):.1%}")

# %% [markdown]
# ## Extra risk
#
# The risk at dose 0, $P(0)$, is the **background**. Of the fetuses that would have been spared without the solvent, what share does dose $d$ harm? That is the **extra risk**:
#
# $$\text{extra risk}(d) = \frac{P(d) - P(0)}{1 - P(0)}.$$
#
# If the background is 20% and the risk at some dose is 28%, then 8 of the 80 in every hundred who would have been spared are harmed. The extra risk is 10%.

# %% [markdown]
# ### Exercise: extra risk


# %%
def extra_risk(risk, background):
    """The share harmed, of those who would otherwise have been spared."""
    ...


check("extra_risk", extra_risk)

# %% [markdown]
# Choose an extra risk that matters; 5% is common for effects on development. The dose that produces it is the **benchmark dose**, or BMD.

# %% [markdown]
# ### Exercise: the benchmark dose
#
# The risk at dose $d$ is `special.expit(t - beta * d)`, and `special.logit` undoes `special.expit`. Return the dose at which the extra risk equals `extra`.


# %%
def benchmark(t, beta, extra):
    """The dose at which the extra risk reaches `extra`."""
    ...


check("benchmark", benchmark)

# %%
dose_for = choose("benchmark", benchmark)
print(f"by hand: {dose_for(t, beta, 0.05):.0f}")

ow.benchmark_dose(fit, "Nonlive", extra_risk=0.05)

# %% [markdown]
# ## The lower limit
#
# The BMD is an estimate, and an overestimate would do harm. So it comes with a one-sided 95% **lower limit**, the BMDL: a dose that should fall below the true BMD in 95% of experiments.
#
# It is found by *profile likelihood*. Take every curve that fits nearly as well as the best one, meaning that its log-likelihood is lower by at most 1.35. The BMDL is the smallest benchmark dose among them. (The 1.35 is $1.645^2 / 2$, and 95% of a normal distribution lies below 1.645.)

# %%
questions = [("Nonlive", 0.01), ("Nonlive", 0.05), ("Malformation", 0.05)]
answers = [ow.benchmark_dose(fit, level, extra) for level, extra in questions]

rows = [(answer.level, answer.extra_risk, answer.dose, answer.lower) for answer in answers]
pd.DataFrame(rows, columns=["level", "extra risk", "BMD", "BMDL"]).round({"BMD": 1, "BMDL": 1})

# %% [markdown]
# These are our two original limits, restated as extra risks, and the usual 5% for death. Each risk is for its own stage, so malformation is among the living. Now there is an answer: death sets it, at a BMD of 37 and a lower limit of 33 mg/kg per day. That limit looks precise. The rest of the lesson gives two reasons why it is not.

# %%
ask("why_lower_limit")

# %% [markdown]
# ## Litters
#
# The solvent was given to the mothers. Littermates share genes, a womb and a dose, so they tend to fare alike. Twelve fetuses from one mother tell you less than twelve from twelve mothers. Groups like these are called **clusters**; pupils in schools and patients in hospitals are others.
#
# The **design effect** is the factor by which clustering multiplies the variance of an estimate. It depends on the size of a litter, and on the correlation $\rho$ between the outcomes of two littermates. Each fetus counts once for itself, and $\rho$ more for each of its littermates.

# %% [markdown]
# ### Exercise: a bug hunt
#
# Test this formula on cases whose answer you know. A litter of one has no clustering. With $\rho = 1$, a litter of 8 is one observation counted 8 times.


# %%
def design_effect(litter_size, correlation):
    return 1 + litter_size * correlation


check("design_effect", design_effect)

# %% [markdown]
# The published table does not record litters, so we simulate an experiment that does: 24 litters of 12 at each dose. Each litter draws its own risk from a *beta distribution*, a spread of values between 0 and 1, centred on the fitted curve and just wide enough to make $\rho = 0.2$.


# %%
def experiment(rng, size=12, correlation=0.2):
    dose = np.repeat(table["Concentration"].to_numpy(), 24)
    risk, tightness = special.expit(t - beta * dose), 1 / correlation - 1
    dead = rng.binomial(size, rng.beta(risk * tightness, (1 - risk) * tightness))
    litters = {"litter": range(len(dose)), "dose": dose, "Nonlive": dead, "Live": size - dead}
    return ow.stack_counts(pd.DataFrame(litters), ["Nonlive", "Live"])


effect = choose("design_effect", design_effect)(12, 0.2)
true_dose = dose_for(t, beta, 0.05)
print(f"design effect {effect:.1f}; true BMD {true_dose:.1f}")

# %% [markdown]
# There are two repairs to try.
#
# - If you have only a table, **divide every count by a design effect**. The shares stay the same, but the sample shrinks to what it is worth. The US Environmental Protection Agency advises this for summary tables.
# - If you know the litters, use **cluster-robust errors**. They measure how much whole litters disagree with the fit, in place of assuming that fetuses are independent.
#
# We run 400 experiments, and count how often each lower limit is below the true dose. That share is its **coverage**.

# %%
ask("litter_coverage")

# %%
lower_limits = []
for _ in progress(range(400)):
    litters = {"formula": "outcome ~ dose", "data": experiment(rng), "weights": "count"}
    plain, robust = ow.fit(**litters), ow.fit(**litters, cluster="litter")
    ways = {
        "litters ignored": ow.benchmark_dose(plain, "Nonlive", 0.05),
        "design effect": ow.benchmark_dose(plain, "Nonlive", 0.05, design_effect=effect),
        "cluster-robust": ow.benchmark_dose(robust, "Nonlive", 0.05),
    }
    lower_limits.append({name: answer.lower for name, answer in ways.items()})
lower_limits = pd.DataFrame(lower_limits)

# %%
print((lower_limits < true_dose).mean().map("{:.0%}".format).to_string())

alt = "Ignoring litters puts many lower limits above the true dose. Both repairs move them below."
with plots.figure(alt, panels=3, height=270, sharex=True) as axes:
    for ax, (name, limits) in zip(axes, lower_limits.items(), strict=True):
        plots.histogram(ax, limits, bins=20)
        ax.axvline(true_dose, color=plots.TRUTH, linestyle="--", label="true BMD")
        plots.label(ax, "BMDL (mg/kg per day)", "experiments" if ax is axes[0] else "", name)
    plots.legend_below(axes[0])

# %% [markdown]
# With litters ignored, the "95%" limit is too high about one time in six. Either repair brings that close to the promised one in twenty. The design effect worked here because we knew $\rho$. With real tables it must be borrowed from similar studies, so record the litters if you can.
#
# For the real mice, a design effect of 3 is plausible. It leaves the estimate alone and lowers the limit:

# %%
ow.benchmark_dose(fit, "Nonlive", extra_risk=0.01, design_effect=3)

# %% [markdown]
# ## The curve
#
# That display warns that 37 is below the lowest dose tested. No mouse got it. And an extra risk of 1% is three fetuses in a group of 300, too few to see. So the number comes from the *shape* of the curve. Here are three shapes for the risk of death:
#
# - **logit in dose**, which we have been using;
# - **logit in dose²**, which starts flat;
# - **log-logistic**: a background risk, plus an extra risk of $u / (1 + u)$, where $u = (d / c)^b$.
#
# Each is fitted by maximum likelihood, and checked by G², this time on the deaths alone. For the lower limit we do just what the definition says: find the smallest dose among the curves whose G² is within $2 \times 1.35$ of the best.


# %%
def log_logistic(d, a, b, c):
    background, u = special.expit(a), (d / c) ** b
    return background + (1 - background) * u / (1 + u)


shapes = {  # each with a first guess; d is the dose as a fraction of the highest
    "logit in dose": (lambda d, a, b: special.expit(a + b * d), [-3, 3]),
    "logit in dose²": (lambda d, a, b: special.expit(a + b * d**2), [-3, 3]),
    "log-logistic": (log_logistic, [-3, 2, 1]),
}
doses, dead, totals = table["Concentration"], table["Nonlive"], table[levels].sum(axis=1)
extra_over = choose("extra_risk", extra_risk)


# %%
def deviance(free, shape):
    perfect = stats.binom.logpmf(dead, totals, dead / totals)
    return 2 * (perfect - stats.binom.logpmf(dead, totals, shape(doses / 500, *free))).sum()


def bmd(free, shape, extra=0.01):
    return optimize.brentq(lambda d: extra_over(shape(d, *free), shape(0, *free)) - extra, 0, 2)


def bmdl(best, shape):
    fits_well = {"type": "ineq", "fun": lambda free: best.fun + 2.706 - deviance(free, shape)}
    nearby = [(value - 0.8, value + 0.8) for value in best.x]
    return optimize.minimize(bmd, best.x, (shape,), bounds=nearby, constraints=fits_well).fun


# %%
grid, curves, rows = np.linspace(0, 500, 501), {}, []
for name, (shape, guess) in shapes.items():
    best = optimize.minimize(deviance, guess, args=(shape,), method="Nelder-Mead")
    curves[name] = shape(grid / 500, *best.x)
    p_value = stats.chi2.sf(best.fun, df=5 - len(guess))
    found = [bmd(best.x, shape), bmdl(best, shape), bmd(best.x, shape, extra=0.1)]
    rows.append([round(best.fun, 1), round(p_value, 2), *(round(500 * d) for d in found)])
pd.DataFrame(rows, list(shapes), ["G²", "p_value", "BMD at 1%", "BMDL at 1%", "BMD at 10%"])

# %%
alt = "Three curves all pass near the data, but reach 1% extra risk at very different doses."
with plots.figure(alt, panels=2, height=330) as (left, right):
    plots.observed_shares(left, doses, table[levels], show=[0])
    for name, risk in curves.items():
        left.plot(grid, risk, label=name)
        right.plot(grid[:200], (risk[:200] - risk[0]) / (1 - risk[0]))
    right.axhline(0.01, color=plots.INK, linestyle=":")
    for ax, top, quantity in [(left, 0.6, "non-live risk"), (right, 0.05, "extra risk")]:
        plots.percent_axis(ax, top)
        plots.label(ax, "dose (mg/kg per day)", quantity)
    plots.legend_below(left)

# %% [markdown]
# All three pass the test of fit, and on the left they are hard to choose between. Yet they put the 1% dose anywhere from 37 to 140. No lower limit warns of that: the other two curves' limits are about three times the first curve's *estimate*. At 10%, an effect large enough for the experiment to see, the highest is less than one and a half times the lowest.

# %%
ask("which_curve")

# %% [markdown]
# ### Explore: what moves the dose
#
# **Try** raising the design effect from 1 to 6. Then set the extra risk to 1% and change the curve. **Notice** that the design effect moves only the lower limit, and moves it far less than the curve does.

# %%
widgets.ExtraRisk()

# %% [markdown]
# ## What you learned
#
# - Extra risk counts only the harm beyond the background. The benchmark dose is where it reaches a chosen size, and decisions use its lower limit.
# - Clusters make limits too confident. Use cluster-robust errors if you know the clusters, and a design effect if you do not.
# - Below the range that the data can see, the curve decides the answer. Try several, and report the spread.
# - A benchmark dose in mice is not a safe dose for people. Regulators divide it further, often by 100, for differences between species and between individuals.
#
# Next: [lesson 12, your own data](12_your_data.ipynb).
