"""The covariance-descriptor model."""
