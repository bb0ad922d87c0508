"""The live-figure mechanism, and one file for each explorer."""
