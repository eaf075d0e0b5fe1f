"""The stores and signals that the features share."""
