"""A report as one HTML page, for a colleague who has neither the data nor GAK Lab."""
