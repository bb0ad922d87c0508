"""One function a figure. Each draws on the axes that it is given."""
