"""Features from a network that others have trained (lesson 23): DINOv2-small, in plain NumPy.

The network is a vision transformer (Oquab et al., 2023). It describes each patch of an image by 384
numbers, called a token. Twelve layers improve the tokens. One more token, the class token, belongs to no
patch: it collects from the others, and becomes the features of the image. Read from `forward` downward.

Z holds the tokens of a batch, as images × tokens × 384. All numbers are float32. A line such as `s /= 8`
means `s = s / 8`, and is faster because it needs no new array.
"""

import inspect
import sys
from typing import Any, Self

import numpy as np
import PIL
from PIL import Image, ImageOps

from lecture_engine import weights
from lecture_engine.feature_cache import describe_once
from lecture_engine.inputs import as_images, whole_number
from lecture_engine.weights import Layer, Linear, Network

from .estimator import Estimator

PATCH = 14  # The side of a patch, in pixels.
HEAD = 64  # Each attention head works on 64 of a token's numbers, so there are six heads.
# The mean and the standard deviation of red, green and blue that the network was trained to expect.
MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
SPREAD = 255 * np.array([0.229, 0.224, 0.225], np.float32)
LARGEST_SIZE = 518  # The network has seen no larger images.
TOKENS_PER_BATCH = 1000  # Enough for fast matrix products, and few enough for the processor's cache.


def forward(pixels: np.ndarray, network: Network, positions: np.ndarray) -> np.ndarray:
    """The forward pass: from N prepared images to N rows of features, each of length 1."""
    Z = linear(cut(pixels), network.patches) + positions
    class_tokens = np.tile(network.class_token, (len(Z), 1, 1))
    Z = np.concatenate([class_tokens, Z], axis=1)

    for layer in network.layers:
        normalized = normalize(Z)
        asking = normalized
        if layer is network.layers[-1]:  # From here on, we need only the class token.
            Z, asking = Z[:, :1], normalized[:, :1]
        Z += attention(asking, normalized, layer)
        Z += small_network(normalize(Z), layer)

    features = normalize(Z[:, 0]) * network.final_scale + network.final_shift
    return features / np.linalg.norm(features, axis=1, keepdims=True)


def cut(pixels: np.ndarray) -> np.ndarray:
    """Cut each image into patches that do not overlap: images × patches × (14 · 14 · 3)."""
    N, side = len(pixels), pixels.shape[1] // PATCH
    grid = pixels.reshape(N, side, PATCH, side, PATCH, 3).swapaxes(2, 3)
    return grid.reshape(N, side * side, -1)


def attention(asking: np.ndarray, tokens: np.ndarray, layer: Layer) -> np.ndarray:
    """softmax(Q Kᵀ / √64) V: each asking token takes a weighted average over the tokens of its image."""
    Q = split_heads(linear(asking, layer.query))
    K = split_heads(linear(tokens, layer.key))
    V = split_heads(linear(tokens, layer.value))
    scores = K @ Q.mT  # A column for each query, because NumPy sums faster down a column.
    scores /= HEAD**0.5
    averages = softmax_of_columns(scores).mT @ V
    side_by_side = averages.swapaxes(1, 2).reshape(asking.shape)
    return linear(side_by_side, layer.join)


def split_heads(Z: np.ndarray) -> np.ndarray:
    """From images × tokens × 384 to images × 6 heads × tokens × 64."""
    return Z.reshape(*Z.shape[:2], -1, HEAD).swapaxes(1, 2)


def softmax_of_columns(s: np.ndarray) -> np.ndarray:
    """Lesson 06's softmax. It overwrites s."""
    s -= s.max(axis=-2, keepdims=True)
    np.exp(s, out=s)
    s /= s.sum(axis=-2, keepdims=True)
    return s


def small_network(Z: np.ndarray, layer: Layer) -> np.ndarray:
    """Lesson 16's network with one hidden layer, applied to each token on its own."""
    hidden = linear(Z, layer.hidden)
    for a in hidden:  # One image at a time fits in the processor's cache.
        a *= gaussian_area(a)  # a · Φ(a) is called GELU. It is a ReLU with a rounded corner.
    return linear(hidden, layer.output)


@np.errstate(over="ignore")  # Far to the left, 1 / (1 + ∞) rightly gives 0.
def gaussian_area(a: np.ndarray) -> np.ndarray:
    """Lesson 07's Φ(a), to within 0.0002, as 1 / (1 + exp(−1.5976 a − 0.070566 a³))."""
    e = a * a
    e *= -0.070566
    e -= 1.5976
    e *= a
    np.exp(e, out=e)
    e += 1
    return np.divide(1, e, out=e)


def normalize(Z: np.ndarray) -> np.ndarray:
    """Give the numbers of each token mean 0 and variance 1, as lesson 17 did for each patch."""
    Z = Z - Z.mean(axis=-1, keepdims=True)
    variance = np.vecdot(Z, Z)[..., None] / Z.shape[-1]
    Z /= np.sqrt(variance + 1e-6)
    return Z


def linear(Z: np.ndarray, step: Linear) -> np.ndarray:
    """Wz + b for every token z, in one matrix product."""
    scores = Z.reshape(-1, Z.shape[-1]) @ step.W.T
    scores += step.b
    return scores.reshape(*Z.shape[:-1], -1)


def prepare(images: np.ndarray, size: int) -> np.ndarray:
    """The central square of each uint8 image, in color, at size × size pixels, and standardized."""
    colored = np.broadcast_to(images, (*images.shape[:3], 3))
    squares = [ImageOps.fit(Image.fromarray(x), (size, size), Image.Resampling.BICUBIC) for x in colored]
    return (np.array(squares) - MEAN) / SPREAD


def resize_positions(positions: np.ndarray, side: int) -> np.ndarray:
    """The network knows a 37×37 grid of positions. Resize it like a picture, to a row for each patch."""
    planes = [Image.fromarray(plane) for plane in positions.transpose(2, 0, 1)]
    resized = [plane.resize((side, side), Image.Resampling.BICUBIC) for plane in planes]
    return np.array(resized).reshape(len(planes), side * side).T.copy()


class PretrainedFeatures(Estimator):
    """Describes an image by 384 numbers, with the network DINOv2-small. It needs no training.

    Each image is cropped to its central square and resized to `size` × `size` pixels, where `size` is a
    multiple of 14. A larger size shows the network more detail, and takes longer. The first use downloads
    the weights (88 MB). The object itself holds only `size`, so a saved copy is small.
    """

    def __init__(self, size: int = 154) -> None:
        self.size = size
        self._check_options()

    def transform(self, X: Any) -> np.ndarray:
        """N×384 features in float32, for a stack of gray or color images with values 0…255.

        Each row has length 1. The features of larger stacks are cached on disk, and computed only once.
        """
        self._check_options()
        images, network, side = as_images(X), weights.load(), self.size // PATCH
        positions = resize_positions(network.positions, side)

        def describe(batch: np.ndarray) -> np.ndarray:
            return forward(prepare(batch, self.size), network, positions)

        batch_size = max(1, TOKENS_PER_BATCH // side**2)
        return describe_once(describe, images, recipe=self._recipe(), batch_size=batch_size)

    def train(self, X: Any = None, y: Any = None) -> Self:
        """Does nothing, since the network is trained already. A `Pipeline` calls it all the same."""
        return self

    def _recipe(self) -> bytes:
        """All that the features depend on, besides the image. If you edit this file, the cache notices."""
        code = inspect.getsource(sys.modules[__name__]) + inspect.getsource(weights)
        return f"{self.size} {PIL.__version__} {code}".encode()

    def _check_options(self) -> None:
        size = whole_number(self.size, "size", PATCH)
        if size % PATCH or size > LARGEST_SIZE:
            raise ValueError(
                f"size must be a multiple of {PATCH} up to {LARGEST_SIZE}, such as 154 or 224; got {size}"
            )

    def __sklearn_is_fitted__(self) -> bool:
        return True
