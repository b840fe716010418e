"""What a run has to say beside its result. Each kind of notice is declared where it is raised."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class NoticeKind:
    """A kind of notice, with a code for scripts and rules for when it is shown."""

    # What scripts match on.
    code: str
    # Someone should hear of it even from a quiet job: doubtful input, or edges that moved.
    when_quiet: bool = field(default=False, compare=False)
    # The table says the same, so it is not repeated beside one.
    in_table: bool = field(default=False, compare=False)
    # The few words that sum it up when several groups have it. Default: the first one's message.
    in_groups: str = field(default="", compare=False)

    def says(self, message: str, detail: str = "", prices: tuple[float, ...] = ()) -> "Notice":
        """Make a notice of this kind."""
        return Notice(self, message, detail, prices)


@dataclass(frozen=True)
class Notice:
    """One message for the user, which does not stop the run."""

    kind: NoticeKind
    message: str
    # Examples with line numbers. They depend on row order, so they stay out of band files.
    detail: str = field(default="", compare=False)
    # Prices that the message is about, whose lines belong in `detail`.
    prices: tuple[float, ...] = field(default=(), compare=False)

    @property
    def code(self) -> str:
        """The code that scripts match on, since the wording of a message may change."""
        return self.kind.code

    def to_dict(self) -> dict[str, str]:
        """Give the code and the message, which are all that a band file keeps."""
        return {"code": self.code, "message": self.message}

    @classmethod
    def from_dict(cls, saved: dict[str, str]) -> "Notice":
        """Restore a notice from a band file."""
        return NoticeKind(saved["code"]).says(saved["message"])
