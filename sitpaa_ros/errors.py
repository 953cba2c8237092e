"""The error for what a user can put right."""


class InputError(ValueError):
    """A bad file, setting or device. The message is one line that names the place and the cause."""
