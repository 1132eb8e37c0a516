"""An error that says which parameter would mend it."""


class ParameterError(ValueError):
    """A kernel cannot work on these series at this value of `parameter`, such as "sigma"."""

    def __init__(self, message: str, parameter: str = "") -> None:
        super().__init__(message)
        self.parameter = parameter
