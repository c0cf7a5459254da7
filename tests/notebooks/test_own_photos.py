"""Lesson 23 is a template: with only the folder changed, it saves a classifier for a new kernel."""

import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_sample_images

from lecture_lib import load_cat, load_dataset
from lecture_tools.notebook import files
from lecture_tools.notebook.execute import execute

pytestmark = [pytest.mark.slow, pytest.mark.weights]

LESSON = files.course_folder() / "23_your_own_photos.ipynb"


def save_as_a_phone_does(gray, path):
    """A large JPEG that lies on its side, with a tag that says so."""
    exif = Image.Exif()
    exif[0x0112] = 6
    upright = np.pad(gray[..., 0], ((5, 5), (0, 0)))
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.rot90(upright)).convert("RGB").resize((1140, 840)).save(path, exif=exif)


def run_lesson(folder):
    """Run the lesson on the photos in `folder`/mes photos. Returns its cells by id, and its outputs."""
    lesson = files.read_notebook(LESSON)
    cells = {cell.id: cell for cell in lesson.cells}
    cells["your-folder"].source = cells["your-folder"].source.replace("None", '"mes photos"')
    execute(lesson, folder / LESSON.name, "fashion")
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    return cells, " ".join(output.get("text") or output.data["text/plain"] for output in outputs)


def assert_only_the_first_test_is_honest(text):
    found = re.search(r"other images (\d+)% right; a burst (\d+)% right; backgrounds (\d+)% right", text)
    honest, burst, backgrounds = map(int, found.groups())
    assert 45 <= honest <= 55 and burst >= 95 and backgrounds >= 95


@pytest.mark.parametrize("classes", [2, 10])
def test_from_a_folder_to_a_label_in_a_new_kernel(classes, tmp_path):
    data = load_dataset("fashion")
    for c, name in enumerate(data.class_names[:classes]):
        for n, image in enumerate(data.X_train[data.y_train == c][:15]):
            save_as_a_phone_does(image, tmp_path / "mes photos" / name / f"IMG_{n}.JPG")
    save_as_a_phone_does(data.X_test[data.y_test == 1][0], tmp_path / "new.jpg")
    Image.fromarray(load_cat()).save(tmp_path / "cat.jpg")

    cells, text = run_lesson(tmp_path)
    assert f"{12 * classes} training and {3 * classes} test examples of shape 154×154×3" in text
    assert "Warning" not in text and "nan" not in text
    assert_only_the_first_test_is_honest(text)

    for photo, label in ("new.jpg", "trouser"), ("cat.jpg", "none of these"):
        code = cells["load-code"].source.replace("classifier_file", '"mes photos-classifier.pkl"')
        command = [sys.executable, "-c", code.replace("photo_file", repr(photo))]
        assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == label


def test_bursts_and_backgrounds_fool_the_test_on_color_photos_too(tmp_path):
    rng = np.random.default_rng(0)
    for name, photo in zip(("temple", "flower"), load_sample_images().images, strict=True):
        (tmp_path / "mes photos" / name).mkdir(parents=True)
        for n in range(15):
            top, left = rng.integers(np.subtract(photo.shape[:2], 200))
            part = photo[top : top + 200, left : left + 200]
            Image.fromarray(part).save(tmp_path / "mes photos" / name / f"{n}.png")
    _, text = run_lesson(tmp_path)
    assert_only_the_first_test_is_honest(text)
