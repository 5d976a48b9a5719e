"""Two transformers pipelines on sentences that are already split. It prints sentences a second.

    python benchmarks/peers/pipelines.py ENCODER SENTENCES.json

`plain` is batches of 32 in the reports' order. `tuned` sorts the whole pile by length first, which
no server could, and takes bf16 where the hardware has it.
"""

import json
import sys
import time
from pathlib import Path

import torch
import transformers as hf

BATCH = 32


def rate(encoder: str, sentences: list[str], dtype: str) -> float:
    tokenizer = hf.AutoTokenizer.from_pretrained(encoder, model_max_length=512)
    tagger = hf.AutoModelForTokenClassification.from_pretrained(
        encoder, id2label={0: "O", 1: "B-X", 2: "I-X"}, dtype=dtype
    )
    # Its head is untrained. It is made to find nothing, which is the least work for the pipeline.
    tagger.classifier.bias.data[0] = 100
    classifier = hf.AutoModelForSequenceClassification.from_pretrained(encoder, dtype=dtype)
    entities = hf.pipeline("ner", tagger, tokenizer=tokenizer, aggregation_strategy="simple")
    causes = hf.pipeline("text-classification", classifier, tokenizer=tokenizer, truncation=True)
    for pile in (sentences[:BATCH], sentences):
        began = time.perf_counter()
        entities(pile, batch_size=BATCH)
        causes(pile, batch_size=BATCH)
    return len(sentences) / (time.perf_counter() - began)


if __name__ == "__main__":
    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    # As faultlens does: cuDNN's attention builds a plan for each shape of batch.
    torch.backends.cuda.enable_cudnn_sdp(False)
    encoder, sentences = sys.argv[1], json.loads(Path(sys.argv[2]).read_bytes())
    half = torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported()
    rates = {
        "plain": rate(encoder, sentences, "float32"),
        "tuned": rate(encoder, sorted(sentences, key=len), "bfloat16" if half else "float32"),
    }
    print(json.dumps(rates))
