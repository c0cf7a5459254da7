"""Folders of photos as people keep them, and the folders that are refused."""

import io
import os
import shutil
import struct
import unicodedata
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, features

from lecture_engine.photos import class_folders, photo_file, photo_folder
from lecture_lib import load_dataset, load_photo

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

# Red, green, blue and white quarters: every turn and mirror image of it is different.
QUARTERS = np.array([[[200, 30, 30], [30, 200, 30]], [[30, 30, 200], [255, 255, 255]]], np.uint8)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURE_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def save(image, path, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image.save(path, **options)


def make(root, sizes=(5, 5), names="abcdefghijklmnopqrstuvwxyz", file="{}.png".format, blue=0):
    """Photo n of class c has the color (c, n, blue), so that it can be followed."""
    for c, (name, size) in enumerate(zip(names, sizes)):
        for n in range(size):
            save(Image.new("RGB", (8, 8), (c, n, blue)), Path(root, name, file(n)))
    return Path(root)


def assert_same(data, clean):
    for part in "X_train", "y_train", "X_test", "y_test":
        np.testing.assert_array_equal(getattr(data, part), getattr(clean, part), strict=True)


def quarters(side=64):
    return Image.fromarray(QUARTERS).resize((side, side), Image.Resampling.NEAREST)


def loaded(image, name, **options):
    """What becomes of `image` as a training photo."""
    make("set/train", (4, 4))
    make("set/test", (1, 1), blue=1)
    save(image, Path("set/train/a", name), **options)
    X = load_dataset("set").X_train
    (result,) = X[X.max(axis=(1, 2, 3)) > 10]
    return result


def assert_quarters(image, expected=QUARTERS, tolerance=0):
    np.testing.assert_allclose(image[8::16, 8::16].astype(int), expected, atol=tolerance)


def test_a_fifth_of_each_class_is_held_out_and_no_photo_is_lost():
    data = load_dataset(make("pets", (15, 40, 8), ["cats", "Dogs", "eels"]))
    assert (data.name, data.class_names) == ("pets", ("cats", "Dogs", "eels"))
    assert (data.X_train.shape, data.X_train.dtype, data.y_test.dtype) == ((50, 32, 32, 3), "uint8", "int64")
    assert list(np.bincount(data.y_test)) == [3, 8, 2]
    colors = np.concatenate([data.X_train, data.X_test])[:, 0, 0]
    assert list(colors[:, 0]) == [*data.y_train, *data.y_test]
    assert len(np.unique(colors, axis=0)) == 63


def test_the_split_is_the_same_on_every_system(monkeypatch):
    listing = Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda folder: sorted(listing(folder), reverse=True))
    data = load_dataset(make("set", (10, 10)))
    # NumPy's frozen generator permutes ten things as 2 8 4 9 1 6 7 3 0 5 for seed 0.
    assert list(data.X_test[data.y_test == 0, 0, 0, 1]) == [2, 8]
    assert list(data.X_train[data.y_train == 0, 0, 0, 1]) == [4, 9, 1, 6, 7, 3, 0, 5]


def test_every_prefix_is_stratified_and_the_first_examples_cover_every_class():
    data = load_dataset(make("set", (100, 50, 25, 5)))
    for y in data.y_train, data.y_test:
        assert sorted(y[:4]) == [0, 1, 2, 3]
        counts = np.cumsum(np.eye(4)[y], axis=0)
        fair = np.outer(np.arange(1, len(y) + 1), counts[-1] / len(y))
        assert np.abs(counts - fair).max() < 2


def test_all_of_many_classes_are_loaded():
    assert len(load_dataset(make("set", [5] * 12)).class_names) == 12


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("train", "test"),
        ("Train", "TEST"),
        ("training", "val"),
        ("training_set", "test_set"),
        ("seg_train", "seg_test"),
        ("seg_train/seg_train", "seg_test/seg_test"),
        ("train", "eval"),
        ("train", "dev"),
        ("PetsTraining", "PetsTest"),
        ("trainset", "testset"),
        ("train2017", "val2017"),
        ("Training Data", "Validation Data"),
        ("train_val", "test"),
    ],
)
def test_a_given_split_is_kept(train, test):
    make(f"set/{train}", (6, 4), ["café", "Tea"])
    make(f"set/{test}", (2, 3), [unicodedata.normalize("NFD", "Café"), "tea"], blue=1)
    data = load_dataset("set")
    assert data.class_names == ("café", "Tea")
    assert (list(np.bincount(data.y_train)), list(np.bincount(data.y_test))) == ([6, 4], [2, 3])
    assert list(data.X_test[:, 0, 0, 0]) == list(data.y_test)


@pytest.mark.parametrize("names", [("car", "train"), ("contest", "strain"), ("devil", "trainers")])
def test_train_can_be_a_class(names):
    assert load_dataset(make("set", names=names)).class_names == names


@pytest.mark.parametrize(("train", "test"), [("train", "other"), ("train", "unseen"), ("lernen", "Test")])
def test_one_name_is_enough_to_tell_the_parts_of_a_split_apart(train, test):
    make(f"set/{train}", (4, 4))
    make(f"set/{test}", (6, 6), blue=1)
    with pytest.warns(UserWarning, match=f"{train} and {test} hold the same class folders"):
        data = load_dataset("set")
    assert (data.class_names, len(data.y_train), len(data.y_test)) == (("a", "b"), 8, 12)


@pytest.mark.parametrize("top", [("lernen", "prüfen"), ("test", "val"), ("car", "plane", "train")])
def test_a_split_whose_parts_are_unclear_is_refused_and_the_advice_works(top):
    for blue, name in enumerate(top):
        make(f"set/{name}", (5, 5), ["red", "white"], blue=blue)
    with pytest.raises(ValueError, match=f"{top[0]} and {top[1]} in .* do not say which is which"):
        load_dataset("set")

    for name, new_name in zip(top, ["train", "test"]):
        shutil.copytree(f"set/{name}", f"split/{new_name}")
    assert load_dataset("split").class_names == ("red", "white")
    for name in top:
        for number, color in enumerate(["red", "white"], start=1):
            Path("set", name, color).rename(Path("set", name, f"{name} {number}"))
    assert load_dataset("set").class_names == top


def test_a_split_inside_each_class_is_kept():
    make("set", (5, 2, 4, 3), ["cats/train", "cats/test", "dogs/Training", "dogs/val"])
    data = load_dataset("set")
    assert data.class_names == ("cats", "dogs")
    assert (list(np.bincount(data.y_train)), list(np.bincount(data.y_test))) == ([5, 4], [2, 3])
    assert set(data.X_test[:, 0, 0, 0]) == {1, 3}


def test_names_alone_make_no_split():
    with pytest.warns(UserWarning, match="toy_train and test_tube are named like a split.*taken as classes"):
        assert load_dataset(make("set", names=["test_tube", "toy_train"])).class_names[0] == "test_tube"


def test_a_third_part_without_labels_is_left_out_in_few_words():
    make("set/seg_train"), make("set/seg_test", blue=1), make("set", [40], ["seg_pred"])
    with pytest.warns(UserWarning, match="seg_pred/0.png, .*, 29 others, seg_pred/9.png: not in a class"):
        assert load_dataset("set").class_names == ("a", "b")


def scene(seed):
    """A smooth picture, whose number can be read from its center after any compression."""
    pixels = np.random.default_rng(seed).integers(0, 256, (6, 6, 3), dtype=np.uint8)
    image = Image.fromarray(pixels).resize((256, 256), Image.Resampling.BICUBIC)
    image.paste((10 * seed,) * 3, (96, 96, 160, 160))
    return image


def scenes(X):
    return {round(image[16, 16].mean() / 10) for image in X}


@pytest.mark.parametrize(
    "copy",
    [
        lambda n: save(scene(n), f"set/{n // 10}/{n} (1).png"),
        lambda n: save(scene(n), f"set/{n // 10}/backup {n // 10}/Copy of {n}.bmp"),
        lambda n: save(scene(n).resize((160, 160)), f"set/{n // 10}/sent-{n}.jpg", quality=80),
        lambda n: save(scene(n), f"set/{1 - n // 10}/misfiled-{n}.png"),
    ],
)
@pytest.mark.parametrize("copied", [range(20), range(0, 20, 3)])
def test_copies_of_a_photo_stay_on_one_side(copy, copied):
    for n in range(20):
        save(scene(n), f"set/{n // 10}/{n}.png")
    for n in copied:
        copy(n)
    data = load_dataset("set")
    assert len(data.y_train) + len(data.y_test) == 20 + len(copied)
    assert scenes(data.X_train) == set(range(20)) - scenes(data.X_test)
    assert 2 <= len(scenes(data.X_test)) <= 5 and set(data.y_test) == {0, 1}


@pytest.mark.parametrize(
    ("name", "side"), [("0/3.png", 256), ("0/renamed.bmp", 256), ("0/sent.jpg", 160), ("1/misfiled.png", 256)]
)
def test_a_test_photo_that_is_also_a_training_photo_is_left_out_and_named(name, side):
    for n in range(20):
        save(scene(n), f"set/{'test' if n % 10 > 7 else 'train'}/{n // 10}/{n}.png")
    clean = load_dataset("set")
    save(scene(3).resize((side, side)), f"set/test/{name}")
    for _ in range(2):  # The second time, the photos come from the cache.
        with pytest.warns(UserWarning, match=f"test/{name}: a copy of a training photo"):
            assert_same(load_dataset("set"), clean)
    assert scenes(clean.X_test) == {8, 9, 18, 19}


def test_a_test_set_of_nothing_but_copies_is_refused():
    shutil.copytree(make("set/train", (15, 15)), "set/test")
    with pytest.raises(ValueError, match="(?s)15 to train on and 0 to test.*19 others.*copy of a training"):
        load_dataset("set")


def test_a_class_of_nothing_but_copies_is_split_with_a_warning():
    make("set")
    for n in range(10):
        save(scene(1), f"set/c/{n}.png")
    with pytest.warns(UserWarning, match="'c' has too few different photos"):
        assert list(np.bincount(load_dataset("set").y_test)) == [1, 1, 2]


@pytest.mark.parametrize(
    "file",
    [
        "{}.PNG".format,
        "photo d'été [{}] 写真.png".format,
        lambda n: f"{n}.{['png', 'bmp', 'gif', 'tif', 'TIFF'][n]}",
        lambda n: f"2030/trip {n % 2}/{n}.png",
    ],
)
def test_names_formats_and_nesting_change_nothing(file):
    assert_same(load_dataset(make("mes photos", file=file)), load_dataset(make("clean")))


def test_class_names_in_any_script():
    names = [unicodedata.normalize("NFD", "crème brûlée"), "кошки", "猫"]
    assert load_dataset(make("set", (5, 5, 5), names)).class_names == ("crème brûlée", "кошки", "猫")


def test_home_and_relative_paths(tmp_path, monkeypatch):
    clean = load_dataset(make(tmp_path / "set"))
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir("set")
    for source in "~/set", ".", "../set/":
        assert_same(data := load_dataset(source), clean)
        assert data.name == "set"


def test_litter_is_neither_class_nor_image():
    root = make("set")
    for folder in root, root / "a":
        for name in ".DS_Store", "Thumbs.db", "desktop.ini", "._0.png", "README", "README.md", "IMG_1.AAE":
            (folder / name).write_bytes(b"litter")
        make(folder, (5, 5), ["__MACOSX", ".ipynb_checkpoints"])
    assert_same(load_dataset(root), load_dataset(make("clean")))


@pytest.mark.skipif(os.name == "nt", reason="links need special rights on Windows")
def test_linked_folders_are_followed_but_not_in_circles():
    clean = make("clean").resolve()
    root = make("set", (5,)).resolve()
    (root / "b").symlink_to(clean / "b")
    (root / "a/up").symlink_to(root)
    (root / "a/gone.jpg").symlink_to("nowhere")
    with pytest.warns(UserWarning, match="a/gone.jpg: .* leads nowhere"):
        assert_same(load_dataset(root), load_dataset(clean))


@pytest.mark.parametrize(
    ("name", "mode", "tolerance"),
    [
        *[(name, "RGB", 4) for name in ("x.JPG", "x.jpeg", "x.webp")],
        *[(name, "RGB", 0) for name in ("x.png", "x.bmp", "x.gif", "x.tiff")],
        ("x.png", "RGBA", 0),
        ("x.jpg", "CMYK", 4),
        ("x.tif", "CMYK", 0),
    ],
)
def test_color_formats(name, mode, tolerance):
    assert_quarters(loaded(quarters().convert(mode), name, quality=95), tolerance=tolerance)


@pytest.mark.parametrize("name", ["x", "x.jpg", "x.jpg_large"])
def test_content_counts_and_not_the_extension(name):
    assert_quarters(loaded(quarters(), name, format="PNG"))


def test_palette():
    assert_quarters(loaded(quarters().quantize(4), "x.png"))


@pytest.mark.parametrize("scale", [1, 16, 257])
@pytest.mark.parametrize(("name", "dtype"), [("x.png", "<u2"), ("x.tif", "<u2"), ("x.tif", ">u2")])
def test_gray_of_8_12_and_16_bits_in_a_16_bit_file(name, dtype, scale):
    levels = (np.asarray(quarters())[:, :, 0].astype(int) * scale).astype(dtype)
    assert_quarters(loaded(Image.fromarray(levels), name), QUARTERS[:, :, [0, 0, 0]])


def test_a_dim_picture_stays_dim():
    levels = np.asarray(quarters())[:, :, 0] // 8
    for image in Image.fromarray(levels), Image.fromarray(levels.astype(np.uint16) * 257):
        assert_quarters(loaded(image, "x.png"), QUARTERS[:, :, [0, 0, 0]] // 8)


def deep_png(levels):
    """Pillow cannot write 16-bit color."""
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in levels)
    chunks = [b"IHDR" + struct.pack(">2I5B", 64, 64, 16, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def deep_tiff(levels, packed=False, orientation=1):
    strip = (zlib.compress if packed else bytes)(levels.astype("<u2").tobytes())
    tags = {256: levels.shape[1], 257: len(levels), 258: 16, 259: 8 if packed else 1, 262: 2, 273: 122}
    tags |= {274: orientation, 277: 3, 279: len(strip)}
    entries = b"".join(struct.pack("<2H2I", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4) + strip


@pytest.mark.parametrize("scale", [1, 16, 257])
@pytest.mark.parametrize("encode", [deep_png, deep_tiff, lambda levels: deep_tiff(levels, packed=True)])
def test_color_of_8_12_and_16_bits_in_a_16_bit_file(encode, scale):
    (file := Path("deep")).write_bytes(encode(np.asarray(quarters()).astype(int) * scale))
    assert_quarters(load_photo(file, 32))


@pytest.mark.parametrize(("name", "palette"), [("x.png", False), ("x.png", True), ("x.gif", False)])
def test_transparent_parts_are_white(name, palette):
    image = quarters().convert("RGBA")
    image.paste((0, 0, 0, 0), (32, 32, 64, 64))
    assert_quarters(loaded(image.quantize(4) if palette else image, name))


# For each rotation tag, how the camera has stored an upright picture.
STORED = {
    1: lambda x: x,
    2: np.fliplr,
    3: lambda x: np.rot90(x, 2),
    4: np.flipud,
    5: lambda x: x.swapaxes(0, 1),
    6: np.rot90,
    7: lambda x: np.rot90(x, 2).swapaxes(0, 1),
    8: lambda x: np.rot90(x, -1),
}
TIFF_MODES = ["1", "L", "LA", "P", "I;16", "I;16B", "I", "RGB", "RGBA", "CMYK"]
TAGGED_FORMATS = [
    *[("x.tif", mode, {}) for mode in TIFF_MODES],
    *[("x.tif", mode, {"compression": "tiff_lzw"}) for mode in TIFF_MODES],
    *[("x.png", mode, {}) for mode in ["1", "L", "LA", "P", "I;16", "RGB", "RGBA"]],
    *[("x.jpg", mode, {"quality": 95}) for mode in ["L", "RGB", "CMYK"]],
    *[("x.webp", mode, {"lossless": True}) for mode in ["RGB", "RGBA"]],
]
if "AVIF" in Image.SAVE and features.check("avif"):
    TAGGED_FORMATS += [("x.avif", mode, {"quality": 95, "speed": 10}) for mode in ["L", "RGB"]]


def in_mode(pixels, mode):
    image = Image.fromarray(pixels)
    if mode.startswith("I"):
        levels = np.asarray(image.convert("L")).astype(int) * 257
        return Image.fromarray(levels.astype({"I;16": "<u2", "I;16B": ">u2", "I": "<i4"}[mode]))
    return image.convert(mode, dither=Image.Dither.NONE)


@pytest.mark.parametrize(("name", "mode", "options"), TAGGED_FORMATS)
def test_every_rotation_tag_in_every_mode_and_format(name, mode, options):
    upright = np.pad(np.asarray(quarters()), ((16, 16), (0, 0), (0, 0)))
    upright[16:32, :16] = 255  # So that all eight turns differ in black and white, too.
    expected = in_mode(upright[16:80], "L" if mode.startswith("I") else mode).convert("RGB")
    for tag, stored in STORED.items():
        exif = Image.Exif()
        exif[0x0112] = tag
        in_mode(stored(upright), mode).save(name, exif=exif, **options)
        difference = np.abs(load_photo(name, 64).astype(int) - expected)
        assert difference[8::16, 8::16].max() <= 8, tag


@pytest.mark.parametrize("tag", STORED)
@pytest.mark.parametrize("packed", [False, True])
def test_rotation_tags_in_12_bit_color(tag, packed):
    upright = np.pad(np.asarray(quarters()), ((16, 16), (0, 0), (0, 0))).astype(int) * 16
    Path("deep.tif").write_bytes(deep_tiff(STORED[tag](upright), packed, tag))
    assert_quarters(load_photo("deep.tif", 32))


def sideways_exif(gps_entry):
    """An EXIF block with the rotation tag 6 and one GPS entry. Pillow refuses to write an odd entry."""
    first = (
        struct.pack("<H", 2) + struct.pack("<2H2I", 0x0112, 3, 1, 6) + struct.pack("<2H2I", 0x8825, 4, 1, 38)
    )
    return (
        b"Exif\0\0II*\0"
        + struct.pack("<I", 8)
        + first
        + bytes(4)
        + struct.pack("<H", 1)
        + gps_entry
        + bytes(4)
    )


@pytest.mark.parametrize("name", ["x.jpg", "x.png", "x.webp"])
@pytest.mark.parametrize(
    "altitude",
    [struct.pack("<2HI4s", 6, 2, 4, b"12m\0"), struct.pack("<2HIi", 6, 9, 1, -30)],
    ids=["text", "negative"],
)
def test_an_odd_gps_tag_does_not_stop_a_photo_from_being_turned(name, altitude):
    stored = Image.fromarray(STORED[6](np.asarray(quarters())))
    stored.save(name, exif=sideways_exif(altitude), quality=95)
    assert_quarters(load_photo(name, 32), tolerance=4)


HEIC = Path(__file__).resolve().parent / "heic"  # The four quarters, 96 high and 64 wide, saved by libheif.


@pytest.mark.parametrize("name", ["upright.heic", "on_its_side.heic", "ten_bits.heic"])
def test_heic_comes_out_upright(name):
    assert_quarters(load_photo(HEIC / name, 32), tolerance=6)


def test_heic_in_a_folder_whole_and_cut_short():
    content = (HEIC / "on_its_side.heic").read_bytes()
    (make("set") / "a/IMG_1.HEIC").write_bytes(content)
    Path("set/a/IMG_2.HEIC").write_bytes(content[:-40])
    with pytest.warns(UserWarning, match="a/IMG_2.HEIC: (damaged|the file is cut short)"):
        data = load_dataset("set")
    assert len(data.y_train) + len(data.y_test) == 11


def test_every_size_gives_the_same_split_and_load_photo_the_same_pixels():
    for n in range(10):
        save(scene(n).resize((700, 900)), f"set/{n // 5}/{n}.jpg")
    small = load_dataset("set")
    for size in 154, 33, 154:  # The last comes from the cache.
        data = load_dataset("set", size=size)
        assert data.X_train.shape == (8, size, size, 3)
        numbers = [round(image[size // 2, size // 2].mean() / 10) for image in data.X_test]
        assert set(numbers) == scenes(small.X_test)
        for n, image in zip(numbers, data.X_test):
            np.testing.assert_array_equal(load_photo(f"set/{n // 5}/{n}.jpg", size), image, strict=True)
    assert load_dataset("fashion", size=154).X_test.shape[1:] == (28, 28, 1)


@pytest.mark.parametrize("size", [0, 1025, 32.0, (32, 32), None])
def test_a_bad_size_is_refused(size):
    for load, source in (load_dataset, "fashion"), (load_photo, "x.png"):
        with pytest.raises(ValueError, match="size (is|must)"):
            load(source, size)


@pytest.mark.parametrize("name", ["new.jpg", "new.HEIC", "new"])
def test_one_photo_is_no_data_set(name):
    quarters().save(name, "JPEG")
    with pytest.raises(ValueError, match=rf"is one photo.*load_photo\('{name}', 32\)"):
        load_dataset(name)


def test_load_photo_refuses_what_is_no_photo():
    with pytest.raises(FileNotFoundError, match="no photo at .*new.jpg"):
        load_photo("new.jpg", 32)
    with pytest.raises(ValueError, match="is a folder.*load_dataset"):
        load_photo(make("set"), 32)


@pytest.mark.parametrize(("side", "above", "beside"), [(32, 0, 50), (64, 50, 0), (1024, 0, 256)])
def test_any_size_is_cropped_to_its_central_square(side, above, beside):
    framed = np.pad(np.asarray(quarters(side)), ((above, above), (beside, beside), (0, 0)))
    assert_quarters(loaded(Image.fromarray(framed), "x.jpg", quality=95, subsampling=0), tolerance=6)


def encoded(image, format):
    image.save(file := io.BytesIO(), format)
    return file.getvalue()


NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), dtype=np.uint8))
UNREADABLE = {
    "half.jpg": (encoded(NOISE, "JPEG")[:1500], "cut short"),
    "half.png": (encoded(NOISE, "PNG")[:1500], "cut short"),
    "empty.jpg": (b"", "empty"),
    "IMG_1.HEIC": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "export .* as JPEG"),
    "page.jpg": (b"<html>", "not in a supported format"),
    "raw.cr3": (b"raw sensor data", "not in a supported format"),
    "depth.tif": (encoded(Image.new("F", (8, 8), 0.5), "TIFF"), "not 8-bit or 16-bit"),
    ".IMG_2.jpg.icloud": (b"stand-in", "still in iCloud"),
    "large.ppm": (b"P6 12000 10001 255 ", "limit of 120 megapixels"),
    "huge.ppm": (b"P6 90000 90000 255 ", "limit of 120 megapixels"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_photo_is_named_with_the_reason_every_time(name):
    content, reason = UNREADABLE[name]
    (make("set") / "b" / name).write_bytes(content)
    clean = load_dataset(make("clean"))
    for _ in range(2):
        with pytest.warns(UserWarning, match=f"b/{name}: .*{reason}"):
            assert_same(load_dataset("set"), clean)
    with pytest.raises(ValueError, match=f"{name}: .*{reason}"):
        load_photo(f"set/b/{name}", 32)


def test_photos_outside_the_classes_are_named():
    for blue, part in enumerate(["train", "test", "val"]):
        make(f"set/{part}", blue=blue)
    save(NOISE, "set/train/loose.jpg")
    with pytest.warns(UserWarning, match="train/loose.jpg, val/a/0.png, .*: not in a class folder"):
        assert len(load_dataset("set").y_test) == 10


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ({".": 0}, "has no class folders"),
        ({".": 9}, "has no class folders"),
        ({"a": 9}, "only one class, 'a'"),
        ({"inner/a": 5, "inner/b": 5}, "inner if its subfolders are the classes"),
        ({"a": 5, "b": 5, "c": 0}, "'c' is empty"),
        ({"a": 5, "b": 4}, "'b' has too few photos: 4, where 5"),
        ({"train/a": 5, "train/b": 5, "test/a": 1, "test/b": 1, "test/c": 1}, "'c' is found only in .*test"),
        ({"train/a": 5, "train/b": 5, "test/a": 1}, "'b' has too few photos: 5 to train on and 0 to test"),
        ({"my_train/a": 5, "my_train/b": 5, "my_test/a": 1, "my_test/c": 1}, "'c' is found only in"),
        ({"train/a": 5, "train/b": 5, "test": 3}, "test has no class folders"),
    ],
)
def test_a_wrong_layout_is_refused_before_any_photo_is_read(layout, cause, monkeypatch):
    for name in layout:
        Path("set", name).mkdir(parents=True, exist_ok=True)
    make("set", layout.values(), layout)
    monkeypatch.delattr(photo_folder, "thumbnails")
    with pytest.raises(ValueError, match=cause):
        load_dataset("set")


def test_a_class_emptied_by_unreadable_photos_says_why():
    (make("set") / "phone").mkdir()
    for n in range(5):
        Path(f"set/phone/{n}.heic").write_bytes(UNREADABLE["IMG_1.HEIC"][0])
    with pytest.raises(ValueError, match="(?s)'phone' has no readable photo.*phone/4.heic: .*as JPEG"):
        load_dataset("set")


def test_a_folder_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(class_folders, "MAX_ENTRIES", 11)
    with pytest.raises(ValueError, match="limit of 11 files"):
        load_dataset(make("set"))


def test_only_changed_photos_are_decoded_again(monkeypatch):
    root = make("set", (6, 6))
    first = load_dataset(root)
    decoded, decode = [], photo_file.read
    monkeypatch.setattr(
        photo_file, "read", lambda path, size: decoded.append(path.name) or decode(path, size)
    )
    assert_same(load_dataset(root), first)
    assert not decoded

    save(NOISE, root / "a/0.png")
    save(NOISE, root / "a/new.png")
    (root / "b/5.png").unlink()
    (root / "b/4.png").rename(root / "a/moved.png")
    save(NOISE, root / "b/9.png")
    changed = load_dataset(root)
    assert sorted(decoded) == ["0.png", "9.png", "moved.png", "new.png"]
    monkeypatch.setenv("LECTURE_CACHE", "another-cache")
    assert_same(changed, load_dataset(root))


def test_a_damaged_or_unwritable_cache_changes_nothing(monkeypatch):
    clean = load_dataset(make("set"))
    (entry,) = Path("cache").iterdir()
    entry.write_bytes(entry.read_bytes()[:-100])
    assert_same(load_dataset("set"), clean)
    monkeypatch.setenv("LECTURE_CACHE", str(entry / "inside-a-file"))
    assert_same(load_dataset("set"), clean)
