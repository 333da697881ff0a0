"""The compiler's working state, which each construct's compiler writes through."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any
from zlib import crc32

from kiosk.rea import instructions as op
from kiosk.rea import limits
from kiosk.rea.definitions import CardDefinition, Handler
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Constant, Expression, Template, Variable
from kiosk.rea.instructions import Break, Extent, Instruction, JumpTarget, Leave, Routine, Style
from kiosk.rea.program import AssetKind, AssetUse, Program
from kiosk.rea.source import Position, SourceFile
from kiosk.rea.syntax.arguments import Arguments, Attribute, parse_arguments
from kiosk.rea.syntax.expression_parser import LEXICAL, ExpressionError, Scope, parse_expression
from kiosk.rea.syntax.lexical import STRING, unquote
from kiosk.rea.syntax.nodes import Command, Heading, Media, Node, Property
from kiosk.rea.syntax.passages import PLACEHOLDER, Passage, mistake_in_template, with_passages
from kiosk.rea.syntax.signatures import SIGNATURES
from kiosk.rea.syntax.weave import JOINING_BLOCKS, Group, is_silent, weave
from kiosk.rea.translator import SourceText, TextKind, Translator, is_file_name

Compile = Callable[["Emitter", Any], object]

_DOTLESS = re.compile(r"\s*[^\s.]+\s*")
_KEY_AND_TWO_SIGNS = re.compile(r"[\w-]+\s*==")
_PLAIN = Style()


@dataclass(slots=True)
class Context:
    """Where in a routine the compiler stands."""

    routine: Routine
    scope: Scope
    style: Style = _PLAIN
    section: str = ""
    ordinals: dict[str, int] = field(default_factory=dict)
    loops: list[tuple[JumpTarget, JumpTarget]] = field(default_factory=list)
    """For each open loop, where `{continue}` and `{break}` go."""
    content: int = 0
    """How many instructions so far do something that a section can be said to hold."""
    has_prose: bool = False
    conditionals: int = 0
    may_merge: bool = False
    """Whether the next instruction is reached only from the last, so that they can be joined."""
    card: CardDefinition | None = None
    hook_subject: tuple[str, str] | None = None
    zone: str | None = None
    state: tuple[str, str] | None = None
    """The state machine, and its state."""
    together: str | None = None
    """The command for several readers that this stands in."""
    lock: Extent | None = None
    is_past_opening: bool = False
    """Whether anything but a title and `{set}`s has come."""


@dataclass
class DeferredChecks:
    """What can be checked only when every file has been read."""

    expressions: list[Expression] = field(default_factory=list)
    whens: list[Expression] = field(default_factory=list)
    fragments: list[tuple[Routine, Routine]] = field(default_factory=list)
    """Each with the routine that it stands in."""
    uses: list[tuple[str, str, Position]] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)
    targets: set[str] = field(default_factory=set)
    screen_events: set[str] = field(default_factory=set)
    """Those of buttons and verbs, which no device supplies."""
    overridden: set[str] = field(default_factory=set)
    """The presets whose default `{set}` has been met."""
    card_arguments: list[tuple[CardDefinition, Arguments]] = field(default_factory=list)
    required_devices: list[Attribute] = field(default_factory=list)
    named_handlers: list[tuple[Handler, str]] = field(default_factory=list)
    """Those that take any value and have a `name`, which may have been meant as the value."""


class Emitter:
    """Appends one file's instructions to the program, and reports the file's mistakes."""

    def __init__(
        self,
        file: SourceFile,
        root: Context,
        program: Program,
        reporter: Reporter,
        findings: DeferredChecks,
        compilers: Mapping[type, Compile],
        translator: Translator | None = None,
    ) -> None:
        self.file = file
        self.here = root
        self.program = program
        self.reporter = reporter
        self.findings = findings
        self._compilers = compilers
        self._depth = 0
        self.translator = translator
        self.card_id = ""
        """Of the card that is being compiled, which tells its texts from those of others."""
        self.last_position = Position(file, 0)
        self._passages = 0
        self._is_in_passage = False

    def body(self, nodes: list[Node] | None, *, in_branch: bool = False) -> None:
        self.woven(weave(nodes or [], in_branch=in_branch))

    def woven(self, nodes: list[Node | Group]) -> None:
        if self._depth > limits.NESTING:
            self.reporter.add("pkg/nesting-exceeded", self.here.routine.position)
            return
        self._depth += 1
        is_divided = self.translator and not self._is_in_passage
        for node in with_passages(nodes, self.here.scope) if is_divided else nodes:
            if self._depth == 1 and not self.here.is_past_opening:
                self.here.is_past_opening = self._ends_opening(node)
            self._compilers[type(node)](self, node)
        self._depth -= 1

    def _ends_opening(self, node: Node | Group | Passage) -> bool:
        if isinstance(node, Heading):
            return bool(self.here.routine.anchors)
        if isinstance(node, Command):
            return node.name in JOINING_BLOCKS
        return isinstance(node, Group | Passage) or not (is_silent(node) or isinstance(node, Media))

    def emit(self, instruction: Instruction, *, is_content: bool = True) -> None:
        self.here.routine.code.append(instruction)
        self.here.content += is_content
        self.here.may_merge = True

    def emit_stop(self, instruction: Instruction, kind: str) -> None:
        """Emits an instruction after which its frame may be found waiting in a save."""
        self.emit(instruction)
        self.here.routine.stops[len(self.here.routine.code)] = self.local_key(kind)

    @property
    def is_top_level(self) -> bool:
        return self._depth == 1 and self.here.routine.kind == "part"

    def mergeable(self) -> Instruction | None:
        return self.here.routine.code[-1] if self.here.may_merge else None

    def line_break(self, *, paragraph: bool = False) -> None:
        if isinstance(last := self.mergeable(), Break):
            last.paragraph |= paragraph
        else:
            self.emit(Break(paragraph), is_content=False)

    def place(self, label: JumpTarget) -> JumpTarget:
        label.index = len(self.here.routine.code)
        self.here.may_merge = False
        return label

    def local_key(self, kind: str) -> str:
        """A key for saves, such as `hall/choice.2`: the second choice since the anchor `hall`."""
        stem = f"{self.here.section}/{kind}"
        ordinal = self.here.ordinals[stem] = self.here.ordinals.get(stem, 0) + 1
        return f"{stem}.{ordinal}"

    def key(self, kind: str) -> str:
        return f"{self.here.routine.name}#{self.local_key(kind)}"

    @contextmanager
    def inside(self, routine: Routine, scope: Scope | None = None) -> Iterator[Context]:
        """Compiles a definition's routine, away from the flow that it stands in."""
        outer = self.here
        self.here = Context(routine, scope or replace(outer.scope, parameters=frozenset()))
        self.here.state = outer.state
        self.program.routines.setdefault(routine.name, routine)
        yield self.here
        self.emit(Leave())
        self.here = outer

    def fragment(self, nodes: list[Node] | None, offset: int) -> Routine:
        """Compiles words that are drawn away from the page: a label, a face or a detail."""
        outer = self.here
        routine = Routine(self.key("words"), "fragment", self.at(offset))
        self.findings.fragments.append((routine, outer.routine))
        self.here = Context(routine, outer.scope)
        self.body(nodes)
        self.emit(Leave())
        self.here = outer
        return routine

    def at(self, offset: int) -> Position:
        self.last_position = Position(self.file, offset)
        return self.last_position

    def report(self, code: str, offset: int, *quotes: object) -> None:
        self.reporter.add(code, self.at(offset), *quotes)

    def skip(self, command: Command, what: str) -> None:
        """Passes over and reports something that the language has, and this reader has not."""
        self.report("meta/above-conformance-level", command.offset, what)
        self.program.usage.skipped.append(command)

    def note_asset(self, kind: AssetKind, name: str | None, position: Position) -> None:
        if name:
            self.program.usage.assets.append(AssetUse(kind, name, position))

    def arguments(self, command: Command, signature: str = "", skip: int = 0) -> Arguments:
        """What follows a command's name, checked against its signature or another."""
        arguments = parse_arguments(
            command.rest[skip:], self.at(command.rest_offset + skip), self.here.scope
        )
        for line in command.properties:
            arguments.attributes.setdefault(line.key, self._attribute_of(line))
        return self.checked(arguments, signature or command.name)

    def checked(self, arguments: Arguments, name: str) -> Arguments:
        arguments.fit(signature := SIGNATURES[name])
        has_single_quotes = any(
            _is_in_single_quotes(each) for each in arguments.attributes.values()
        )
        for stray in () if has_single_quotes else arguments.leftovers[:1]:
            self.reporter.add("parse/leftover-text", stray.position, stray.text)
        for key in () if signature.takes_properties else arguments.unknown:
            position, known = arguments.attributes[key].position, signature.attributes
            self.reporter.add("parse/unknown-attribute", position, key, among=known)
        for key in arguments.repeated:
            self.reporter.add("parse/repeated-attribute", arguments.attributes[key].position, key)
        for key in sorted(signature.unsupported.intersection(arguments.attributes)):
            self.reporter.add(
                "meta/above-conformance-level", arguments.attributes[key].position, key
            )
        for attribute in (*arguments.subjects, *arguments.attributes.values()):
            if (value := attribute.expression) and (value.calls or value.variables):
                self.findings.expressions.append(value)
            elif _is_in_single_quotes(attribute):
                self.reporter.add("parse/single-quotes", attribute.position, attribute.text)
            elif attribute.text.startswith("=") and _KEY_AND_TWO_SIGNS.match(
                self.file.text, attribute.position.offset
            ):
                self.reporter.add("parse/double-equals", attribute.position, attribute.text)
        return arguments

    def _attribute_of(self, line: Property) -> Attribute:
        value, position = line.value, self.at(line.offset)
        if re.fullmatch(STRING, value) and value.count('"') - value.count('\\"') <= 2:
            return Attribute(unquote(value), position, quoted=True)
        try:
            expression = parse_expression(value, position, self.here.scope)
        except ExpressionError:
            return Attribute(value, position)
        return Attribute(value, position, expression)

    def try_expression(self, source: str, position: Position) -> Expression | None:
        try:
            expression = parse_expression(source, position, self.here.scope)
        except ExpressionError as error:
            self.reporter.add(error.code, position, error.quote, hint=error.hint)
            return None
        self.findings.expressions.append(expression)
        return expression

    def expression(self, source: str, position: Position) -> Expression:
        """Parses an expression. One that cannot be read is reported, and is `undefined`."""
        return self.try_expression(source, position) or Expression(Constant(None), position)

    def translated(self, text: str, position: Position, kind: TextKind = "plain") -> str:
        """Words for the visitor, or a file's name, in the language that is being compiled."""
        if not self.translator:
            return text
        if kind != "template":
            return self.translator.translate((self.card_id, text), SourceText(kind, position, text))
        literal = PLACEHOLDER.sub(lambda match: match[1] or match[0] * ('"' in match[0]), text)
        return self.translator.translate(
            (self.card_id, text),
            SourceText("file" if is_file_name(text) else kind, position, literal),
            partial(mistake_in_template, original=text, scope=self.here.scope),
        )

    @contextmanager
    def passage(self) -> Iterator[None]:
        """Marks what is emitted inside as one passage, if the story has translations."""
        if not self.translator:
            yield
            return
        routine, self._is_in_passage = self.here.routine, True
        start = self.place(JumpTarget()).index
        yield
        extent = range(start, self.place(JumpTarget()).index)
        self._passages, self._is_in_passage = self._passages + 1, False
        key = f"{self._fingerprint}.{self._passages}"
        self.program.passages[key] = routine, extent
        _mark_origins(key, routine.code, extent)

    @cached_property
    def _fingerprint(self) -> str:
        """After an edit to the file, a save's passages are not taken for others."""
        return f"{crc32((self.file.path + self.file.text).encode(errors='replace')):x}"

    def template(self, text: str, position: Position, *, is_shown: bool = True) -> Template:
        """Text with placeholders. It is translated if it is shown, or is the name of a file."""
        if is_shown or is_file_name(text):
            text = self.translated(text, position, "template")
        return self.pieces(text, position)

    def pieces(self, text: str, position: Position) -> Template:
        """Text, cut at its placeholders."""
        pieces: list[str | Expression] = []
        start = 0
        for match in PLACEHOLDER.finditer(text):
            pieces += [text[start : match.start()], match[1] or self.expression(match[2], position)]
            start = match.end()
        return (*pieces, text[start:])

    def writable(self, source: str, position: Position) -> Variable | None:
        """The variable that `source` names, if a story may write to it."""
        if _DOTLESS.fullmatch(source):
            self.reporter.add("parse/dotless-set", position, source)
            return None
        if not (expression := self.try_expression(source, position)):
            return None
        target = expression.term
        if not isinstance(target, Variable):
            self.reporter.add("eval/invalid-expression", position, source)
        elif code := write_refusal(target):
            self.reporter.add(code, position, source)
        else:
            self.program.usage.written.add(target.path)
            return target
        return None


def _mark_origins(passage: str, code: list[Instruction], extent: range) -> None:
    alternatives: dict[str, range] = {}
    for index in extent:
        step = code[index]
        inside = tuple(name for name, own in alternatives.items() if index in own)
        origin = op.Origin(passage, index, inside)
        match step:
            case op.Vary(key, _, starts, done):
                for n, (start, end) in enumerate(zip(starts, (*starts[1:], done), strict=True)):
                    alternatives[f"{key}={n}"] = range(start.index, end.index)
            case op.Print(value, style):
                step.style = replace(style, origin=origin._replace(expression=value.source))
            case op.Write() | op.Mention():
                step.style = replace(step.style, origin=origin)
            case op.Caption():
                step.origin = origin
            case op.Show():
                step.passage = passage


def _is_in_single_quotes(value: Attribute) -> bool:
    return not (value.expression or value.quoted) and value.text.startswith(("'", "‘", "‚"))


def write_refusal(target: Variable) -> str | None:
    if target.path[0] in ("context", "executed", *LEXICAL):
        return "eval/context-write-refused"
    return "eval/story-meta-write-refused" if target.path[:2] == ("story", "meta") else None
