"""The live-figure mechanism, and one file for each explorer."""

from .gibbs_steps import GibbsSteps
from .latent_picture import LatentPicture
from .simulated_data import SimulatedData
from .truncated_density import TruncatedDensity

__all__ = ["GibbsSteps", "LatentPicture", "SimulatedData", "TruncatedDensity"]
