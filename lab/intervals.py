"""95% confidence intervals. SciPy's statistics take a second to import, so that waits for use."""

from collections.abc import Sequence


def rate_interval(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's interval for a rate, such as wins in games."""
    from scipy.stats import binomtest

    if trials == 0:
        return 0.0, 1.0
    low, high = binomtest(successes, trials).proportion_ci(method="wilson")
    return float(low), float(high)


def mean_interval(samples: Sequence[float]) -> tuple[float, float]:
    """Student's interval for the mean of two or more samples."""
    from scipy.stats import ttest_1samp

    if min(samples) == max(samples):
        return float(samples[0]), float(samples[0])
    low, high = ttest_1samp(samples, 0).confidence_interval()
    return float(low), float(high)
