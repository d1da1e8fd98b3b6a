"""Lets a user's own `common.py` or `services.py` live beside ours, which have such ordinary names."""

import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Final

_ROOT: Final = Path(__file__).resolve().parent.parent
_SHARED_NAMES: Final = ("common", "services")
_ours: Final[dict[str, ModuleType]] = {}  # our modules under those names, while the user's have them
_script_folders: Final[set[Path]] = set()


@contextmanager
def own_packages() -> Iterator[None]:
    """Within, the two names mean our packages. Afterwards they mean the user's again, if there are any."""
    contested = [name for name in _SHARED_NAMES if _user_has_module(name)]
    theirs = _unload(contested)
    sys.modules.update({name: module for name, module in _ours.items() if _top_package(name) in contested})
    for name in contested:
        if name not in sys.modules:
            spec = importlib.util.spec_from_file_location(name, _ROOT / name / "__init__.py")
            assert spec
            sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        yield
    finally:
        _ours.update(_unload(contested))
        sys.modules.update(theirs)


def add_script_folder(folder: Path) -> None:
    """Put a script's folder first on the import path, as Python does.

    Its modules take over their names from ours, and from those beside a fleet's earlier scripts.
    """
    if folder == _ROOT:
        return
    beside = {path.stem: path for path in folder.iterdir() if path.is_dir() or path.suffix == ".py"}
    for name, path in beside.items():
        origin = Path(getattr(sys.modules.get(name), "__file__", None) or "")
        if name in _SHARED_NAMES and not _user_has_module(name):
            _ours.update(_unload([name]))
        elif folder not in origin.parents and not _script_folders.isdisjoint(origin.parents[:2]):
            _unload([name])
        if name in _SHARED_NAMES and path.is_dir() and not (path / "__init__.py").exists():
            _load_namespace_package(name, path)
    _script_folders.add(folder)
    sys.path.insert(0, str(folder))


def _load_namespace_package(name: str, folder: Path) -> None:
    """A bare folder would lose to our regular package, wherever the two stand on the path."""
    sys.modules[name] = ModuleType(name)
    sys.modules[name].__path__ = [str(folder)]


def _user_has_module(name: str) -> bool:
    if name in sys.modules:
        origin = getattr(sys.modules[name], "__file__", None)
    else:
        spec = importlib.util.find_spec(name)
        origin = spec.origin if spec else None
    return origin is None or Path(origin).resolve().parent != _ROOT / name


def _unload(packages: list[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if _top_package(name) in packages}


def _top_package(module: str) -> str:
    return module.partition(".")[0]
