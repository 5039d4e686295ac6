"""Property tests are seeded and quick. `--hypothesis-profile=long` draws many more, afresh."""

import os

from hypothesis import HealthCheck, Phase, settings

# The matrices are small and the tests run side by side, so threads only get in the way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

untimed = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow], database=None)
settings.register_profile("quick", untimed, max_examples=25, derandomize=True)
settings.register_profile("long", untimed, max_examples=400, derandomize=False, print_blob=True)
settings.register_profile(  # a mutant's failure needs no shrinking
    "mutation",
    settings.get_profile("quick"),
    phases=[Phase.explicit, Phase.generate],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
