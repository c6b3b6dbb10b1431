"""Train a neural policy to balance the cart-pole, by backpropagation through PyTorch rollouts."""

import math
import sys
from pathlib import Path
from time import perf_counter

import torch
from torch import Tensor, nn

import pullback as pb
import pullback.torch as pbt

UPDATES, ENVS, HORIZON = 150, 48, 60  # the horizon is in steps: 1.2 s
# Half the width of the starts: cart [m], pole from upright [rad], and their speeds.
SPREAD = torch.tensor([0.5, 0.4, 0.4, 0.4])
UPRIGHT = torch.tensor([0, math.pi, 0, 0])
WEIGHTS = torch.tensor([1, 2, 0.3, 0.05])

model = pb.load(Path(__file__).parents[1] / "scenes" / "cartpole.xml", timestep=0.02)


def random_starts(envs: int, spread: Tensor) -> pbt.State:
    qpos, qvel = (UPRIGHT + spread * (2 * torch.rand(envs, 4) - 1)).split(2, dim=1)
    return pbt.initial_state(model, {"qpos": qpos, "qvel": qvel}, envs=envs)


def offset(state: pbt.State) -> Tensor:
    """From standing upright and still in the middle of the rail."""
    return torch.cat([state["qpos"], state["qvel"]], dim=1) - UPRIGHT


def run(policy: nn.Module, state: pbt.State, steps: int) -> Tensor:
    """The offsets, as (steps + 1, envs, 4). So small a batch is quickest on one thread."""
    offsets = [offset(state)]
    for _ in range(steps):
        state = pbt.step(model, state, {"ctrl": policy(offsets[-1])}, threads=1)
        offsets.append(offset(state))
    return torch.stack(offsets)


def train(policy: nn.Module) -> None:
    optimizer = torch.optim.Adam(policy.parameters(), lr=0.03)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, UPDATES)
    for update in range(UPDATES):
        # The horizon grows, so that the pole has no time to fall while the policy is poor. The
        # starts are wider than the check's, so that its hardest ones are not rare.
        offsets = run(policy, random_starts(ENVS, 1.25 * SPREAD), min(10 + update, HORIZON))
        costs = (offsets.square() @ WEIGHTS).log1p()  # so that one fall does not drown the rest
        loss = costs.mean() + costs[-1].mean()
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(policy.parameters(), 1)
        optimizer.step()
        schedule.step()
        if update % 25 == 0:
            print(f"update {update}: loss {loss.item():.3f}")


def count_balanced(policy: nn.Module, envs: int) -> int:
    """Of fresh starts, those that never fall in 10 s and end within 10 cm and 0.02 rad, at rest."""
    with torch.no_grad():
        offsets = run(policy, random_starts(envs, SPREAD), round(10 / model.timestep)).abs()
    stands = offsets[:, :, 1].amax(dim=0) < 0.8
    rests = (offsets[-1] < torch.tensor([0.1, 0.02, 0.05, 0.05])).all(dim=1)
    return int((stands & rests).sum())


if __name__ == "__main__":
    torch.manual_seed(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
    torch.set_num_threads(1)
    # With no biases the policy is odd, as the problem is, and rests exactly in the middle.
    layers = nn.Linear(4, 32, bias=False), nn.Tanh(), nn.Linear(32, 1, bias=False), nn.Tanh()
    network = nn.Sequential(*layers)
    began = perf_counter()
    train(network)
    print(f"trained in {perf_counter() - began:.1f} s")
    balanced = count_balanced(network, 1000)
    print(f"balanced {balanced} of 1000 fresh starts")
    sys.exit(balanced < 990)
