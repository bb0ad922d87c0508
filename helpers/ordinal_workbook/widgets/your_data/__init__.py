"""Lesson 12: a form that takes a user's table to a report. `form` joins the panels, one to a file."""

from .form import YourData

__all__ = ["YourData"]
