"""DINOv2-small as the transformers library runs it on PyTorch. The course depends on neither."""

import numpy as np
import torch
from transformers import Dinov2Config, Dinov2Model

from lecture_engine import weights


def load(positions: np.ndarray | None = None) -> Dinov2Model:
    """The published model. With `positions`, a row for each patch, it uses those in place of its grid."""
    config = Dinov2Config(hidden_size=384, num_attention_heads=6, patch_size=14, image_size=518)
    model = Dinov2Model.from_pretrained(weights.fetch().parent, config=config).eval()
    if positions is not None:
        of_class_token = model.embeddings.position_embeddings[:, :1].detach()
        grid = torch.cat([of_class_token, torch.from_numpy(positions)[None]], dim=1)
        model.embeddings.interpolate_pos_encoding = lambda *_: grid
    return model


def forward(pixels: np.ndarray, model: Dinov2Model) -> np.ndarray:
    """The class token of each prepared image, scaled to length 1."""
    with torch.inference_mode():
        tokens = model(torch.from_numpy(pixels).permute(0, 3, 1, 2)).pooler_output
        return torch.nn.functional.normalize(tokens).numpy()
