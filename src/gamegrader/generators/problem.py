"""The contract between a problem type and everything that uses it."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from pydantic import BaseModel, ConfigDict

from gamegrader.generators.documents import Document
from gamegrader.generators.notation import Prose
from gamegrader.generators.notation.base import Notation, Value
from gamegrader.generators.verdict import FOLLOW_THROUGH, Verdict

PartMethod = TypeVar("PartMethod", bound=Callable[..., "Part[Any]"])


@dataclass(frozen=True)
class Part(Generic[Value]):
    """One thing asked. Building it must not search, since the web process builds it to read answers."""

    prompt: str
    notation: Notation[Value]
    solve: Callable[[], Value]
    """One right answer: the key."""
    mark: Callable[..., Verdict] | None = None
    """Takes the answer given and the key. Without `follow_through`, it then takes the earlier answers too."""
    follows: tuple[str, ...] = ()
    """The earlier parts whose answers bear on this one. An answer that is blank or unreadable is None."""
    one_attempt: bool = False
    """For a part that could be guessed in a few tries, though its notation lists no choices."""
    accepted: Sequence[str] = ()
    """Keys as an instructor typed them, perhaps rounded. An answer earns its best mark against any."""
    follow_through: Callable[..., object] | None = None
    """Takes a wrong answer and the earlier ones, if none is None. True gives the answer full marks."""

    @property
    def has_few_choices(self) -> bool:
        return self.one_attempt or bool(self.notation.choices)

    def verdict(self, given: Value, key: Value, earlier: Sequence[Any]) -> Verdict:
        """Mark an answer, given the student's answer to each part in `follows`."""
        assert self.mark
        if not self.follow_through:
            return self.mark(given, key, *earlier)
        verdict = self.mark(given, key)
        may_follow = verdict.score < 1 and all(answer is not None for answer in earlier)
        return FOLLOW_THROUGH if may_follow and self.follow_through(given, *earlier) else verdict


EXPLAIN = "explain"
"""A part that an instructor can add to any question, for staff to mark."""


class Guessable(NamedTuple):
    """A type's admission that a lazy student earns more than a quarter of its marks."""

    share: Fraction
    reason: str


def part(
    name: str, weight: int = 1, by_hand: bool = False, title: str = ""
) -> Callable[[PartMethod], PartMethod]:
    """Declare that a method builds the part `name`. Parts are asked in the order of their methods."""

    def declare(method: PartMethod) -> PartMethod:
        vars(method)["declares"] = _Declared(name, weight, by_hand, title or in_words(name))
        return method

    return declare


class _Declared(NamedTuple):
    name: str
    weight: int
    by_hand: bool
    title: str


class StoredField(NamedTuple):
    """A value of a written instance, with how it may change once students have it."""

    value: Any
    is_key: bool
    is_words: bool


def in_words(name: str) -> str:
    """The title of something that has only a code name."""
    return name.replace(".", ": ").replace("_", " ").replace("-", " ").capitalize()


class Problem(BaseModel):
    """A subclass is a problem type and its fields are an instance.

    Its docstring is its entry in the reference: a summary line, then Markdown on how it is marked.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: ClassVar[str]
    title: ClassVar[str]
    """What people see in place of the `name`. Without one, they see the name in words."""
    version: ClassVar[int] = 1
    """Raise it whenever a key or a verdict could change, so that cached keys are solved again."""
    guessable: ClassVar[Guessable | None] = None
    has_few_instances: ClassVar[bool] = False
    """Under a few thousand at the default options. Practice is then off while the type is being graded."""
    mistakes: ClassVar[Mapping[str, str]] = {}
    """Each code of its verdicts with its meaning, usually from `NamedMistake.meanings`, for reports."""
    weights: ClassVar[dict[str, int]] = {}
    """Each part's name and its suggested share of the points, as declared with `part`."""
    part_titles: ClassVar[dict[str, str]] = {EXPLAIN: "Reasoning"}
    """As declared with `part`."""
    by_hand: ClassVar[frozenset[str]] = frozenset()
    """The parts that staff mark."""
    position_kind: ClassVar[str | None] = None
    """Types that name the same kind can be asked about one position: they share the fields that they have."""
    key_fields: ClassVar[tuple[str, ...]] = ()
    """Fields in which an instructor writes the key. Students never see them, and they can be corrected."""
    hidden_fields: ClassVar[tuple[str, ...]] = ()
    """Other fields that students never see, such as the drawn inputs on which a program is tried."""
    word_fields: ClassVar[tuple[str, ...]] = ()
    """Fields of an instructor's words, which no verdict depends on. They can be edited after publishing."""
    drawn_fields: ClassVar[tuple[str, ...]] = ()
    """Fields that `personalised` fills and that change the right answer, as a shuffle does not."""
    examples: ClassVar[Sequence[dict[str, Any]]] = ()
    """Instances for the conformance test, where there is no `draw`."""
    is_declaration: ClassVar[bool] = False
    """Whether it records what a student says, with no limit on attempts, and tests nothing."""
    _part_methods: ClassVar[dict[str, str]] = {}

    class Options(BaseModel):
        """What an instructor may set when instances are generated."""

        model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        declared = {method: body.declares for method, body in vars(cls).items() if hasattr(body, "declares")}
        cls.weights = cls.weights | {each.name: each.weight for each in declared.values()}
        cls.by_hand = cls.by_hand | {each.name for each in declared.values() if each.by_hand}
        cls._part_methods = cls._part_methods | {each.name: method for method, each in declared.items()}
        cls.part_titles = cls.part_titles | {each.name: each.title for each in declared.values()}

    @classmethod
    def draw(cls, rng: Random, options: Any) -> Self | None:
        """A random instance, or None to reject this draw and be asked again.

        Running out of budget rejects the draw too. Never draw from a `set`, whose order varies.
        """
        raise NotImplementedError(f"{cls.name} does not generate instances: the instructor writes them")

    @classmethod
    def sharing(cls, source: Mapping[str, Any]) -> Self:
        """The instance on the position of another type's."""
        return cls.model_validate({name: value for name, value in source.items() if name in cls.model_fields})

    @abstractmethod
    def statement(self) -> Document: ...

    @abstractmethod
    def solution(self) -> Document:
        """The method, worked on this instance's own numbers."""

    def spelled_out(self, part: str, value: Any) -> Document:
        """For staff, an answer that means nothing apart from its statement, such as a shuffled letter."""
        return []

    def difficulty(self) -> int:
        """How much work the instance takes, comparable within the type only."""
        return 0

    def personalised(self, rng: Random) -> Self:
        """One student's copy of an instance that an instructor wrote, say with its choices shuffled."""
        return self

    def canonical(self) -> object:
        """A JSON value shared by instances that are one question, such as the same piles in another order."""
        return self.model_dump(mode="json")

    @classmethod
    def stored_fields(cls, data: Mapping[str, Any]) -> dict[str, StoredField]:
        """By name. A type whose key and words lie inside a field lists them one by one."""
        return {
            name: StoredField(v, name in cls.key_fields, name in cls.word_fields) for name, v in data.items()
        }

    @classmethod
    def has_secrets(cls) -> bool:
        """Whether an instance's fields must be kept from its student."""
        return bool(cls.key_fields or cls.hidden_fields)

    def own_mistakes(self) -> Mapping[str, str]:
        """Those that an instructor named in this instance, beside the type's `mistakes`."""
        return {}

    def part_weights(self) -> Mapping[str, int]:
        """The type's `weights`, unless each instance has parts of its own."""
        return self.weights

    def parts_by_hand(self) -> frozenset[str]:
        return self.by_hand

    @classmethod
    def part_method(cls, name: str) -> Callable[[Self], Part[Any]]:
        """The method that builds the part `name`."""
        if name == EXPLAIN and name not in cls._part_methods:
            return lambda _: Part("Explain your reasoning.", Prose(), lambda: "")
        method: Callable[[Self], Part[Any]] = getattr(cls, cls._part_methods[name])
        return method

    def ask(self, name: str) -> Part[Any]:
        return self.part_method(name)(self)
