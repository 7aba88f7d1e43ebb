"""Runs a Python inference library for the `inference` and `gpu` suites, and times it.

    inference_peer.py ENGINE DEVICE EMBEDDER RERANKER TEXTS.json

It prints its version. Each line of input is then a JSON request, answered by one line of JSON:

    {"do": "time", "work", "per_call", "batch", "seconds"}  texts done, seconds, each call's nanos
    {"do": "results", "work", "count"}                      the first texts' vectors or logits
    {"do": "fill", "leave"}                                 takes all GPU memory but so many bytes
    {"do": "free"}                                          gives that back
"""

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

Run = Callable[[list[Any], int], Any]
STOCK_EXPORTS = {"sentence-transformers/all-MiniLM-L6-v2": "Xenova/all-MiniLM-L6-v2"}


@dataclass
class Engine:
    version: str
    embed: Run
    rerank: Run


def sentence_transformers(device: str, embedder: str, reranker: str) -> Engine:
    import torch
    from sentence_transformers import CrossEncoder, SentenceTransformer

    # cuDNN's attention compiles a plan for each new length, which costs more than it saves.
    torch.backends.cuda.enable_cudnn_sdp(False)
    precision = {"dtype": torch.float16 if device == "cuda" else torch.float32}
    encoder = SentenceTransformer(embedder, device=device, model_kwargs=precision)
    scorer = CrossEncoder(
        reranker, device=device, model_kwargs=precision, activation_fn=torch.nn.Identity()
    )
    return Engine(
        f"sentence-transformers {version('sentence-transformers')} on PyTorch {version('torch')}",
        lambda texts, batch: encoder.encode(texts, batch_size=batch, show_progress_bar=False),
        lambda pairs, batch: scorer.predict(pairs, batch_size=batch, show_progress_bar=False),
    )


def export(model: str, scores: bool, folder: Path) -> str:
    """The export that the hub has, or else one made as Optimum makes them."""
    import torch
    from huggingface_hub import hf_hub_download
    from transformers import AutoModel, AutoModelForSequenceClassification

    try:
        return str(hf_hub_download(STOCK_EXPORTS.get(model, model), "onnx/model.onnx"))
    except (OSError, ValueError):
        pass
    kind = AutoModelForSequenceClassification if scores else AutoModel
    network = kind.from_pretrained(model, attn_implementation="eager", return_dict=False).eval()
    names = ["input_ids", "attention_mask", "token_type_ids"]
    sample = {name: torch.tensor([[1, 1, 0]] * 2) * (name != names[2]) for name in names}
    file = str(folder / f"export-{scores}.onnx")
    axes = {name: {0: "batch", 1: "tokens"} for name in names}
    torch.onnx.export(
        network, (), file, kwargs=sample, input_names=names, dynamic_axes=axes, dynamo=False
    )
    return file


def onnx_run(model: str, scores: bool, folder: Path) -> Run:
    import onnxruntime
    from sentence_transformers import CrossEncoder, SentenceTransformer
    from tokenizers import Tokenizer

    source = (CrossEncoder if scores else SentenceTransformer)(model, device="cpu").tokenizer
    tokenizer = Tokenizer.from_str(source.backend_tokenizer.to_str())
    tokenizer.enable_truncation(source.model_max_length)
    tokenizer.enable_padding(pad_id=source.pad_token_id)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(export(model, scores, folder), options)
    columns = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
    needed = [entry.name for entry in session.get_inputs()]

    def run(inputs: list[Any], batch: int) -> Any:
        # Sorted by length, as sentence-transformers does, so that little is padded.
        order = sorted(range(len(inputs)), key=lambda i: len(inputs[i][1] if scores else inputs[i]))
        parts = []
        for start in range(0, len(order), batch):
            encoded = tokenizer.encode_batch_fast([inputs[i] for i in order[start : start + batch]])
            feed = {n: np.array([getattr(e, columns[n]) for e in encoded]) for n in needed}
            output = session.run(None, feed)[0]
            shares = feed["attention_mask"][:, None, :].astype(np.float32)
            parts.append(output[:, 0] if scores else (shares @ output)[:, 0] / shares.sum(2))
        return np.concatenate(parts)[np.argsort(order)]

    return run


def timed(run: Run, inputs: list[Any], per_call: int, batch: int, seconds: float) -> Any:
    nanos: list[int] = []
    start = time.perf_counter()
    while time.perf_counter() - start < seconds:
        first = len(nanos) * per_call
        some = [inputs[i % len(inputs)] for i in range(first, first + per_call)]
        before = time.perf_counter_ns()
        run(some, batch)
        nanos.append(time.perf_counter_ns() - before)
    return {"done": len(nanos) * per_call, "seconds": sum(nanos) / 1e9, "nanos": nanos}


def fill_gpu(ballast: list[Any], leave: int | None) -> int:
    import torch

    ballast.clear()
    torch.cuda.empty_cache()
    if leave is not None:
        size = max(0, torch.cuda.mem_get_info()[0] - leave)
        ballast.append(torch.empty(size, dtype=torch.uint8, device="cuda"))
    return int(torch.cuda.mem_get_info()[0])


def main() -> None:
    name, device, embedder, reranker, file = sys.argv[1:]
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    answers, sys.stdout = sys.stdout, sys.stderr
    texts = json.loads(Path(file).read_text())
    if name == "onnx-export":
        folder = Path(file).parent
        engine = Engine(
            f"ONNX Runtime {version('onnxruntime')} in Python",
            onnx_run(embedder, False, folder),
            onnx_run(reranker, True, folder),
        )
    else:
        engine = sentence_transformers(device, embedder, reranker)
    works: dict[str, tuple[Run, list[Any]]] = {
        "QUERY": (engine.embed, texts["queries"]),
        "PASSAGE": (engine.embed, texts["passages"]),
        "PAIR": (engine.rerank, list(zip(texts["queries"], texts["passages"], strict=True))),
    }
    ballast: list[Any] = []
    print(engine.version, file=answers, flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        if request["do"] in ("fill", "free"):
            answer: Any = fill_gpu(ballast, request.get("leave"))
        else:
            run, inputs = works[request["work"]]
            if request["do"] == "time":
                sizes = request["per_call"], request["batch"]
                answer = timed(run, inputs, *sizes, request["seconds"])
            else:
                count = request["count"]
                answer = np.reshape(run(inputs[:count], 8), (count, -1)).tolist()
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
