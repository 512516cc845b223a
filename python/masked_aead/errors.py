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
    """Chunk or cell number `index` was changed or moved, or the message was cut or extended inside it."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message, index)
        self.index = index


class UnknownKey(InvalidTag):
    """The record names the key `id`, which the ring lacks."""

    def __init__(self, message: str, id: int) -> None:
        super().__init__(message, id)
        self.id = id


class RekeyIncomplete(Exception):
    """`rekey` has sealed `rewritten` files again, and left those in `failures`, each with its error, as they were."""

    def __init__(self, rewritten: int, failures: dict[str, Exception]) -> None:
        super().__init__(rewritten, failures)
        self.rewritten = rewritten
        self.failures = failures

    def __str__(self) -> str:
        lines = [f"  {path}: {str(error).removeprefix(f'{path}: ')}" for path, error in self.failures.items()]
        return "\n".join([f"{self.rewritten} files were sealed again, but not these, so keep the old keys:", *lines])
