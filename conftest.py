import os

# A progress bar prints the time, which no saved output can match.
os.environ["TQDM_DISABLE"] = "1"
