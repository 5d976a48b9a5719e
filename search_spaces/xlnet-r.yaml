# XLNet-Transformer-R, with k over the paper's range.
preset: xlnet-r
trials: 16
search:
  encoder_lr: {factor: 3}
  head_lr: {factor: 3}
  rdrop_alpha: {low: 0.3, high: 5, log: true}
  relative_k: {low: 1, high: 15}
