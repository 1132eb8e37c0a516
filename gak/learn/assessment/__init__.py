"""How well a model does on series that it has not seen."""
