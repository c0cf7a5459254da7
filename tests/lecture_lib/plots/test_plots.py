"""What the lessons do not show about plots, tables and sliders. Their own figures are tested with them."""

import io
import json
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from lecture_engine import resources
from lecture_lib import NearestMean, plots, slider, toy
from lecture_lib.plots.pixels import to_rgb
from lecture_lib.plots.style import class_color
from tests.helpers.full_lessons import FULL_LESSONS


def bar(length=2):
    return plots.bars({"a": 6 / length}, title="One bar", label="x")


def test_a_picture_is_a_png_with_its_alt_text():
    shown = bar()._repr_mimebundle_()
    assert set(shown) == {"image/png", "text/plain"}
    assert shown["text/plain"] == "One bar. Bars of x. a: 3."


def test_the_quick_png_has_the_same_pixels():
    slow, quick = (np.asarray(Image.open(io.BytesIO(bar().png(quick=q)))) for q in (False, True))
    np.testing.assert_array_equal(slow, quick)


def test_each_point_lies_in_the_region_that_the_model_gives_it():
    X, y = toy.blobs(30, noise=0.1)
    (ax,) = plots.plane(X, y, NearestMean().train(X, y), reach=2, title="").figure().axes
    shades = ax.images[0].get_array()
    columns, rows = ((X + 2) / 4 * (len(shades) - 1)).round().astype(int).T
    colors = np.array([list(bytes.fromhex(class_color(c)[1:])) for c in range(3)]) / 255
    np.testing.assert_allclose(shades[rows, columns], 0.76 + 0.24 * colors[y])


def test_repeats_are_drawn_with_their_mean():
    (ax,) = plots.curves([1, 2], {"a": [[1, 3], [4, 8]]}, title="", labels=("x", "y")).figure().axes
    assert ax.lines[-1].get_ydata().tolist() == [2, 6]


def test_signed_images_are_neutral_at_zero():
    (negative, zero, positive), *_ = to_rgb(np.array([[[-1.0], [0], [1]]]), signed=True)
    assert negative.argmax() == 2 and positive.argmax() == 0 and np.ptp(zero) < 0.01


@pytest.mark.parametrize("name", ["$5 or $10", r"$\broken$", "猫", "_private", "long " * 30])
def test_any_class_name_is_drawn_as_text(name):
    picture = plots.plane([[0, 0], [1, 1]], [0, 1], names=[name, "b"], title=name)
    assert Image.open(io.BytesIO(picture.png())).width >= 700
    first, second = picture.figure().legends[0].get_texts()
    assert name.startswith(first.get_text()[:6]) and not first.get_parse_math()


def test_a_table_keeps_markup_as_text():
    table = plots.table({"<b>": [0.5]}, ["a&b"], formats=".0%")
    assert repr(table).split() == ["a&b", "<b>", "50%"]
    assert "<td>&lt;b&gt;</td>" in table._repr_html_() and "a&amp;b" in table._repr_html_()


def test_a_slider_starts_at_the_default_and_redraws():
    live = slider(bar, length=[1, 2, 3])
    assert "a: 3." in live.view.value
    live.controls["length"].value = 3
    assert "a: 2." in live.view.value


def test_a_slider_shows_an_error_in_place_of_the_old_picture():
    live = slider(bar, length=[0, 2])
    live.controls["length"].value = 0
    assert live.view.value.startswith("<pre>ZeroDivisionError")


def test_a_slider_raises_for_its_first_position_and_for_unknown_arguments():
    with pytest.raises(ZeroDivisionError):
        slider(bar, length=[0])
    with pytest.raises(ValueError, match="width must be an argument of bar"):
        slider(bar, width=[1])


def test_every_level_is_drawn_and_named():
    levels = {f"level {i}": i for i in range(7)}
    figure = plots.curves([1, 2], {"a": [0, 1]}, levels=levels, title="", labels=("x", "y")).figure()
    assert [line.get_ydata()[0] for line in figure.axes[0].lines[1:]] == list(levels.values())
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["a", *levels]


def test_a_broken_curve_is_described_by_its_numbers():
    picture = plots.curves([1, 2, 2, 3, 4], {"a": [1, 5, np.nan, 0, 2]}, title="", labels=("x", "y"))
    assert "starts at 1, peaks at 5, dips to 0 and ends at 2" in picture.alt


def test_twenty_classes_or_curves_all_look_different():
    plane = plots.plane(np.arange(40).reshape(20, 2), range(20), title="")
    curves = plots.curves([1, 2], {str(i): [i, i] for i in range(20)}, title="", labels=("x", "y"))
    for picture in plane, curves:
        assert len({(line.get_color(), line.get_marker()) for line in picture.figure().axes[0].lines}) == 20


def test_repeats_along_a_long_curve_are_dots():
    (ax,) = plots.curves(range(30), {"a": np.ones((30, 2))}, title="", labels=("x", "y")).figure().axes
    assert [line.get_linestyle() for line in ax.lines] == ["None", "None", "-"]


TWO, TILE = np.eye(2), np.zeros((2, 2))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (
            lambda: plots.curves([1, 2], {"a": [1, 2, 3, 4]}, title="", labels=("", "")),
            "4 values of 'a' for 2",
        ),
        (lambda: plots.plane(np.eye(3), [0, 1, 2], title=""), "two features"),
        (lambda: plots.plane(TWO, [0], title=""), "1 labels for 2 points"),
        (lambda: plots.plane(TWO, [0, 1], thumbnails=[TILE], title=""), "1 thumbnails for 2 points"),
        (lambda: plots.plane(TWO, [0, 1], covariances=[TWO], title=""), "1 covariances for 0 means"),
        (lambda: plots.plane(TWO, [0, 1], links=TWO, title=""), "pass query="),
        (lambda: plots.images([TILE], ["a", "b"], title=""), "2 captions for 1 images"),
        (lambda: plots.images({"a": [TILE]}, signed=["b"], title=""), r"signed names \['b'\]"),
    ],
)
def test_input_that_could_not_be_drawn_is_refused(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()


@pytest.mark.parametrize("panels", [1, 2, 3])
@pytest.mark.parametrize("pixels", [380, 460])
def test_a_lowered_picture_fits_and_keeps_its_circles_round(panels, pixels):
    one = plots.plane(*toy.blobs(30), title="A subtitle that is long enough to wrap when it must")
    picture = plots.side_by_side(*[one] * panels, title="Planes")
    before = Image.open(io.BytesIO(picture.png())).height
    lowered = picture.at_most(pixels)
    assert min(before, pixels) - 1 <= Image.open(io.BytesIO(lowered.png())).height <= pixels
    assert all(ax.bbox.width == pytest.approx(ax.bbox.height) for ax in lowered.figure().axes)
    assert Image.open(io.BytesIO(picture.png())).height == before


def write_lesson(folder, name, needs="", **metadata):
    cell = {"source": ["# A lesson, like [no need](00_a.ipynb)\n", f"*Needs:* {needs}"]}
    (folder / f"{name}.ipynb").write_text(json.dumps({"metadata": metadata, "cells": [cell]}))


def assert_legible(picture):
    figure = picture.figure()
    renderer = FigureCanvasAgg(figure).get_renderer()
    texts = {text: text.get_window_extent(renderer) for text in figure.axes[0].texts if text.get_text()}
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in texts.values())
    assert [(a, b) for a, b in combinations(texts, 2) if texts[a].overlaps(texts[b])] == []


def test_the_map_shows_every_lesson_under_its_own_name():
    picture = plots.course_map()
    for path in FULL_LESSONS:
        assert f"{path.name[:2]} {json.loads(path.read_bytes())['metadata']['course']['stop']}" in picture.alt
    assert_legible(picture)


def test_the_map_takes_new_lessons_on_old_lines_new_lines_and_none(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "bundled", lambda _: tmp_path)
    for n in range(19):
        write_lesson(tmp_path, f"{n:02}_a", course={"stop": "nearest neighbors", "line": "examples"})
    needs = "[lesson 04](04_a.ipynb) and [02](02_a.ipynb#ties)"
    write_lesson(tmp_path, "19_b", needs, course={"stop": "forests", "line": "trees and their relatives"})
    write_lesson(tmp_path, "20_a_name_that_is_far_too_long")
    picture = plots.course_map()
    assert picture.alt.endswith(
        "18 nearest neighbors. 19 forests, after 02 04. 20 a name that is far too long."
    )
    assert {f"{n:02}" for n in range(21)} < {text.get_text() for text in picture.figure().axes[0].texts}
    assert_legible(picture)
