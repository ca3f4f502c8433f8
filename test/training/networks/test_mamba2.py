import pytest

torch = pytest.importorskip("torch")

from gait_pd.training.networks import mamba2  # noqa: E402
from gait_pd.training.networks.mamba2 import Mamba2  # noqa: E402


def scrambled(*shape, **settings):
    torch.manual_seed(0)
    block = Mamba2(*shape, **settings)
    for weights in block.parameters():
        weights.data += 0.2 * torch.randn_like(weights)
    return block


@pytest.mark.parametrize(("width", "state", "heads", "kernel", "expand"), [(39, 32, 3, 1, 1), (16, 8, 4, 4, 2)])
def test_outputs_and_gradients_equal_those_of_transformers(width, state, heads, kernel, expand):
    reference = pytest.importorskip("transformers.models.mamba2.modeling_mamba2")
    config = reference.Mamba2Config(
        hidden_size=width,
        state_size=state,
        num_heads=heads,
        head_dim=expand * width // heads,
        conv_kernel=kernel,
        expand=expand,
        n_groups=1,
        chunk_size=10,
    )
    ours, theirs = scrambled(width, state, heads, kernel=kernel, expand=expand), reference.Mamba2Mixer(config, 0)
    theirs.load_state_dict(ours.state_dict())  # strict, so the names and shapes are the same
    sequence = torch.randn(3, 50, width)
    outputs = ours(sequence), theirs(sequence)
    torch.testing.assert_close(*outputs, atol=1e-4, rtol=1e-4)
    for output in outputs:
        output.square().mean().backward()
    for name, weights in ours.named_parameters():
        torch.testing.assert_close(weights.grad, theirs.get_parameter(name).grad, atol=1e-4, rtol=1e-3)


def test_later_frames_do_not_reach_earlier_outputs():
    block, sequence = scrambled(12, 8, 3), torch.randn(2, 20, 12)
    torch.testing.assert_close(block(sequence)[:, :11], block(sequence[:, :11]), atol=1e-5, rtol=1e-4)


@pytest.mark.skipif(not (torch.cuda.is_available() and mamba2.fused_scan()), reason="needs CUDA and mamba-ssm")
def test_the_fused_scan_gives_the_same():
    block, sequence = scrambled(39, 32, 3, kernel=1, expand=1), torch.randn(4, 50, 39)
    results = []
    for device in ("cpu", "cuda"):
        block.to(device).zero_grad()
        output = block(sequence.to(device))
        output.square().mean().backward()
        results.append([output.cpu(), *(weights.grad.cpu().clone() for weights in block.parameters())])
    torch.testing.assert_close(*results, atol=0.03, rtol=0.02)  # the kernel multiplies in TF32
