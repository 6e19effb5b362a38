"""Student's t at 97.5%. Every interval needs it, and scipy takes as long to import as a small log takes to read."""

from statistics import NormalDist

import numpy as np

from cardtable.runtime.records import Floats

# fmt: off
_BY_FREEDOM = np.array([
    np.nan,
    12.706204736, 4.302652730, 3.182446305, 2.776445105, 2.570581836, 2.446911851, 2.364624252, 2.306004135,
    2.262157163, 2.228138852, 2.200985160, 2.178812830, 2.160368656, 2.144786688, 2.131449546, 2.119905299,
    2.109815578, 2.100922040, 2.093024054, 2.085963447, 2.079613845, 2.073873068, 2.068657610, 2.063898562,
    2.059538553, 2.055529439, 2.051830516, 2.048407142, 2.045229642, 2.042272456,
])
# fmt: on
_Z = NormalDist().inv_cdf(0.975)
# Past the table, Fisher's expansion in powers of one over the degrees of freedom is good to eight places.
_EXPANSION = [
    _Z,
    (_Z**3 + _Z) / 4,
    (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
    (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    (27 * _Z**11 + 339 * _Z**9 + 930 * _Z**7 - 1782 * _Z**5 - 765 * _Z**3 + 17955 * _Z) / 368640,
]


def t_quantile(freedom: int | Floats) -> Floats:
    """How many standard errors a 95% interval reaches. NaN for no degree of freedom."""
    whole = np.nan_to_num(freedom).round().clip(0).astype(np.int64)
    tabled = _BY_FREEDOM[whole.clip(max=len(_BY_FREEDOM) - 1)]
    return np.where(whole < len(_BY_FREEDOM), tabled, np.polyval(_EXPANSION[::-1], 1 / whole.clip(1)))
