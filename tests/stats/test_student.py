import numpy as np
import pytest
from scipy.stats import t

from stats.estimation.student import t_quantile


def test_the_quantiles_are_scipys():
    freedom = np.array([*range(1, 300), 10**4, 10**9], float)
    assert t_quantile(freedom) == pytest.approx(t.ppf(0.975, freedom), abs=1e-8)
    assert np.isnan(t_quantile(np.array([0, -1, np.nan]))).all()
