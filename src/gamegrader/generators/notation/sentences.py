"""How far a lead-in or a remark reaches. Whatever words they hold, they are shown as left out."""

from gamegrader.generators.notation.combinators import ahead
from gamegrader.generators.notation.reader import Match, Reader, Rule

_LONGEST_LEAD_IN = 30


def name_until(sign: Rule, barred: Rule) -> Rule:
    """`v =`, `Answer:` or `The value is`: up to the first sign outside brackets."""
    is_sign, is_barred = ahead(sign), ahead(barred)

    def match(reader: Reader, start: int) -> list[Match]:
        tokens, closer = reader.tokens, -1
        for at in range(start, min(start + _LONGEST_LEAD_IN, len(tokens) - 1)):
            if at > closer and is_sign(reader, at):
                return sign(reader, at)
            ends_it = tokens[at].text in ";\n)]}" or (tokens[at].text == "," and len(tokens[at - 1].text) < 2)
            if tokens[start].kind == "number" or (ends_it and at > closer) or is_barred(reader, at):
                break
            closer = max(closer, reader.closers.get(at, -1))
        return []

    return match


def to_line_end(start: Rule, barred: Rule) -> Rule:
    def match(reader: Reader, at: int) -> list[Match]:
        ends = (end for end in range(at, len(reader.tokens)) if reader.tokens[end].text in ("", "\n"))
        return _free_of(barred, reader, at, next(ends)) if ahead(start)(reader, at) else []

    return match


def to_closer(barred: Rule) -> Rule:
    """The rest of the brackets that have just opened."""
    return lambda reader, at: _free_of(barred, reader, at, reader.closers.get(at - 1, 0) + 1)


def in_words(reader: Reader, at: int) -> list[Match]:
    """Where the brackets that have just opened hold words or an equation, and so no factor or entry."""
    inside = reader.tokens[at : reader.closers.get(at - 1, at)]
    return [Match(at)] * any(
        token.text == "=" or (token.kind == "word" and token.text[2:]) for token in inside
    )


def _free_of(barred: Rule, reader: Reader, start: int, end: int) -> list[Match]:
    is_barred = ahead(barred)
    return [Match(end)] * (end > start and not any(is_barred(reader, at) for at in range(start, end)))
