import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens import FaultlensError
from faultlens.distributed.resources import Nodes, Plan, plan

LAPTOP = [Nodes(cpus=2, gpus=0)]
SCALED_TO_ZERO = [Nodes(cpus=4, gpus=0), Nodes(cpus=8, gpus=2, count=3)]


@pytest.mark.parametrize(
    ("cluster", "trials", "workers", "gpu", "expected"),
    [
        (LAPTOP, 12, 1, None, Plan(1, 2, False, 1)),
        (LAPTOP, 12, 2, None, Plan(2, 1, False, 1)),
        ([Nodes(16, 0)], 12, 1, None, Plan(1, 4, False, 4)),
        ([Nodes(16, 0)], 1, 1, None, Plan(1, 16, False, 1)),
        (SCALED_TO_ZERO, 12, 1, None, Plan(1, 2, True, 6)),
        (SCALED_TO_ZERO, 12, 4, True, Plan(4, 2, True, 1)),
        (SCALED_TO_ZERO, 2, 1, False, Plan(1, 4, False, 2)),
    ],
)
def test_trials_share_out_the_machines(cluster, trials, workers, gpu, expected):
    assert plan(cluster, trials, workers, gpu) == expected


@pytest.mark.parametrize(
    ("cpus", "cards", "trials", "workers", "gigabytes", "sharing", "concurrent"),
    [
        pytest.param(16, 1, 12, 1, 5, 4, 4, id="small trials share a card"),
        pytest.param(16, 1, 12, 1, 30, 2, 2, id="as far as its memory goes"),
        pytest.param(16, 1, 12, 1, 90, 1, 1, id="one that may not fit is still tried"),
        pytest.param(2, 1, 12, 1, 5, 2, 2, id="and as far as its CPUs go"),
        pytest.param(16, 4, 4, 1, 5, 1, 4, id="but not while another card is idle"),
        pytest.param(16, 2, 12, 2, 5, 1, 1, id="nor as the workers of a team"),
    ],
)
def test_a_card_is_shared(cpus, cards, trials, workers, gigabytes, sharing, concurrent):
    chosen = plan([Nodes(cpus, cards, gpu_bytes=80 << 30)], trials, workers, None, gigabytes << 30)

    assert (chosen.sharing, chosen.concurrent) == (sharing, concurrent)
    assert chosen.worker["GPU"] * sharing <= 1


@pytest.mark.parametrize(
    ("cluster", "workers", "gpu", "message"),
    [
        (LAPTOP, 1, True, "there is no GPU"),
        (LAPTOP, 64, None, "needs 64 CPUs, but at most 2"),
        (LAPTOP, 0, None, "cannot be 0"),
        (SCALED_TO_ZERO, 7, None, "needs 7 GPUs, but at most 6"),
    ],
)
def test_what_cannot_be_supplied_is_refused(cluster, workers, gpu, message):
    with pytest.raises(FaultlensError, match=message):
        plan(cluster, 4, workers, gpu)


@settings(derandomize=True)
@given(
    st.lists(
        st.builds(Nodes, st.integers(1, 32), st.integers(0, 4), st.integers(1, 4)), min_size=1
    ),
    st.integers(1, 20),
    st.integers(1, 6),
)
def test_every_worker_of_a_plan_has_a_place_on_some_node(cluster, trials, workers):
    try:
        chosen = plan(cluster, trials, workers, None)
    except FaultlensError:
        return
    free = [[nodes.cpus, nodes.gpus] for nodes in cluster for _ in range(nodes.count)]
    for _ in range(chosen.concurrent * workers):
        roomy = [node for node in free if node[0] >= chosen.cpus and node[1] >= chosen.gpu]
        assert roomy
        roomy[0][0] -= chosen.cpus
        roomy[0][1] -= chosen.gpu
