from .public import maximum, mean, minimum, percentile

__all__ = ["maximum", "mean", "minimum", "percentile"]
