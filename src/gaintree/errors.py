"""The one error that bad input raises."""


class GaintreeError(ValueError):
    """Input that cannot be used. The message is one line that names the cause and the cure."""
