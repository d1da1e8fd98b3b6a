import os
from unittest.mock import patch

import pytest

from tests.services.view.studio import Studio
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
def whole_studio(gpu):
    return Studio(gpu)


@pytest.fixture
def studio(whole_studio):
    whole_studio.reset()
    return whole_studio
