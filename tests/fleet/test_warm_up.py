import subprocess
import sys

from tests.support.docs import ROOT

# In a process of its own, since other tests have called kernels in this one.
PROGRAM = """
import gc

from numba.core.dispatcher import Dispatcher

from leeward.models.catalogue import MODELS
from leeward.motion.pipeline import Pipeline
from leeward.schema.detection import Detection
from leeward_cli.servers import compile_kernels
from tests.motion.cases import CHANGES, CUE, VISITORS, scene_of

def compiled():
    kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
    return {(kernel.py_func.__qualname__, str(types)) for kernel in kernels for types in kernel.signatures}

compile_kernels()
before = compiled()
assert before
zones = [{"name": "half", "polygon": [[0, 0], [1, 0], [1, 1]], "sensitivity": 0.7}]
for name in [*CHANGES, *VISITORS][::2]:
    scene = scene_of(name)
    pipelines = [Pipeline(Detection(model=model, zones=zones), "gate") for model in MODELS]
    for number in range(30):
        picture = scene.render(time := CUE - 3 + number / 4)
        for pipeline in pipelines:
            pipeline.process(picture, time)
print(sorted(compiled() - before))
"""


def test_compile_leaves_no_kernel_for_a_camera_to_wait_for():
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=ROOT, text=True) == "[]\n"
