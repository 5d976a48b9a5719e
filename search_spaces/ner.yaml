# The all-round search for entities. Rates range around those that suit the encoder.
preset: bert-crf
trials: 12
search:
  encoder_lr: {factor: 2.5}
  head_lr: {factor: 3}
  rdrop_alpha: [0, 1, 4]
  batch_size: [16, 32]
  dropout: [0.1, 0.2]
  frozen_layers: [3, 6, 8]
