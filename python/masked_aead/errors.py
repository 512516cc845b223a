"""Why sealed data is refused."""


class InvalidTag(Exception):
    """The data does not verify."""

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class WrongKeyOrContext(InvalidTag):
    """The key, the context or the suite is not the message's. A damaged header looks the same."""


class Truncated(InvalidTag):
    """The message ends before its last chunk, as one does whose writer was not closed."""


class Altered(InvalidTag):
    """Chunk number `index` was changed or moved, or the message was cut or extended inside it."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message, index)
        self.index = index


class UnknownKey(InvalidTag):
    """The record names the key `id`, which the ring lacks."""

    def __init__(self, message: str, id: int) -> None:
        super().__init__(message, id)
        self.id = id
