from tests.scenes import stage  # noqa: F401
