# The three encoders of the LERCause paper. With --encoder, they are all that one.
preset: bert
trials: 12
search:
  preset: [bert, biobert, scibert]
  encoder_lr: {factor: 3}
  head_lr: {factor: 3}
  rdrop_alpha: [0, 1, 4]
