"""scikit-learn's face on a model: parameters, `fit`, and the fitted attributes."""
