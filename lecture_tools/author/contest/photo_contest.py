"""A contest on a folder of photos: lesson 23's methods, and photos whose names and metadata tell nothing."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from lecture_engine.photos.class_folders import scan
from lecture_lib import PretrainedFeatures, load_dataset
from lecture_tools.notebook.files import write_file

from .contest_data import ContestData, as_npz

MOST_PHOTOS = 1000
SIZE = 154  # as in lesson 23
ON_PIXELS = "nearest mean on pixels"


class PhotoData(ContestData):
    kind = "photos"
    simple_methods = ON_PIXELS, "neighbors, k = 1 on features"

    def __init__(self, folder: Path) -> None:
        count = sum(map(len, scan(folder.resolve()).values()))
        if count > MOST_PHOTOS:
            raise ValueError(f"{folder} holds {count:,} photos, and a contest can have {MOST_PHOTOS:,}")
        if not count:
            raise ValueError(f"{folder} holds no photo; give each class a subfolder of photos")
        data = load_dataset(folder, size=SIZE)
        self.X = np.concatenate([data.X_train, data.X_test])
        self.y = np.array(data.class_names)[np.concatenate([data.y_train, data.y_test])]
        self.remarks = []
        self.require_enough()
        PretrainedFeatures(SIZE).transform(self.X)  # Once for all, so that every method finds them cached.

    def methods(self) -> dict[str, dict[str, Any]]:
        models = {
            "nearest mean": "NearestMean()",
            "neighbors, k = 1": "KNearestNeighbors(1)",
            "neighbors, k = 5": "KNearestNeighbors(5)",
            "LDA": 'GaussianBayes("full", shared=True, ridge=Z.var(axis=0).mean())',
        }
        methods = {ON_PIXELS: {"model": "NearestMean()", "on_pixels": True}}
        for name, model in models.items():
            methods[f"{name} on features"] = {"model": model, "on_pixels": False}
        return methods

    def write(self, folder: Path, name: str, public: np.ndarray, hidden: np.ndarray) -> dict[str, Any]:
        paths = {"public_path": f"{name}-examples", "hidden_path": f"{name}-hidden/hidden-photos.npz"}
        for number, position in enumerate(public, 1):
            content = io.BytesIO()
            Image.fromarray(self.X[position]).save(content, "png")
            write_file(
                folder / paths["public_path"] / self.y[position] / f"{number:04}.png", content.getvalue()
            )
        write_file(folder / paths["hidden_path"], as_npz({"X": self.X[hidden], "y": self.y[hidden]}))
        return paths
