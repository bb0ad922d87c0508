"""Tools for those who write the workbook: they build the notebooks and the website."""
