"""With DRUDGE_COMPILE=1, compiles the hot core into the wheel with mypyc. It is the same source either way.

That is not the default because it makes installing over ten times as slow, and ties a wheel to one Python.
Editable installs are never compiled. Without a C compiler the build goes on, and the core stays plain.
"""

import os
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext

WANTED = os.environ.get("DRUDGE_COMPILE") == "1"
MYPYC = ["mypy>=2.5,<2.6", "msgspec>=0.19"]  # scripts/check_compiled.py passes with these

# The rest of motion runs seldom, or defines a msgspec Struct, which mypyc cannot compile.
HOT_MOTION = """
    actor interpolation interpreter measures motion_world moveto playback prepared_table sequence
    sticky targets
"""


def hot_core():
    motion = [f"services/sim/motion/{name}.py" for name in HOT_MOTION.split()]
    physics = sorted(path.as_posix() for path in Path("services/sim/physics").glob("[!_]*.py"))
    return [*motion, *physics, "common/world/spatial_hash.py"]


def extensions(scratch):
    options = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
    try:
        from mypyc.build import mypycify

        modules = mypycify(
            [*options, f"--cache-dir={scratch}/cache", *hot_core()],
            opt_level="2",
            debug_level="0",
            group_name="services.sim.core",
            target_dir=f"{scratch}/c",
        )
    except (Exception, SystemExit) as error:
        print(f"The core stays plain Python: mypyc failed ({error})")
        return []
    if sys.platform != "win32":
        for module in modules:
            module.extra_compile_args = [
                *module.extra_compile_args,
                "-ffp-contract=off",
            ]  # round as Python does
    return modules


class AllOrNothing(build_ext):
    """The modules share one library, so some of them would be worse than none."""

    def run(self):
        try:
            super().run()
        except Exception as error:
            print(f"The core stays plain Python: the C compiler failed ({error})")
            for module in self.extensions:
                Path(self.get_ext_fullpath(module.name)).unlink(missing_ok=True)
            self.extensions.clear()


if WANTED and "bdist_wheel" in sys.argv:
    with tempfile.TemporaryDirectory() as folder:  # so that nothing compiled is left in the source tree
        setup(
            ext_modules=extensions(folder),
            cmdclass={"build_ext": AllOrNothing},
            include_package_data=False,  # which would take in the generated C
            options={"build": {"build_base": f"{folder}/build", "parallel": os.cpu_count()}},
        )
else:
    setup(setup_requires=MYPYC if WANTED else [])
