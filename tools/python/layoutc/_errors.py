"""The exceptions. The extension module raises them by these names."""


class Error(Exception):
    """The base of this package's exceptions."""


class SchemaError(Error):
    """A schema cannot be loaded. The text shows each fault with its lines of YAML."""


class LevelError(Error, AttributeError):
    """A field is rated below the minimum level that its format was loaded with."""


class DataError(Error, ValueError):
    """A file cannot be read, or a value cannot be written."""

    kind: str
    """``OtherFormat``, ``Unsupported``, ``OutOfRange``, ``Invalid``, ``Limit`` or ``DoesNotFit``."""
    path: str
    """Where, such as ``textures[4].name_offset``. It is empty for the file as a whole."""
    offset: int | None
    """Where in the file, for an error in reading."""

    def __init__(self, text: str, kind: str, path: str, offset: int | None) -> None:
        super().__init__(text, kind, path, offset)
        self.kind, self.path, self.offset = kind, path, offset

    def __str__(self) -> str:
        return str(self.args[0])
