"""The loop that both networks are trained by."""

from collections.abc import Callable

import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

LEARNING_RATE, WEIGHT_DECAY = 2e-3, 0.1


def fit(model: nn.Module, loss: Callable[[], Tensor], steps: int, name: str) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, (0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 100, 1 - step / steps))
    model.train()
    for _ in track(range(steps), name, console=Console(stderr=True)):
        optimiser.zero_grad()
        loss().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    model.eval()
