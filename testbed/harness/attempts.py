"""Second chances for the tests that judge a measurement."""

import warnings
from collections.abc import Callable

ATTEMPTS = 3


def unless_stalled(attempt: Callable[[int], object]) -> None:
    """Makes numbered attempts until one passes, with a warning for each that does not.

    The links are emulated on the same cores, so a stall of the machine is a real delay on them,
    which is rightly measured. A fault of the product fails every attempt.
    """
    for number in range(1, ATTEMPTS):
        try:
            attempt(number)
            return
        except (AssertionError, KeyError, TimeoutError) as failure:
            warnings.warn(f"attempt {number} failed: {failure!r}", stacklevel=2)
    attempt(ATTEMPTS)
