"""The frozen layers' output, computed once for all the epochs and trials in a process."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from faultlens.encoding.windows import Window
from faultlens.models.network import Network

# Past this, a cache takes nothing new: with shuffled epochs, evicting would only lose hits.
MAX_BYTES = 3 << 29


class FeatureCache:
    def __init__(self) -> None:
        self._features: dict[Hashable, dict[tuple[int, ...], Tensor]] = defaultdict(dict)
        self._bytes = 0

    def lower(self, network: Network, precision: torch.dtype, windows: Sequence[Window]) -> Tensor:
        """What `network.lower` gives, on real pieces. The caller sets the precision."""
        if not network.encoder.has_lower:
            return network.lower(windows)
        kept = self._features[network.device, precision]
        rows = {window.ids: kept.get(window.ids) for window in windows}
        if missing := [window for window in windows if rows[window.ids] is None]:
            for window, padded in zip(missing, network.lower(missing), strict=True):
                row = rows[window.ids] = padded[: len(window.ids)].to(precision, copy=True)
                if self._bytes + row.nbytes <= MAX_BYTES:
                    kept[window.ids] = row
                    self._bytes += row.nbytes
        found = [row for window in windows if (row := rows[window.ids]) is not None]
        return pad_sequence(found, batch_first=True).float()


@lru_cache(maxsize=2)
def shared_cache(layers: Hashable) -> FeatureCache:
    """`layers` must tell apart any two sets of frozen weights."""
    return FeatureCache()
