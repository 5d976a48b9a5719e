# The all-round search for causal sentences. Rates range around those that suit the encoder.
preset: bert
trials: 12
search:
  encoder_lr: {factor: 2.5}
  head_lr: {factor: 3}
  rdrop_alpha: [0, 1]
  batch_size: [16, 32]
  frozen_layers: [3, 6, 8]
