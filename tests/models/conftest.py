import pytest
import torch


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


@pytest.fixture
def scramble():
    """Moves every weight off its starting value, so that no zero or one can hide a mistake."""

    @torch.no_grad()
    def move(module: torch.nn.Module, spread: float = 0.1) -> torch.nn.Module:
        for parameter in module.parameters():
            parameter += spread * torch.randn_like(parameter)
        return module.eval()

    return move
