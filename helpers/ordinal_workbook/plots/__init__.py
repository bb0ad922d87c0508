"""One function a figure. Each draws on the axes that it is given."""

from .picture import figure

__all__ = ["figure"]
