"""Finding the classes in a folder of photos: a subfolder for each, or train/ and test/ folders of those."""

import os
import re
import unicodedata
import warnings
from dataclasses import dataclass, field
from itertools import combinations, product
from pathlib import Path

Tree = dict[Path, list[Path]]  # Each folder, with the photos directly in it.

MAX_ENTRIES = 100_000
TRAIN_NAMES = ("train", "training")
# The first that exists is the test set.
TEST_NAMES = ("test", "testing", "val", "valid", "validation", "eval", "evaluation", "dev", "holdout")

# Whatever is not listed here is taken for a photo, so that none is dropped without a word.
LITTER_NAMES = {"__macosx", "__pycache__", "@eadir", "$recycle.bin", "icon\r"}
LITTER_FILES = {"readme", "license", "licence"}
LITTER_SUFFIXES = {
    *(".txt", ".md", ".rst", ".rtf", ".pdf", ".doc", ".docx", ".html", ".ipynb", ".py"),
    *(".csv", ".tsv", ".xlsx", ".json", ".xml", ".yaml", ".yml", ".db", ".ini", ".log", ".url"),
    *(".aae", ".xmp", ".identifier", ".mov", ".mp4", ".avi"),
}


@dataclass
class PhotoClass:
    name: str
    train: list[Path]
    test: list[Path] = field(default_factory=list)


def scan(root: Path) -> Tree:
    """Each folder from `root` down, with the photos directly in it."""
    tree: Tree = {}
    pending, entries = [root], 0
    while pending:
        folder = pending.pop()
        tree[folder] = []
        for entry in folder.iterdir():
            entries += 1
            if entries > MAX_ENTRIES:
                raise ValueError(
                    f"{root} holds more than the limit of {MAX_ENTRIES:,} files and folders; "
                    "copy a part of the photos to a folder of their own"
                )
            is_folder = entry.is_dir()
            if is_litter(entry, is_folder):
                continue
            if not is_folder:
                tree[folder].append(entry)
            elif not is_loop(entry):
                pending.append(entry)
    return tree


def is_litter(path: Path, is_folder: bool) -> bool:
    """Whether this is something that people and programs leave among photos, such as Thumbs.db."""
    name = path.name.lower()
    if name.startswith("."):
        return path.suffix != ".icloud"  # That stands in for a photo that has not been downloaded.
    if name in LITTER_NAMES:
        return True
    return not is_folder and (name in LITTER_FILES or path.suffix.lower() in LITTER_SUFFIXES)


def is_loop(folder: Path) -> bool:
    """Whether this is a link to a folder that contains it."""
    return folder.is_symlink() and folder.resolve() in [parent.resolve() for parent in folder.parents]


def find_classes(root: Path, tree: Tree) -> tuple[list[PhotoClass], bool]:
    """The classes, and whether the folder brings its own split."""
    top = subfolders(root, tree)
    inner_names = {folder: names_in(unwrapped(folder, tree), tree) for folder in top.values()}
    pairs = product(named(top, TRAIN_NAMES), named(top, TEST_NAMES))
    named_like_splits = [(train, test) for train, test in pairs if train != test]
    for train, test in named_like_splits:
        # A word within a name is not enough: toy_train and test_tube may well be classes.
        share_classes = inner_names[train] & inner_names[test]
        plainly_named = folded(train.name) in TRAIN_NAMES and folded(test.name) in TEST_NAMES
        if share_classes or plainly_named:
            return split_classes(unwrapped(train, tree), unwrapped(test, tree), tree), True

    classes = class_folders(root, tree)
    if split_inside_classes(classes, list(top.values()), tree):
        return classes, True
    if alike := alike_folders(inner_names):
        train, test = training_and_test(root, alike, top)
        return split_classes(unwrapped(train, tree), unwrapped(test, tree), tree), True
    if named_like_splits:
        train, test = named_like_splits[0]
        warn(
            root,
            f"{spelled(train.name)} and {spelled(test.name)} are named like a split, but share no class "
            "folders. They are taken as classes. If they are a training and a test set, name them train "
            "and test, and give each one subfolder per class.",
        )
    return classes, False


def split_inside_classes(classes: list[PhotoClass], folders: list[Path], tree: Tree) -> bool:
    """If every class has a split of its own, as in cats/train and cats/test, apply it and return True."""
    parts = []
    for folder in folders:
        inner = {folded(part.name): part for part in folders_in(folder, tree)}
        train = [inner[name] for name in TRAIN_NAMES if name in inner]
        test = [inner[name] for name in TEST_NAMES if name in inner]
        if not train or not test:
            return False
        parts.append((train[0], test[0]))
    for c, (train_folder, test_folder) in zip(classes, parts, strict=True):
        c.train, c.test = photos_under(train_folder, tree), photos_under(test_folder, tree)
    return True


def alike_folders(inner_names: dict[Path, set[str]]) -> list[Path]:
    """The folders that have several subfolders' names in common with another folder."""
    nested = [folder for folder, names in inner_names.items() if len(names) > 1]
    alike: set[Path] = set()
    for first, second in combinations(nested, 2):
        if len(inner_names[first] & inner_names[second]) > 1:
            alike |= {first, second}
    return [folder for folder in nested if folder in alike]


def training_and_test(root: Path, alike: list[Path], top: dict[str, Path]) -> tuple[Path, Path]:
    """Tell the two parts of a split apart by the name of one. Their sizes would only allow a guess."""
    for_training = set(alike).intersection(named(top, TRAIN_NAMES))
    for_testing = set(alike).intersection(named(top, TEST_NAMES))
    if len(alike) != 2 or len(for_training) + len(for_testing) != 1:
        first, second = (spelled(folder.name) for folder in alike[:2])
        raise ValueError(
            f"{first} and {second} in {root} hold the same subfolders, so they look like a training and a "
            "test set, but their names do not say which is which. If they are, name them train and test. "
            "If they are classes, give the subfolders of each class names of their own, such as "
            f'"{first} 1" and "{second} 1"'
        )
    train, test = alike
    if train in for_testing or test in for_training:
        train, test = test, train
    warn(
        root,
        f"{spelled(train.name)} and {spelled(test.name)} hold the same class folders, so they are taken as "
        "the training and the test set. Name them train and test to confirm this.",
    )
    return train, test


def named(top: dict[str, Path], words: tuple[str, ...]) -> list[Path]:
    """The folders with one of `words` in their names, as in seg_train or TestSet2. The best come first."""
    found = [top[word] for word in words if word in top]
    for word in words:
        for folder in top.values():
            spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", folder.name).lower()  # TestSet2 becomes "test set2".
            if re.search(rf"(?<![a-z]){word}(sets?|data|dataset|images)?(?![a-z])", spaced):
                found.append(folder)
    return found


def unwrapped(folder: Path, tree: Tree) -> Path:
    """The inner folder of a pair like seg_train/seg_train, which unpacking an archive often gives."""
    name = folded(folder.name)
    if names_in(folder, tree) == {name}:
        return subfolders(folder, tree)[name]
    return folder


def names_in(folder: Path, tree: Tree) -> set[str]:
    return {folded(inner.name) for inner in folders_in(folder, tree)}


def folders_in(folder: Path, tree: Tree) -> list[Path]:
    return [entry for entry in folder.iterdir() if entry in tree]


def split_classes(train: Path, test: Path, tree: Tree) -> list[PhotoClass]:
    classes = class_folders(train, tree)
    by_name = {folded(c.name): c for c in classes}
    test_folders = subfolders(test, tree)
    if not test_folders:
        raise ValueError(f"{test} has no class folders; sort its photos into some, or move it away")
    for name, folder in test_folders.items():
        if name not in by_name:
            raise ValueError(
                f"the class {spelled(folder.name)!r} is found only in {folder.parent}; "
                f"give it a folder in {train} too, or remove it"
            )
        by_name[name].test = photos_under(folder, tree)
    return classes


def class_folders(parent: Path, tree: Tree) -> list[PhotoClass]:
    folders = list(subfolders(parent, tree).values())
    if not folders:
        raise ValueError(f"{parent} has no class folders; put each class's photos in a subfolder of its own")
    if len(folders) == 1:
        only = folders[0]
        hint = f", or give {only} if its subfolders are the classes" if subfolders(only, tree) else ""
        raise ValueError(f"{parent} has only one class, {spelled(only.name)!r}; add a second one{hint}")
    return [PhotoClass(spelled(folder.name), photos_under(folder, tree)) for folder in folders]


def subfolders(parent: Path, tree: Tree) -> dict[str, Path]:
    """The folders in `parent` by name, in alphabetical order and with capitals ignored."""
    found: dict[str, Path] = {}
    for folder in sorted(folders_in(parent, tree), key=lambda path: folded(path.name)):
        name = folded(folder.name)
        if name in found:
            raise ValueError(f"{found[name]} and {folder} have the same name; merge them, or rename one")
        found[name] = folder
    return found


def photos_under(folder: Path, tree: Tree) -> list[Path]:
    """The photos in `folder`, at any depth."""
    photos, pending = [], [folder]
    while pending:
        current = pending.pop()
        photos += tree[current]
        pending += folders_in(current, tree)
    return photos


def warn(root: Path, message: str) -> None:
    warnings.warn_explicit(message, UserWarning, str(root), 0)  # warnings.warn would speak only once


def spelled(name: str) -> str:
    """A file name as the same text on every system: macOS may store é as two characters."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "replace"))


def folded(name: str) -> str:
    return spelled(name).casefold()
