"""The GPU's graphs and batcher. All but the tests marked `gpu` run on the CPU provider."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest

from tests.support.people import photos_of, unseen_people
from visitant.engine import Engine
from visitant.errors import VisitantError
from visitant.identity.vectors import unit
from visitant.vision.batcher import BATCHES, Batcher
from visitant.vision.boxes import overlap
from visitant.vision.loading import prepare
from visitant.vision.manifest import read_manifest
from visitant.vision.network import CPU, open_session
from visitant.vision.vision import Vision

# Those of our operators that have a float16 kernel at opset 17, in the CUDA provider's part of
# ONNX Runtime's docs/OperatorKernels.md. Its Cast takes uint8 and float too.
CUDA_KERNELS = {
    *("Add", "BatchNormalization", "Cast", "Concat", "Conv", "Div", "Flatten", "Gather", "Gemm", "Identity"),
    *("MaxPool", "Mul", "PRelu", "Relu", "Reshape", "Resize", "Sigmoid", "Sub", "Transpose"),
}


@pytest.fixture(scope="module")
def graphs(models):
    manifest = read_manifest(None)
    return [
        prepare(file, models / file.file, half=True)
        for file in (manifest.detector, manifest.embedder("sface"))
    ]


def assert_alike(vision, reference, data):
    for folder in unseen_people(data, 1, 5):
        photo = photos_of(folder)[0]
        ours, theirs = vision.portraits(photo)[0], reference.portraits(photo)[0]
        assert overlap(ours.box, theirs.box) > 0.85
        (first,), (second,) = vision.embed([theirs.crop]), reference.embed([theirs.crop])
        assert unit(first) @ unit(second) > 0.999
        assert np.linalg.norm(first) == pytest.approx(np.linalg.norm(second), rel=0.01)


def test_half_precision_graphs_agree_with_the_cpus(graphs, engine, data):
    assert_alike(Vision(*(Batcher(open_session(graph, CPU)) for graph in graphs), "cpu"), engine.vision, data)


def test_every_operator_has_a_cuda_kernel(graphs):
    for graph in graphs:
        model = onnx.shape_inference.infer_shapes(onnx.load_from_string(graph), strict_mode=True)
        assert [opset.version for opset in model.opset_import] == [17]
        types = {
            value.name: value.type.tensor_type.elem_type
            for value in [*model.graph.value_info, *model.graph.input]
        }
        for node in model.graph.node:
            assert node.op_type in CUDA_KERNELS
            assert node.op_type == "Cast" or types[node.input[0]] == onnx.TensorProto.FLOAT16


class Watched:
    def __init__(self, session):
        self.session, self.batches = session, []

    def __getattr__(self, name):
        return getattr(self.session, name)

    def run_with_iobinding(self, binding):
        self.session.run_with_iobinding(binding)
        self.batches.append(binding.get_outputs()[0].shape()[0])


def test_cameras_share_a_batch_and_each_gets_its_own_results(graphs):
    session = Watched(open_session(graphs[0], CPU))
    images = np.random.default_rng(0).integers(0, 255, (8, 8, 96, 96, 3), np.uint8)
    alone = [Batcher(session.session, 0).run(own) for own in images]
    with ThreadPoolExecutor(8) as pool:  # only a full batch can end this wait
        together = list(pool.map(Batcher(session, deadline=120).run, images))
    assert session.batches == [BATCHES[-1]]
    for ours, expected in zip(together, alone, strict=True):
        np.testing.assert_allclose(ours[1], expected[1], atol=0.02)


def test_batches_come_in_a_few_sizes(graphs):
    session = Watched(open_session(graphs[0], CPU))
    for count in 1, 2, 5, 70:
        assert len(Batcher(session, 0).run(np.zeros((count, 96, 96, 3), np.uint8))[0]) == count
    assert session.batches == [1, 4, 16, 64, 16]


def test_a_failed_batch_raises_in_every_camera_and_the_next_one_runs(graphs):
    batcher, ready = Batcher(open_session(graphs[1], CPU), 0.05), threading.Barrier(3)

    def wrong_size(_):
        ready.wait()
        with pytest.raises(Exception, match="dimensions"):
            batcher.run(np.zeros((1, 64, 64, 3), np.uint8))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(wrong_size, range(3)))
    assert batcher.run(np.zeros((1, 112, 112, 3), np.uint8))[0].shape == (1, 128)


@pytest.mark.gpu
def test_cuda_agrees_with_the_cpu(settings, engine, data):
    try:
        cuda = Engine.load(settings.model_copy(update={"device": "cuda"}))
    except VisitantError as error:
        pytest.skip(str(error))
    assert_alike(cuda.vision, engine.vision, data)
