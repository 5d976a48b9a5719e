from itertools import pairwise, product

import pytest
import torch

from faultlens.encoding.codecs.causal import CERTAIN
from faultlens.encoding.tags import TagSet
from faultlens.encoding.viterbi import best_paths
from faultlens.encoding.windows import pad
from faultlens.models.heads import CrfHead, Head, SentenceHead, Targets


def targets(rows, owners=()) -> Targets:
    return Targets(*map(torch.from_numpy, pad(rows)), torch.tensor(owners))


def legal_paths(head: CrfHead, tags: TagSet, emissions) -> dict[tuple[int, ...], float]:
    """Every legal path, with its score."""
    opens, follows, closes = tags.legal()
    start, between, end = head.transitions()
    return {
        path: float(
            start[path[0]]
            + sum(between[step] for step in pairwise(path))
            + emissions[range(len(path)), path].sum()
            + end[path[-1]]
        )
        for path in product(range(len(tags)), repeat=len(emissions))
        if opens[path[0]] and closes[path[-1]] and all(follows[step] for step in pairwise(path))
    }


@pytest.mark.parametrize("scheme", ["BIO", "BMES"])
def test_the_crf_agrees_with_a_listing_of_every_legal_path(scheme, scramble):
    tags = TagSet(["X", "Y"], scheme)
    head, scores = scramble(CrfHead(8, tags, 0.0), 1.0), torch.randn(3, 4, len(tags))
    emissions = [rows[:length].numpy() for rows, length in zip(scores, (4, 1, 3), strict=True)]
    listings = [legal_paths(head, tags, rows) for rows in emissions]
    gold = [list(paths)[len(paths) // 2] for paths in listings]

    expected = sum(
        torch.tensor(list(paths.values())).logsumexp(0) - paths[path]
        for paths, path in zip(listings, gold, strict=True)
    )
    assert head.loss(scores, targets(gold)).item() == pytest.approx(float(expected), rel=1e-5)
    assert best_paths(emissions, head.transitions()) == [list(max(p, key=p.get)) for p in listings]


def test_the_crf_computes_in_single_precision_under_autocast():
    head = CrfHead(8, TagSet(["X"], "BIO"), 0.0)
    scores, gold = torch.full((1, 512, 3), 200.0), targets([[0] * 512])
    with torch.autocast("cpu", torch.bfloat16):
        loss = head.loss(scores.bfloat16(), gold)
    assert loss.isfinite()
    assert loss == head.loss(scores, gold)


def test_the_softmax_loss_leaves_padding_out():
    scores = torch.randn(2, 2, 3)
    chances = scores.log_softmax(-1)
    expected = -(chances[0, 0, 1] + chances[0, 1, 2] + chances[1, 0, 0])
    torch.testing.assert_close(Head(8, 3, 0.0).loss(scores, targets([[1, 2], [0]])), expected)


def test_a_text_is_taught_by_its_most_causal_window():
    scores = torch.tensor([-3.0, -1.0, 2.0]).view(3, 1, 1)
    loss = SentenceHead(8, "mean", 0.0).loss(scores, targets([[CERTAIN], [0]], owners=[0, 0, 1]))
    causal = scores.flatten().sigmoid()
    torch.testing.assert_close(loss, -(causal[1].log() + (1 - causal[2]).log()))


def test_a_teachers_doubt_is_learnt_as_that_doubt():
    scores = torch.tensor(0.25).logit().view(1, 1, 1).requires_grad_()
    SentenceHead(8, "mean", 0.0).loss(scores, targets([[CERTAIN // 4]], owners=[0])).backward()
    assert scores.grad.item() == pytest.approx(0, abs=1e-6)
