"""The pipeline over recorded footage, and its scores against labels."""
