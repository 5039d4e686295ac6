"""Fields that also take the shorter form in which a single case is usually written."""

from __future__ import annotations

from typing import Any

import numpy as np

from statref import _validation as valid
from statref.oracle.fields import Field


class Repeated(Field):
    """A vector for which one number may stand, once an earlier input has set its length."""

    def read(self, name: str, value: Any, sizes: dict[str, int]) -> Any:
        array = valid.array(name, value)
        whole = array if array.ndim else np.full(sizes.get(self.shape, 1), array)
        return super().read(name, whole, sizes)


class Rows(Field):
    """A matrix for which a vector stands as one row, not as one column."""

    def read(self, name: str, value: Any, sizes: dict[str, int]) -> Any:
        return super().read(name, np.atleast_2d(valid.array(name, value)), sizes)
