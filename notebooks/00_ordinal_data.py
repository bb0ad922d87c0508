# %% [markdown]
# # Lesson 0: why not just average the scores?
#
# Pain is none, mild or severe. A film gets one to five stars. It is tempting to number such answers and take the mean. This lesson shows how that goes wrong, and draws the picture that the rest of the workbook uses instead.
#
# In about **25 minutes** you will learn to:
#
# - say why integer codes can mislead;
# - read the latent-variable picture, and get probabilities from it;
# - say why the model has no intercept and no variance to estimate.
#
# You need regression, a little Bayes and basic NumPy.

# %% [markdown]
# ## How to use the workbook
#
# Run each cell with **Shift+Enter**, starting with the one below.
#
# - **Questions** are answered by clicking. Every choice opens an explanation. Commit to a guess first.
# - **Exercises** give you a function with `...` for a body. Write the body and run the cell: `check` tells you whether it is right and, if not, what probably went wrong. Hints unfold one at a time, with the solution last. If you skip one, the lesson still runs.
# - **Explorers** are figures with controls. Drag a slider, or click it and use the arrow keys.
#
# | if you want | take |
# | --- | --- |
# | to build a Bayesian sampler and decide a dose | this lesson, then [1](01_simulate.ipynb) to [6](06_safe_dose.ipynb); go further in [7](07_faster_mixing.ipynb), [8](08_model_checking.ipynb) and [11](11_benchmark_dose.ipynb) |
# | to understand proportional odds | this lesson, then [9](09_cumulative_link.ipynb) and [10](10_proportional_odds.ipynb) |
# | to analyse your own file today | [12](12_your_data.ipynb) alone |

# %%
try:
    import numpy as np
    import pandas as pd
    from scipy import stats

    import ordinal_workbook as ow
    from ordinal_workbook import plots, widgets
    from ordinal_workbook.exercises import ask, check, choose
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

# %% [markdown]
# ## Order without distance
#
# An outcome is **ordinal** when its possible values, called **levels** or categories, have an order but no unit. Severe pain is worse than mild pain. Nothing says that the step from mild to severe is the same size as the step from none to mild.

# %%
ask("which_is_ordinal")

# %% [markdown]
# Here is a made-up trial of two painkillers, with 100 patients on each. Drug A works fully or not at all. Drug B takes the edge off for almost everyone.

# %%
trial = pd.DataFrame(
    [[55, 15, 30], [20, 70, 10]], index=["drug A", "drug B"], columns=["none", "mild", "severe"]
)

with plots.figure(
    "Drug A has more patients with no pain than drug B, and more with severe pain.", height=210
) as ax:
    plots.stacked_shares(ax, trial)
    plots.label(ax, "share of patients", "", "Pain after treatment")
    plots.legend_below(ax, plots.level_keys(trial.columns))

# %% [markdown]
# ### Exercise: the mean score
#
# To average, we must give each level a number, its *code*. Write `mean_score`. `counts` holds the number of patients at each level and `codes` the number given to each level; both are NumPy arrays. Return the mean code of all the patients.


# %%
def mean_score(counts, codes):
    """The mean of the patients' codes."""
    ...


check("mean_score", mean_score)

# %%
ask("recoding")

# %% [markdown]
# `choose` hands back your function if it is right and the workbook's if not, and says which.

# %%
average = choose("mean_score", mean_score)
for codes in ([0, 1, 2], [0, 1, 5]):
    a, b = (average(counts, np.array(codes)) for counts in trial.to_numpy())
    print(f"codes {codes}: drug A {a:.2f}, drug B {b:.2f}")

# %% [markdown]
# With codes 0, 1, 2, drug A has the lower mean pain. With codes 0, 1, 5, drug B has. Both sets of codes respect the order, and the data cannot choose between them. The winner was picked by whoever picked the codes. A *t* test or a linear regression on the codes makes the same hidden choice.

# %% [markdown]
# ## The latent picture
#
# Suppose that each patient feels an amount of pain, $z$, that varies smoothly, and reports only which range it falls in. We never see $z$, so it is called the **latent response**. The boundaries of the ranges, $t_1 < t_2$, are the **cutpoints**. We see only the level $y$:
#
# $$
# y = \begin{cases} 0 & \text{if } z < t_1 \\ 1 & \text{if } t_1 < z < t_2 \\ 2 & \text{if } z > t_2 \end{cases}
# $$
#
# Here 0, 1 and 2 are only names. We will never add them up. Let $z$ vary from patient to patient as a normal distribution with standard deviation 1. The probability of a level is then an area under the bell.

# %%
with plots.figure(
    "Two cutpoints divide a bell curve into three areas, one for each level of pain."
) as ax:
    ax.set(xlim=(-3.5, 3.5), ylim=(0, 0.46))
    plots.latent_density(ax, stats.norm(0, 1).pdf, cuts=[-1, 0.5])
    plots.label(ax, "latent response z", "density")
    plots.legend_below(ax, plots.level_keys(["0: none", "1: mild", "2: severe"]))

# %% [markdown]
# The cutpoints need not be evenly spaced, and they will be estimated from the data. That is what replaces the arbitrary codes.
#
# To measure the areas we need $\Phi(u)$, the area to the left of $u$ under a normal curve with mean 0 and standard deviation 1. It is that curve's **cumulative distribution function**, or CDF, and in SciPy it is `stats.norm.cdf`. If the mean of $z$ is $\mu$, then
#
# $$P(z < t) = \Phi(t - \mu).$$

# %% [markdown]
# ### Exercise: from areas to probabilities
#
# Return the probabilities of levels 0, 1 and 2, in that order, when $z$ has the given mean and standard deviation 1.


# %%
def level_probabilities(mean, t1, t2):
    """P(y = 0), P(y = 1) and P(y = 2)."""
    ...


check("level_probabilities", level_probabilities)

# %%
ask("middle_level")

# %% [markdown]
# ### Explore: move the bell
#
# **Try** sliding the mean from one end to the other, and then moving the cutpoints. **Notice** that one number, the mean, moves all three bars. Then try *shift everything* and *stretch everything*, and watch the bars closely.

# %%
widgets.LatentPicture()

# %% [markdown]
# ## No intercept and no variance
#
# Shifting and stretching changed the hidden picture and left the bars exactly as they were. No amount of data could tell those pictures apart. Parameters that the data cannot pin down are called **unidentifiable**.
#
# Now let the mean of $z$ depend on a predictor $x$, such as a dose. An ordinary regression would have an intercept $\alpha$, a slope $\beta$ and a standard deviation $\sigma$:
#
# $$P(y = 0) = \Phi\left(\frac{t_1 - \alpha - \beta x}{\sigma}\right).$$
#
# Add 10 to $\alpha$ and to both cutpoints, and the fraction is unchanged. Double $\alpha$, $\beta$, $\sigma$ and both cutpoints, and it is unchanged again. The latent axis has no zero and no unit until we give it them. So we set $\alpha = 0$ and $\sigma = 1$, and lose nothing. What remains is the **ordered probit** model, with parameters $\beta$, $t_1$ and $t_2$.

# %% [markdown]
# ### Exercise: five numbers into three
#
# A colleague describes pain on a scale of their own, with an intercept, a slope, a standard deviation `sd` and two cutpoints. Return the `beta, t1, t2` that give the same probabilities with intercept 0 and standard deviation 1.


# %%
def standardise(intercept, slope, sd, t1, t2):
    """The slope and cutpoints of the same model with intercept 0 and sd 1."""
    ...


check("standardise", standardise)

# %% [markdown]
# ## A real case: two films
#
# These are the star ratings of two real films, from a paper on this very mistake (Liddell and Kruschke, 2018).

# %%
films = ow.read_table("../data/films.csv")

with plots.figure(
    "Both films get five stars from 66% of viewers, but film A gets many more single stars.",
    height=210,
) as ax:
    plots.stacked_shares(ax, films.set_index("film"))
    plots.label(ax, "share of ratings", "film")
    plots.legend_below(ax, plots.level_keys(["1 star", "2 stars", "3 stars", "4 stars", "5 stars"]))

# %% [markdown]
# First the usual analysis: average the stars and run a *t* test, which divides the difference in means by its standard error.

# %%
stars = np.arange(1, 6)
a, b = (np.repeat(stars, counts) for counts in films.set_index("film").to_numpy())
print(f"mean stars: A {a.mean():.2f}, B {b.mean():.2f};  t = {stats.ttest_ind(b, a).statistic:.0f}")

# %% [markdown]
# Film B wins, by 15 standard errors. Now the latent picture, with four cutpoints for five levels. We fix film A's bell at mean 0 and standard deviation 1 to give the axis a zero and a unit. Film B's mean and spread can then both be estimated, *relative to A's*.
#
# Take the call to `ow.fit` on trust for now. Lessons 9 and 10 explain it.

# %%
ratings = ow.stack_counts(films, levels=[1, 2, 3, 4, 5])
fit = ow.fit("outcome ~ film", ratings, weights="count", link="probit", scale="film")
mean_b, sd_b = fit.coef.iloc[0], np.exp(fit.coef.iloc[1])
print(
    f"film B: latent mean {mean_b:.2f} (standard error {fit.coef_se.iloc[0]:.3f}), latent sd {sd_b:.2f}"
)

# %%
alt = "Film A's latent opinions are spread widely. Film B's are narrow, with a lower mean."
with plots.figure(alt, panels=2) as axes:
    for ax, name, mean, sd in zip(axes, "AB", [0, mean_b], [1, sd_b], strict=True):
        ax.set(xlim=(-2.6, 2.6), ylim=(0, 1.3))
        plots.latent_density(ax, stats.norm(mean, sd).pdf, fit.cutpoints.tolist())
        ax.plot(mean, 0.04, "^", color=plots.INK, markersize=11)
        plots.label(ax, "latent opinion z (▲ is the mean)", "density", f"Film {name}")

# %% [markdown]
# On the latent axis the order is reversed: B's mean is *below* A's, by six standard errors. Film A divides its audience. Its admirers run far past the last cutpoint, but can give no more than five stars, while its detractors drag the average down by a full four. Averaging the stars mistook a difference in spread for a difference in level.

# %%
ask("films")

# %% [markdown]
# ## What you learned
#
# - Ordinal levels have an order but no distances. A mean supplies distances of its own, and they can decide the result.
# - The latent picture treats the level as a range of a hidden number $z$. Each level's probability is an area between cutpoints.
# - The latent axis has no zero and no unit, so we fix the intercept at 0 and the standard deviation at 1.
#
# Next: [Step 1, simulate data](01_simulate.ipynb). For proportional odds, go to [lesson 9](09_cumulative_link.ipynb).
