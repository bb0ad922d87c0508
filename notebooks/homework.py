# %% [markdown]
# # Homework: your own experiment
#
# A new compound has been tested on pregnant mice, 60 fetuses at each of five doses. What is the largest dose at which the risk of a non-live fetus is under **5%**, and the risk of malformation is under **15%**?
#
# Your data are simulated from your student ID, so nobody else has the same answer. Allow about **90 minutes**. You need [steps 1 to 6](01_simulate.ipynb), and may copy any code from them. Hand in this notebook after *Restart Kernel and Run All Cells*.

# %%
try:
    import inspect

    import numpy as np

    from ordinal_workbook import plots
    from ordinal_workbook.exercises import recall
    from ordinal_workbook.homework import my_experiment
except ModuleNotFoundError as missing:
    raise ImportError(
        f"{missing}. Start JupyterLab with `python run.py lab` or `ordinal-workbook`."
    ) from None

rng = np.random.default_rng(0)

# %% [markdown]
# ## Your data
#
# Replace `example` with your ID, exactly as it is on the class list, with any leading zeros. The dose is in mg/kg per day.

# %%
student_id = "example"

levels = ["Nonlive", "Malformation", "Normal"]
table = my_experiment(student_id)
table

# %%
with plots.figure("The share of normal fetuses falls as the dose rises.") as ax:
    plots.observed_shares(ax, table["dose"], table[levels])
    plots.percent_axis(ax)
    plots.label(ax, "dose (mg/kg per day)", "share of fetuses")
    plots.legend_below(ax, plots.level_keys(levels))

# %% [markdown]
# The model is that of the lessons: $z \sim N(\beta x, 1)$, with the prior $\beta \sim N(0, 10)$ and flat cutpoints $t_1 < t_2$. The next cell fetches the four functions that you wrote in [step 2](02_full_conditionals.ipynb). Each should be marked "yours". It prints them too, so that they are handed in.

# %%
names = "sample_beta", "sample_t1", "sample_t2", "sample_z"
sample_beta, sample_t1, sample_t2, sample_z = functions = recall(*names)
for function in functions:
    if not function.__module__.startswith("ordinal_workbook"):
        print(inspect.getsource(function))

# %% [markdown]
# ## 1. Rows (2 points)
#
# Turn the table into arrays `x` and `y`, with one element for each fetus. Show that the round trip gives the table back.

# %%
# Your code here

# %% [markdown]
# ## 2. The posterior (6 points)
#
# Run your Gibbs sampler from four dispersed starts, for long enough to converge. That means R-hat under 1.01 and ESS over 400, which takes about 300,000 sweeps a chain. Spread the starting slopes between 0 and $-6$ divided by your highest dose. Show the traces. Report each parameter's posterior mean, standard deviation, R-hat, ESS and Monte Carlo error.

# %%
# Your code here

# %% [markdown]
# ## 3. The dose (5 points)
#
# Plot both risks against the dose, with 95% bands. On a fine grid, such as `np.linspace(0, table["dose"].max(), 1001)`, find the largest dose at which both posterior mean risks are under their limits, and say which limit sets it. Give a 95% interval for the dose, and the share of draws that allow none.

# %%
# Your code here

# %% [markdown]
# ## 4. The fit (4 points)
#
# Set the expected counts beside the observed ones. Does the model describe your data, above all at the doses that matter for the decision?

# %%
# Your code here

# %% [markdown]
# ## 5. Your advice (3 points)
#
# In at most 150 words, tell a regulator who knows no statistics what dose you advise, how sure you are, and one thing that this analysis cannot tell them.

# %% [markdown]
# *Double-click here to write your advice.*
