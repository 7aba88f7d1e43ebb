"""Writes the tests' expected results, as sentence-transformers computes them.

It also makes two tiny XLM-RoBERTa models with random weights, since real ones take a gigabyte.
Run it from the module's folder, with sentence-transformers installed.
"""

import json
import string
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import (
    XLMRobertaConfig,
    XLMRobertaForSequenceClassification,
    XLMRobertaModel,
    XLMRobertaTokenizer,
)

RESOURCES = Path("src/test/resources")
QUERY = "how do gannets catch fish"
TEXTS = [
    QUERY,
    "Gannets dive into the sea from a height and chase fish under water.",
    "Die Basstölpel brüten auf Helgoland, 北京 ist weit weg 🐦",
    "Interest rates rose again in March. " * 9 + "Savers were pleased.",
]
PAST_EVERY_LIMIT = "the tide came in and went out " * 100


def make_tiny(folder, architecture):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "▁", *string.ascii_letters]
    config = XLMRobertaConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=514,
        type_vocab_size=1,
        num_labels=1,
        layer_norm_eps=1e-5,
        initializer_range=0.2,
    )
    model = architecture(config).eval()
    for name, tensor in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(tensor, std=0.2)
    model.half().save_pretrained(folder)
    XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces]).save_pretrained(folder)
    return str(folder)


def embeddings(name, path, query_prefix, passage_prefix):
    model = SentenceTransformer(path, device="cpu").float()
    cases = [("QUERY", query_prefix, QUERY)]
    cases += [("PASSAGE", passage_prefix, text) for text in [*TEXTS[1:], PAST_EVERY_LIMIT]]
    for use, prefix, text in cases:
        vector = [round(float(value), 4) for value in model.encode(prefix + text)]
        yield {"model": name, "use": use, "text": text, "vector": vector}


def logits(name, path):
    model = CrossEncoder(path, device="cpu", activation_fn=torch.nn.Identity()).float()
    for text in TEXTS[1:]:
        logit = round(float(model.predict([(QUERY, text)])[0]), 4)
        yield {"model": name, "query": QUERY, "text": text, "logit": logit}


def main():
    torch.manual_seed(1)
    embedder = RESOURCES / "tiny-embedder"
    make_tiny(embedder, XLMRobertaModel)
    (embedder / "1_Pooling").mkdir(exist_ok=True)
    settings = {
        "1_Pooling/config.json": {"embedding_dimension": 32, "pooling_mode": "cls"},
        "sentence_bert_config.json": {"max_seq_length": 128, "do_lower_case": True},
        "config_sentence_transformers.json": {"prompts": {"query": "ask ", "document": "tell "}},
        "modules.json": [
            {"name": kind, "path": path, "type": f"sentence_transformers.models.{kind}"}
            for kind, path in [("Transformer", ""), ("Pooling", "1_Pooling")]
        ],
    }
    for file, content in settings.items():
        (embedder / file).write_text(json.dumps(content) + "\n")
    reranker = make_tiny(RESOURCES / "tiny-reranker", XLMRobertaForSequenceClassification)

    rows = [*embeddings("tiny-embedder", str(embedder), "ask ", "tell ")]
    for name, prefixes in {
        "sentence-transformers/all-MiniLM-L6-v2": ("", ""),
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": ("", ""),
        "intfloat/e5-small-v2": ("query: ", "passage: "),
    }.items():
        rows += embeddings(name, name, *prefixes)
    rows += logits("tiny-reranker", reranker)
    rows += logits("cross-encoder/ms-marco-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2")
    lines = [json.dumps(row, separators=(",", ":")) + "\n" for row in rows]
    (RESOURCES / "references.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
