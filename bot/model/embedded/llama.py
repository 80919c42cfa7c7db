"""llama.cpp: loading a model, reading the prompt's prefix once, and completing under a grammar."""

import os
from hashlib import sha256
from pathlib import Path
from typing import Any

import httpx2

from bot.model.embedded import weights
from bot.model.embedded.runtime import Completion, Progress, Unavailable
from bot.model.embedded.weights import Report, Source, Weights
from store.engine.tables import Json

CONTEXT_TOKENS = 4096
MOST_THREADS = 8
LINES_A_STEP = 8


def load_library() -> Any:
    # Before the import: threads that spin while they wait make a busy machine six times slower.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        import xllamacpp
    except ImportError as error:
        if "libgomp" in str(error):
            raise Unavailable(
                "The embedded model needs the system library libgomp: install it (apt install libgomp1), and try again."
            ) from None
        raise Unavailable(
            f"The embedded model's library did not load ({error}): install Simsar again, or set OPENAI_API_KEY."
        ) from None
    return xllamacpp


class Llama:
    def __init__(self, model: Weights, source: Source, private: Path) -> None:
        self._model, self._folder, self._prefix = model, source.folder, ""
        library = load_library()
        # The library always listens. A socket in a folder that is ours alone keeps other local users out.
        socket = private / "llama.sock"
        options = library.CommonParams()
        options.model.path, options.hostnames = str(model.file), [str(socket)]
        options.slot_save_path = f"{source.folder}/"
        options.n_ctx, options.n_parallel, options.cache_ram_mib = CONTEXT_TOKENS, 1, 0
        options.warmup = options.fit_params = False
        options.cpuparams.n_threads = options.cpuparams_batch.n_threads = min(weights.cores(), MOST_THREADS)
        options.flash_attn_type = library.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED  # Slower on a CPU.
        # The weights are repacked as they load, so mapping the file would keep them in memory twice.
        options.load_mode = library.llama_load_mode.LLAMA_LOAD_MODE_NONE
        try:
            self._server = library.Server(options)
        except RuntimeError:
            raise Unavailable(
                f"{model.file} is damaged, or is not a model that llama.cpp can run: {source.way_out}"
            ) from None
        self._http = httpx2.Client(
            transport=httpx2.HTTPTransport(uds=str(socket)), base_url="http://llama", timeout=None
        )

    def read_prefix(self, prefix: str, report: Report) -> None:
        """What the model makes of it is kept on disk, for as long as the model and the tools stay the same."""
        self._prefix = prefix
        saved = (
            f"{sha256(f'{self._model.digest}{load_library().__version__}{prefix}'.encode()).hexdigest()[:16]}.prefix"
        )
        if (self._folder / saved).exists() and self._slot("restore", saved):
            return
        lines = prefix.splitlines(keepends=True)
        for end in range(0, len(lines) + LINES_A_STEP, LINES_A_STEP):
            if end:
                self._completion({"prompt": "".join(lines[:end]), "n_predict": 0})
            report(Progress("Learning the tools", min(end, len(lines)), len(lines)))
        for old in self._folder.glob("*.prefix"):
            old.unlink()
        if self._slot("save", "unfinished.prefix"):  # With no room for it, the next start is only slower.
            (self._folder / "unfinished.prefix").replace(self._folder / saved)

    def complete(self, text: str, grammar: str) -> Completion:
        answer = self._completion({"prompt": self._prefix + text, "grammar": grammar, "n_predict": 16, "n_probs": 1})
        timings = answer["timings"]
        return Completion(
            answer["content"],
            input_tokens=timings["cache_n"] + timings["prompt_n"],
            cached_tokens=timings["cache_n"],
            output_tokens=timings["predicted_n"],
            logprob=sum(each["logprob"] for each in answer["completion_probabilities"] if each["token"]),
        )

    def _completion(self, request: Json) -> Json:
        response = self._http.post("/completion", json=request | {"temperature": 0, "cache_prompt": True})
        if response.is_error:
            raise Unavailable(
                f"{self._model.file} could not complete a prompt ({response.status_code}): use another model."
            )
        return dict(response.json())

    def _slot(self, action: str, file: str) -> bool:
        return self._http.post("/slots/0", params={"action": action}, json={"filename": file}).is_success
