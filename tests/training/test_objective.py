import pytest
import torch
from torch.distributions import Categorical, kl_divergence
from torch.nn.functional import cross_entropy

from faultlens.core.document import Document, Span
from faultlens.training.objective import Objective, make_optimizer


def test_rdrop_is_two_cross_entropies_and_half_of_both_divergences(make_loop, small_datasets):
    network = make_loop(head="softmax", dropout=0.5).network.train()
    records = small_datasets["ner"].train[:3]
    examples = [example for record in records for example in network.codec.examples(record)]
    passes = []
    network.register_forward_hook(lambda _, inputs, scores: passes.append(scores))
    loss = Objective(network, rdrop_alpha=4.0)(examples)

    (doubled,) = passes
    expected = 0
    for row, example in enumerate(examples):
        for word, tag in enumerate(torch.tensor(example.targets)):
            first, second = doubled[row, word], doubled[row + len(examples), word]
            assert not torch.equal(first, second)
            p, q = Categorical(logits=first), Categorical(logits=second)
            expected += cross_entropy(first, tag) + cross_entropy(second, tag)
            expected += 4.0 * (kl_divergence(p, q) + kl_divergence(q, p)) / 2
    assert loss.item() == pytest.approx(expected.item(), rel=1e-5)


def test_the_crf_sees_one_step_for_each_word_whatever_its_pieces(make_loop):
    network = make_loop().network.eval()
    record = Document("1", "xy pump xy", entities=(Span(3, 7, "Component"),))
    (example,) = network.codec.examples(record)
    ids = torch.tensor([example.windows[0].ids])
    first_pieces = network.encoder.model(ids)[0][:, [1, 3, 4]]
    expected = -network.head.crf(
        network.head.score(first_pieces), *network.padded([example.targets])
    )
    torch.testing.assert_close(Objective(network, 0.0)([example]), expected)


def test_new_layers_have_their_own_rate_and_only_matrices_decay(make_loop):
    network = make_loop("rs-electra", encoder_lr=1e-5, head_lr=1e-3).network
    groups = make_optimizer(network, network.codec.settings).param_groups
    given = {
        p: (group["peak_lr"], group["weight_decay"]) for group in groups for p in group["params"]
    }
    swiglu = network.encoder.model.encoder.layer[0].intermediate
    assert given[swiglu.gate.weight] == (1e-5, 0.01)
    assert given[swiglu.beta] == given[swiglu.gate.bias] == (1e-5, 0)
    assert given[network.context.onward.weight_hh_l0] == (1e-3, 0.01)
    assert given[network.head.crf.transitions] == (1e-3, 0)
