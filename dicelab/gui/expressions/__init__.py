"""The Any dice tab: the expression field, the gallery and comparisons."""
