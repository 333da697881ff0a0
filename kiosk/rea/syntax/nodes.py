"""The syntax tree of a file. Offsets count characters from the file's start."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Text:
    text: str
    mono: bool = False


@dataclass(slots=True)
class Mark:
    """A `_`, `*` or `**`. One that finds no partner is printed as it stands."""

    text: str
    opens: bool | None = None


@dataclass(slots=True)
class LineEnd:
    pass


@dataclass(slots=True)
class BlankLine:
    pass


@dataclass(slots=True)
class LineStart:
    """An alignment, quote or speaker prefix."""

    align: str = ""
    indent: int = 0
    quote: int = 0
    speaker: str | None = None


@dataclass(slots=True)
class Heading:
    level: int
    words: str
    title: list["Node"]
    offset: int


@dataclass(slots=True)
class Anchor:
    name: str
    offset: int


@dataclass(slots=True)
class Rule:
    level: int


@dataclass(slots=True)
class CodeBlock:
    text: str


@dataclass(slots=True)
class Link:
    """`[label > target]`, which is a footnote or a hint if the target starts with `^` or `*`."""

    label: list["Node"]
    target: str
    offset: int


@dataclass(slots=True)
class Media:
    sign: str
    caption: str
    source: str
    options: str
    offset: int
    options_offset: int


@dataclass(slots=True)
class Mention:
    card: str
    offset: int


@dataclass(slots=True)
class Variation:
    mode: str
    alternatives: list[list["Node"]]


@dataclass(slots=True)
class Divert:
    """`-> target` or `->-> target`. A tunnel with no target is the way back from one."""

    target: str
    tunnel: bool
    offset: int


@dataclass(slots=True)
class Gate:
    target: str
    offset: int


@dataclass(slots=True)
class Property:
    """An older `key: value` line in a definition."""

    key: str
    value: str
    offset: int


@dataclass(slots=True)
class Command:
    """Anything else in braces. `source` is all of it but the braces and a closing `begin`."""

    name: str
    source: str
    offset: int
    body: list["Node"] | None = None
    properties: list[Property] = field(default_factory=list)
    indent: int = 0
    alone: bool = False
    """Whether it has its line to itself."""
    once: bool = False
    is_body_in_head: bool = False
    """Whether its body is written as `content=`."""
    counted_as: str | None = None
    """The `name=` under which the story can read how often it has run."""

    @property
    def rest(self) -> str:
        return self.source.lstrip()[len(self.name) :]

    @property
    def rest_offset(self) -> int:
        return self.offset + 1 + len(self.source) - len(self.rest)


@dataclass(slots=True)
class Choice:
    """A choice's line up to the end of its label. What follows is its branch."""

    level: int
    sticky: bool
    offset: int
    indent: int
    hidden: bool = False
    conditions: list[Command] = field(default_factory=list)
    before: list["Node"] = field(default_factory=list)
    label: list["Node"] = field(default_factory=list)
    source: str = ""


@dataclass(slots=True)
class Gather:
    """A leading dash, which is prose or a rule unless a group of choices is open."""

    level: int
    otherwise: "Text | Rule"


Node = (
    Text
    | Mark
    | LineEnd
    | BlankLine
    | LineStart
    | Heading
    | Anchor
    | Rule
    | CodeBlock
    | Link
    | Media
    | Mention
    | Variation
    | Divert
    | Gate
    | Command
    | Choice
    | Gather
)
