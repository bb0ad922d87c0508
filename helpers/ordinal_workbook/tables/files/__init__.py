"""The steps of `read_table`: text or a workbook becomes a grid of cells, and the grid becomes typed columns."""
