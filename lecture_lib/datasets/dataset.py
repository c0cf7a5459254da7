"""A labeled data set, split into a training and a test set."""

from dataclasses import dataclass, replace

import numpy as np

from lecture_engine.inputs import whole_number


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Examples and labels 0…C−1. Images are uint8, N × height × width × channels."""

    name: str
    X_train: np.ndarray
    y_train: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    class_names: tuple[str, ...]
    notes: tuple[str, ...] = ()

    def subset(self, *, train: int | None = None, test: int | None = None, classes: int = 10) -> "Dataset":
        """At most the first `train` and `test` examples, of at most the `classes` largest classes."""
        data = self._largest(whole_number(classes, "classes", 2))
        notes = list(data.notes)
        for kind, limit, y in ("train", train, data.y_train), ("test", test, data.y_test):
            if limit is not None and whole_number(limit, kind, 1) < len(y):
                notes.append(
                    f"the first {limit:,} of {len(y):,} {kind.replace('train', 'training')} examples"
                )
        X_train, y_train = data.X_train[:train].copy(), data.y_train[:train]  # Copies let the rest be freed.
        X_test, y_test = data.X_test[:test].copy(), data.y_test[:test]
        return Dataset(data.name, X_train, y_train, X_test, y_test, data.class_names, tuple(notes))

    def _largest(self, n: int) -> "Dataset":
        if len(self.class_names) <= n:
            return self
        sizes = np.bincount(np.concatenate([self.y_train, self.y_test]))
        kept = np.sort(np.argsort(-sizes, kind="stable")[:n])
        train, test = np.isin(self.y_train, kept), np.isin(self.y_test, kept)
        return replace(
            self,
            X_train=self.X_train[train],
            y_train=np.searchsorted(kept, self.y_train[train]),
            X_test=self.X_test[test],
            y_test=np.searchsorted(kept, self.y_test[test]),
            class_names=tuple(self.class_names[c] for c in kept),
            notes=(*self.notes, f"the {n} largest of {len(self.class_names)} classes"),
        )

    def __repr__(self) -> str:
        shape = "×".join(map(str, self.X_train.shape[1:]))
        summary = (
            f"{self.name}: {len(self.y_train):,} training and {len(self.y_test):,} test examples "
            f"of shape {shape}, in {len(self.class_names)} classes"
        )
        return summary + (f"\nThis is a subset: {'; '.join(self.notes)}." if self.notes else "")
