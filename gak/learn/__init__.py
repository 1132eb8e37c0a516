"""Learning from series. model.py says what a model is, and estimators/ is what users call."""

from gak import migrations

migrations.register_old_modules()
