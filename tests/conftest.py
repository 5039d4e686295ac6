"""Property tests are seeded and quick. `--hypothesis-profile=long` draws many more, afresh."""

import os

from hypothesis import HealthCheck, settings

# The matrices are small and the tests run side by side, so threads only get in the way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

untimed = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow], database=None)
settings.register_profile("quick", untimed, max_examples=25, derandomize=True)
settings.register_profile("long", untimed, max_examples=400, derandomize=False, print_blob=True)
settings.load_profile("quick")
