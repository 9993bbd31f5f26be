import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from triplekit.modeling.iped.diffusion import BlockDiffusion
from triplekit.modeling.iped.noise import fixed_noise, sample

DIFFUSION = BlockDiffusion(num_timesteps=1000, scale=2.0)
values = st.floats(-3, 3)


def alpha_bar(t):
    """The running product of 1 - beta, with the betas of the cosine schedule."""

    def curve(step):
        return math.cos((step / 1000 + 0.008) / 1.008 * math.pi / 2) ** 2

    betas = [1 - curve(step) / curve(step - 1) for step in range(1, t + 1)]
    return math.prod(1 - beta for beta in betas)


def tensors(*numbers):
    return [torch.tensor([number]) for number in numbers]


@given(values, values, st.integers(0, 1000))
def test_noising_is_equation_2(clean, noise, t):
    expected = math.sqrt(alpha_bar(t)) * clean + math.sqrt(1 - alpha_bar(t)) * noise
    assert DIFFUSION.add_noise(*tensors(clean, noise, t)).item() == pytest.approx(
        expected, abs=2e-3
    )


@given(values, values, st.integers(20, 1000), st.floats(0, 1))
def test_a_step_is_equation_3(noisy, clean, now, share):
    then = int(now * share)
    a, b = alpha_bar(now), alpha_bar(then)
    expected = b**0.5 * clean + (1 - b) ** 0.5 * (noisy - a**0.5 * clean) / (1 - a) ** 0.5
    assert DIFFUSION.step(*tensors(noisy, clean, now, then)).item() == pytest.approx(
        expected, abs=5e-3
    )


def test_the_schedule_runs_from_pure_noise_to_none():
    assert DIFFUSION.schedule(1) == [(1000, 0)]
    assert DIFFUSION.schedule(4) == [(1000, 750), (750, 500), (500, 250), (250, 0)]
    assert DIFFUSION.add_noise(*tensors(1.5, 9.0, 0)).item() == pytest.approx(1.5, abs=1e-6)
    assert DIFFUSION.add_noise(*tensors(9.0, 1.5, 1000)).item() == pytest.approx(1.5, abs=1e-5)


def test_the_likelihood_is_gaussian():
    clean, noisy = torch.linspace(-2, 2, 7), torch.tensor(0.3)
    normal = torch.distributions.Normal(alpha_bar(400) ** 0.5 * clean, (1 - alpha_bar(400)) ** 0.5)
    ours = DIFFUSION.log_likelihood(noisy, clean, torch.tensor(400))
    torch.testing.assert_close(ours.softmax(-1), normal.log_prob(noisy).softmax(-1))


@pytest.mark.parametrize("size", [1, 2, 7, 512])
def test_every_index_comes_back_from_its_coordinate_under_bf16(size):
    indices, sizes = torch.arange(size), torch.tensor(size)
    with torch.autocast("cpu", torch.bfloat16):
        assert DIFFUSION.to_indices(DIFFUSION.to_coordinates(indices, sizes), sizes).equal(indices)
    assert DIFFUSION.to_indices(torch.tensor([-9.0, 9.0]), sizes).tolist() == [0, size - 1]


def test_the_fixed_noise_does_not_depend_on_the_number_of_blocks():
    cpu = torch.device("cpu")
    assert fixed_noise(200, cpu)[:30].equal(fixed_noise(30, cpu))


def test_sampling_follows_the_distribution():
    shares = torch.tensor([0.0, 0.5, 0.0, 0.375, 0.125, 0.0])
    noise = fixed_noise(255, torch.device("cpu"))[None, :, 5]
    drawn = sample(shares.log().expand(1, 255, -1), noise)[0]
    torch.testing.assert_close(drawn.bincount(minlength=6) / 255, shares, atol=0.01, rtol=0)
