import random

from faultlens.encoding.codecs import Example
from faultlens.encoding.windows import Window
from faultlens.training.batches import epoch_batches, tokens

LENGTHS = random.Random(0).choices(range(1, 100), k=1001)
EXAMPLES = [Example([Window(0, 1, (0,) * length, [0])], [n]) for n, length in enumerate(LENGTHS)]


def test_an_epoch_holds_each_example_once_with_little_padding():
    batches = epoch_batches(EXAMPLES, 8, seed=0, epoch=0)
    assert sorted(e.targets[0] for batch in batches for e in batch) == list(range(1001))
    assert sum(len(batch) * max(map(tokens, batch)) for batch in batches) < 1.05 * sum(LENGTHS)


def test_the_order_follows_from_the_seed_and_the_epoch():
    first, again, *others = (
        epoch_batches(EXAMPLES, 8, *a) for a in [(0, 0), (0, 0), (0, 1), (1, 0)]
    )
    assert first == again
    assert first not in others
