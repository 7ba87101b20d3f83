"""What the library tells a person about their input, in a form that a caller can store and translate."""

from msgspec import Struct


class Message(Struct, frozen=True):
    """An English sentence with `%(name)s` places, and their values. The sentence is also its key in a catalogue."""

    template: str
    values: dict[str, str | int | float] = {}

    def __str__(self) -> str:
        return self.template % self.values


class InputError(Exception):
    """Input that cannot be used. The message gives the cause and the remedy; the caller adds the file's name."""

    def __init__(self, template: str, /, **values: str | int | float) -> None:
        super().__init__(template)
        self.message = Message(template, values)

    def __str__(self) -> str:
        return str(self.message)
