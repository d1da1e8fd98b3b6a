from tests.processes import shell  # noqa: F401
from tests.scenes import stage  # noqa: F401
