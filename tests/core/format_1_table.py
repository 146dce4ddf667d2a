"""The table that the trees in format_1/ were grown from. Later formats read it differently."""

from datetime import time

import numpy as np
import pandas as pd

i = np.arange(36)
size, hour = i * 5 % 6, i % 4
x = size + 2 * hour + i % 5 / 4
TABLE = pd.DataFrame(
    {
        "size": pd.Categorical.from_codes(size, ["XS", "S", "M", "L", "XL", "XXL"], ordered=True),
        "at": [None if row == 7 else time(8 + h) for row, h in enumerate(hour)],
        "noise": i % 7,
        "w": 0.25 + i % 3 / 4,
        "x": x,
        "band": pd.cut(size + 3 * (hour == 2), [-1, 2, 9]),
    }
)
