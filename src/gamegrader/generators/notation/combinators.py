"""Parser combinators, from which a grammar's rules are put together."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

from gamegrader.generators.notation.reader import Match, Reader, Rule, Unreadable, likeliest
from gamegrader.generators.notation.tokenizer import Token, tokenize

_DEEP, _MANY = 10, 20
# What a rule can do at a token, whatever is round it. Knowing that spares most attempts.
_FAILS, _MAY_PASS, _MAY_TAKE = range(3)


def _starting(rule: Rule, start: Callable[[str], int]) -> Rule:
    vars(rule)["start"] = start
    return rule


def _start(rule: Rule, text: str) -> int:
    start = getattr(rule, "start", None)
    return start(text) if start else _MAY_TAKE


def starting_like(inner: Rule, rule: Rule) -> Rule:
    """The rule, which is now known to be able to start only where `inner` can."""
    vars(rule)["start"] = getattr(inner, "start", None)
    return rule


def like(pattern: str) -> Rule:
    """Any token whose text fits the regular expression, with that text as the value."""
    fits = re.compile(pattern).fullmatch

    def match(reader: Reader, at: int) -> list[Match]:
        if fits(text := reader.texts[at]):
            return [Match(at + 1, (text,))]
        if at > reader.furthest:
            reader.furthest = at
        return []

    return _starting(match, lambda text: _MAY_TAKE if fits(text) else _FAILS)


def before_token(test: Callable[[Token], object]) -> Rule:
    """Matches nothing, before a token that passes the test."""
    return _starting(
        lambda reader, at: reader.empty[at] if test(reader.tokens[at]) else [], lambda _: _MAY_PASS
    )


def named(names: Iterable[str]) -> Rule:
    return meanings({name: name for name in names})


def meanings(values: Mapping[str, Any]) -> Rule:
    """Any of the keys, with its value unless that is `[]`. A hyphen in one is as good as a space."""
    starting: dict[str, list[tuple[list[str], tuple[Any, ...]]]] = {}
    for phrase, value in values.items():
        head, *rest = _texts(phrase)
        starting.setdefault(head, []).append((rest, () if value == [] else (value,)))

    def match(reader: Reader, at: int) -> list[Match]:
        matches, tokens = [], reader.tokens
        for rest, meaning in starting.get(reader.texts[at], ()):
            end = at + 1
            for text in rest:
                end += is_hyphen(tokens, end)
                if tokens[end].text != text:
                    break
                end += 1
            else:
                matches.append(Match(end, meaning))
        if not matches and at > reader.furthest:
            reader.furthest = at
        return matches

    return _starting(match, lambda text: _MAY_TAKE if text in starting else _FAILS)


def single_words(values: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that are one word of ASCII letters, with their values. Empty if `meanings` may find more."""
    words = {phrase: value for phrase, value in values.items() if phrase.isascii() and phrase.isalpha()}
    others = (_texts(phrase) for phrase in values if phrase not in words)
    return {} if any("," in texts or " ".join(texts) in words for texts in others) else words


@lru_cache(maxsize=8192)
def _texts(phrase: str) -> list[str]:
    tokens = tokenize(phrase)
    return [token.text for at, token in enumerate(tokens[:-1]) if not is_hyphen(tokens, at)] or [
        phrase or "\0"
    ]


def is_hyphen(tokens: list[Token], at: int) -> bool:
    return tokens[at].text == "-" and tokens[at - 1].kind == "word" == tokens[at + 1].kind


def sequence(*rules: Rule) -> Rule:
    if len(rules) < 2:
        return rules[0] if rules else _nothing
    head, *tail = rules

    def match(reader: Reader, at: int) -> list[Match]:
        matches = head(reader, at)
        for rule in tail:
            if not matches:
                return matches
            reader.spend(len(matches))
            so_far, matches = matches, []
            for before in so_far:
                for step in rule(reader, before.end):
                    matches.append(before.then(step))
        return likeliest(matches) if len(matches) > _MANY else matches

    def start(text: str) -> int:
        for rule in rules:
            if (can := _start(rule, text)) != _MAY_PASS:
                return can
        return _MAY_PASS

    return _starting(match, start)


def either(*rules: Rule, is_ordered: bool = False) -> Rule:
    """If they are ordered, only the first of two that match the same tokens counts."""
    hopeful = lru_cache(maxsize=128)(lambda text: [rule for rule in rules if _start(rule, text)])

    def match(reader: Reader, at: int) -> list[Match]:
        matches: list[Match] = []
        for rule in hopeful(reader.texts[at]):
            if more := rule(reader, at):
                matches += _ending_elsewhere(more, matches) if is_ordered and matches else more
        if not matches and at > reader.furthest:
            reader.furthest = at
        return matches

    return _starting(match, lambda text: max((_start(rule, text) for rule in hopeful(text)), default=_FAILS))


def _ending_elsewhere(matches: list[Match], others: list[Match]) -> list[Match]:
    ends = {other.end for other in others}
    return [step for step in matches if step.end not in ends]


def optional(rule: Rule) -> Rule:
    start = lru_cache(maxsize=128)(lambda text: _start(rule, text))

    def match(reader: Reader, at: int) -> list[Match]:
        return reader.empty[at] + rule(reader, at) if start(reader.texts[at]) else reader.empty[at]

    return _starting(match, lambda text: start(text) or _MAY_PASS)


def repeated(rule: Rule, most: int | None = None) -> Rule:
    """As many times as it matches or, given `most`, any number of times up to that."""

    def match(reader: Reader, at: int) -> list[Match]:
        matches: list[Match] = []
        waiting, count = reader.empty[at], 0
        while waiting and count != most:
            longer: list[Match] = []
            for before in waiting:
                known = len(longer)
                for step in rule(reader, before.end):
                    if step.end > before.end:
                        longer.append(before.then(step))
                if most or len(longer) == known:
                    matches.append(before)
            reader.spend(len(longer))
            waiting, count = likeliest(longer), count + 1
        return likeliest(matches + waiting)

    return _starting(match, lambda text: _start(rule, text) or _MAY_PASS)


def built(rule: Rule, action: Callable[..., Any]) -> Rule:
    def match(reader: Reader, at: int) -> list[Match]:
        matches = []
        for step in rule(reader, at):
            try:
                value = action(*step.values)
                values = tuple(value) if type(value) is list else (value,)
                matches.append(Match(step.end, values, step.left_out, step.doubt))
            except Unreadable as fault:
                reader.refuse(fault.reason, fault.at or reader.tokens[at].start, step.end)
        return matches

    return starting_like(rule, match)


def constant(rule: Rule, value: object) -> Rule:
    values = tuple(value) if type(value) is list else (value,)
    return _each(rule, lambda step, _, __: Match(step.end, values, step.left_out, step.doubt))


def where(rule: Rule, test: Callable[..., object]) -> Rule:
    return starting_like(rule, lambda reader, at: [step for step in rule(reader, at) if test(*step.values)])


def ahead(rule: Rule, wanted: bool = True, back: int = 0) -> Rule:
    """Matches nothing, where the rule would match. Looking does not count as an attempt."""

    def match(reader: Reader, at: int) -> list[Match]:
        before = reader.furthest, reader.fault
        is_there = at >= back and bool(rule(reader, at - back))
        reader.furthest, reader.fault = before
        return reader.empty[at] if is_there == wanted else []

    return _starting(match, lambda text: _MAY_PASS if back or not wanted or _start(rule, text) else _FAILS)


def first(*rules: Rule) -> Rule:
    """The first that matches at all. The others are not tried."""

    def match(reader: Reader, at: int) -> list[Match]:
        for rule in rules:
            if matches := rule(reader, at):
                return matches
        return []

    return match


def behind(rule: Rule, length: int = 1) -> Rule:
    return ahead(rule, back=length)


def refuse(reason: str) -> Rule:
    """Never matches, and gives a reason that outranks others."""

    def match(reader: Reader, at: int) -> list[Match]:
        reader.refuse(reason, reader.tokens[at].start, len(reader.tokens))
        return []

    return match


def when(condition: object) -> Rule:
    return sequence() if condition else never


def longest(rule: Rule) -> Rule:
    def match(reader: Reader, at: int) -> list[Match]:
        matches = rule(reader, at)
        return sorted(likeliest(matches), key=attrgetter("end"))[-1:] if len(matches) > 1 else matches

    return starting_like(rule, match)


def _each(rule: Rule, change: Callable[[Match, Reader, int], Match]) -> Rule:
    def match(reader: Reader, at: int) -> list[Match]:
        matches = []
        for step in rule(reader, at):
            matches.append(change(step, reader, at))
        return matches

    return starting_like(rule, match)


def rare(rule: Rule) -> Rule:
    """Gives way to any plainer reading."""
    return _each(rule, lambda step, *_: Match(step.end, step.values, step.left_out, step.doubt + 1))


def skip(rule: Rule) -> Rule:
    """Has no value, and is shown to the student as left out."""
    return _each(rule, lambda step, _, at: Match(step.end, (), (*range(at, step.end),), step.end - at))


def with_tokens(rule: Rule) -> Rule:
    """With the tokens that it matched as a last value."""
    return _each(rule, lambda step, reader, at: step.then(Match(step.end, (reader.tokens[at : step.end],))))


def remembered(rule: Rule) -> Rule:
    start = lru_cache(maxsize=128)(partial(_start, rule))

    def match(reader: Reader, at: int) -> list[Match]:
        if not start(reader.texts[at]):
            if at > reader.furthest:
                reader.furthest = at
            return []
        if (matches := reader.memo.get(key := (rule, at, id(reader.grammar)))) is None:
            matches = reader.memo[key] = rule(reader, at)
        return matches

    return _starting(match, start)


def nested(itself: Callable[[], Rule]) -> Rule:
    """A rule where it occurs inside itself."""

    def match(reader: Reader, at: int) -> list[Match]:
        reader.depth += 1
        if reader.depth > 3 * _DEEP:
            raise Unreadable("This is nested too deeply.", reader.tokens[at].start)
        # Python's stack cannot hold the deepest brackets allowed, so those are read from the inside out.
        for opener in range(len(reader.tokens), at, -1) if reader.depth == _DEEP else ():
            if opener in reader.closers:
                itself()(reader, opener + 1)
        matches = itself()(reader, at)
        reader.depth -= 1
        return matches

    return match


_nothing = _starting(lambda reader, at: reader.empty[at], lambda _: _MAY_PASS)
here = _each(sequence(), lambda step, reader, at: Match(at, (reader.tokens[at].start,)))
"""Matches nothing, with its place in the text as its value."""
never, preferring = either(), partial(either, is_ordered=True)
unless = partial(ahead, wanted=False)
at_end = either(before_token(lambda token: token.kind == "end"))
tight, spaced = before_token(lambda token: not token.space), before_token(lambda token: token.space)
