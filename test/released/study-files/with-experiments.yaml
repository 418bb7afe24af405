# The entries that the manual of 41841bd adds, for the runs of media/example/training.
version: 1
in-domain: val
direction: higher
runs:
  - match: 'mlp-*'
    analysis: { experiment: dense }
  - match: 'cnn-*'
    analysis: { experiment: convolutional }
claims:
  - { better: cnn-128, than: cnn-32, on: noise, at: end }
