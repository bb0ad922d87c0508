import os
import tempfile

# A progress bar prints the time, which no saved output can match.
os.environ["TQDM_DISABLE"] = "1"

# Tests neither read nor write the answers that a learner has saved.
_answers = tempfile.TemporaryDirectory()
os.environ["ORDINAL_WORKBOOK_ANSWERS"] = _answers.name
