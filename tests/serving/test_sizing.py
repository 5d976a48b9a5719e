import pytest

from faultlens.distributed.resources import Nodes
from faultlens.serving.sizing import Sizing


@pytest.mark.parametrize("models", [1, 2])
@pytest.mark.parametrize("cpus", [1, 2, 3, 4, 6, 8, 12, 16, 64])
def test_all_replicas_fit_at_once_and_a_larger_machine_has_room_for_more(cpus, models):
    sizing = Sizing.choose([Nodes(cpus, 0)], models)

    assert cpus / 2 < sizing.cpus * sizing.replicas * models <= cpus or sizing.replicas == 8
    assert (sizing.replicas > 1) == (cpus >= 2 * models)


def test_nodes_that_the_autoscaler_could_add_count_too():
    sizing = Sizing.choose([Nodes(0, 0), Nodes(3, 1, count=2)], models=2)

    assert (sizing.gpus, sizing.replicas) == (0.25, 4)
