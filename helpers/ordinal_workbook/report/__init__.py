"""From a table and a few choices to a checked model and a report. The form of lesson 12 drives this."""

from .choices import Choices
from .document import Report
from .source import Source, from_example, from_paste, from_path, from_upload

__all__ = ["Choices", "Report", "Source", "from_example", "from_paste", "from_path", "from_upload"]
