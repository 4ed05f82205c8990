"""The audit: what stands in the way of a GPU, found in the binaries and with no GPU at hand."""
