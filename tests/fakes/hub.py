"""The Hugging Face hub on loopback, and a model of random weights that is small enough to convert in a test."""

import hashlib
import json

import numpy as np
from aiohttp import web

NAME, COMMIT = "invented/tiny", "0" * 40
WIDTH = 64


def tiny_model():
    """Its files. Its tokens are single bytes, in the alphabet that byte-level tokenizers use for them."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    letters = [*map(chr, printable), *(chr(256 + number) for number in range(256 - len(printable)))]
    vocabulary = {token: number for number, token in enumerate([*letters, "Ġt"])}
    end = {"id": len(vocabulary), "content": "<|endoftext|>", "special": True}
    config = {
        "model_type": "llama",
        "vocab_size": len(vocabulary) + 1,
        "eos_token_id": end["id"],
        "max_position_embeddings": 8192,
        "num_hidden_layers": 1,
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_attention_heads": 2,
        "num_key_value_heads": 2,
        "rms_norm_eps": 1e-5,
        "rope_theta": 10000.0,
    }
    matrices = [
        *(f"self_attn.{each}_proj" for each in "qkvo"),
        *(f"mlp.{each}_proj" for each in ("gate", "up", "down")),
    ]
    shapes = {"model.embed_tokens.weight": (config["vocab_size"], WIDTH), "model.norm.weight": (WIDTH,)}
    shapes |= {f"model.layers.0.{name}.weight": (WIDTH, WIDTH) for name in matrices}
    shapes |= {f"model.layers.0.{name}_layernorm.weight": (WIDTH,) for name in ("input", "post_attention")}
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(
            {"model": {"vocab": vocabulary, "merges": ["Ġ t"]}, "added_tokens": [end]}
        ).encode(),
        "model.safetensors": _safetensors(shapes),
    }


def _safetensors(shapes):
    chance, header, data = np.random.default_rng(1), {}, b""
    for name, shape in shapes.items():
        values = (chance.normal(0, 0.1, shape).astype(np.float32).view(np.uint32) >> 16).astype(np.uint16).tobytes()
        header[name] = {"dtype": "BF16", "shape": shape, "data_offsets": [len(data), len(data) + len(values)]}
        data += values
    written = json.dumps(header).encode()
    return len(written).to_bytes(8, "little") + written + data


class FakeHub:
    def __init__(self, background):
        self.files, self.downloads, self.damages = tiny_model(), [], False
        routes = [
            web.get("/api/models/{name:.+}", self._about),
            web.get("/{name:.+}/resolve/{commit}/{file}", self._file),
        ]
        self.url = background.serve(routes)

    async def _about(self, request):
        if request.match_info["name"] != NAME:
            return web.json_response({"error": "Repository not found"}, status=404)
        return web.json_response({"id": NAME, "sha": COMMIT, "siblings": [{"rfilename": name} for name in self.files]})

    async def _file(self, request):
        name = request.match_info["file"]
        content, start = self.files[name], request.http_range.start or 0
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Repo-Commit": COMMIT}
        if request.method == "GET":
            self.downloads.append((name, start))
        body = content[::-1] if self.damages else content
        return web.Response(body=body[start:], status=206 if start else 200, headers=headers)
