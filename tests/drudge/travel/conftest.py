from tests.scenes import stage  # noqa
