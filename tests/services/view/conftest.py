import os
from unittest.mock import patch

import pytest

from tests.services.view.render_harness import RenderHarness
from tests.windows import display  # noqa: F401


@pytest.fixture(scope="module")
def gpu(display):  # noqa: F811
    """gloo sends its commands to the newest Gpu, so a module's tests must all use this one."""
    with patch.dict(os.environ, display.env, clear=True):
        from services.view.gpu import Gpu
        from services.view.window import Window

        with Window((64, 64)):
            yield Gpu()


@pytest.fixture(scope="module")
def shared_harness(gpu):
    return RenderHarness(gpu)


@pytest.fixture
def harness(shared_harness):
    shared_harness.reset()
    return shared_harness


@pytest.fixture
def inputs():
    from tests.services.view.controls_harness import ControlsHarness

    return ControlsHarness()
