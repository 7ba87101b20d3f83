import numpy as np

from handwriting.segment.model import Model, load_model
from handwriting.simulate.hand import Hand
from tests.support.paper import encoded
from tests.support.tools import warraq

HEBREW = ["הסופר פתח את החנות", "התלמיד הכין דיו חדש", "בא נוסע מעיר רחוקה"]


def line_image(text, seed):
    writing = Hand(seed).write(text, "rtl")
    grey = np.full((120, int(writing.width * 36) + 80), 255, np.uint8)
    writing.draw(grey, np.array([[36.0, 0, 40], [0, 36, 75]]), 0)
    return grey


def test_train_learns_a_new_script_and_names_the_rows_that_it_cannot_use(torch, tmp_path):
    rows = ["File\tText", "lost.png\tnothing"]
    for number, text in enumerate(HEBREW * 3):
        (tmp_path / f"{number}.png").write_bytes(encoded(line_image(text, number), "PNG"))
        rows.append(f"{number}.png\t{text}")
    (tmp_path / "lines.tsv").write_text("\n".join(rows), "utf-16")
    done = warraq("train", tmp_path / "lines.tsv", "--out", tmp_path / "hebrew.onnx", "--steps", 16)
    assert done.returncode == 1 and "row 2, lost.png" in done.stderr and "9 of 10" in done.stdout
    forms = Model((tmp_path / "hebrew.onnx").read_bytes()).alphabet.forms
    assert set(forms) - set(load_model().alphabet.forms) == set("".join(HEBREW)) - {" "}

    (tmp_path / "0.txt").write_text(HEBREW[0])
    done = warraq("segment", tmp_path / "0.png", "--out", tmp_path / "out", "--model", tmp_path / "hebrew.onnx")
    assert done.returncode == 0 and (tmp_path / "out/0.madcat.xml").read_text().count("<zone") == 1


def test_the_networks_train_from_the_simulator_and_run_once_saved(torch):
    import onnxruntime

    from handwriting.segment import maps
    from handwriting.training.fit import fit_letters, fit_pages, fit_tangles
    from handwriting.training.hands import Hands
    from handwriting.training.lines import line_sample
    from handwriting.training.networks import LetterNetwork, PageNetwork, TangleNetwork
    from handwriting.training.pages import page_samples
    from handwriting.training.tangles import tangle_piece, tangle_samples

    random, hands, alphabet = np.random.default_rng(0), Hands.bundled(), load_model().alphabet
    lines = [line_sample(hands, alphabet, random) for _ in range(6)]
    chances, _ = Model(fit_letters(LetterNetwork(len(alphabet)), alphabet, lines, 2, 1e-3, random)).read(
        np.zeros((32, 90), "f")
    )
    assert chances.shape == (45, len(alphabet))
    pages = page_samples(hands, random)
    session = onnxruntime.InferenceSession(fit_pages(PageNetwork(), [next(pages) for _ in range(4)], 2, 1e-3, random))
    assert session.run(None, {"picture": np.zeros((1, 1, 40, 56), "f")})[0].shape == (1, maps.CHANNELS, 20, 28)
    tangle = next(tangle_samples(hands, random))
    session = onnxruntime.InferenceSession(fit_tangles(TangleNetwork(), [tangle], 2, 1e-3, random))
    picture, even = tangle_piece(tangle, random)
    assert session.run(None, {"picture": picture[None]})[0][0].shape == even.shape


def test_a_network_in_bytes_answers_as_it_did_and_gives_its_weights_back(torch):
    from handwriting.segment.model import open_session
    from handwriting.training.networks import TangleNetwork, to_onnx
    from handwriting.training.quantise import float_weights, quantised

    torch.manual_seed(0)
    pictures = np.random.default_rng(0).random((4, 18, 32, 32), "f")
    small = quantised(whole := to_onnx(TangleNetwork(), {}), pictures)
    before, after = (open_session(data).run(None, {"picture": pictures[:1]})[0] for data in (whole, small))
    assert len(small) < len(whole) / 3 and np.abs(before - after).mean() < 0.05 * before.std()
    weights = float_weights(small)
    for name, wanted in float_weights(whole).items():
        assert np.abs(weights[name] - wanted).max() <= 0.01 * np.abs(wanted).max()
