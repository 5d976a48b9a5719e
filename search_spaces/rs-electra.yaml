# RS-ELECTRA-BiLSTM-CRF. Multiples that give the same SwiGLU width count as one choice.
preset: rs-electra
trials: 16
search:
  encoder_lr: {factor: 3}
  head_lr: {factor: 3}
  rdrop_alpha: [0, 1, 4]
  swiglu_multiple: [256, 384, 640, 1536]
