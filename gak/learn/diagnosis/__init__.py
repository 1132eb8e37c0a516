"""What would make an automatic model better."""
