"""The grammar that every notation builds on: numbers as they are written, lists, labels and sentences."""

from math import prod
from typing import Any

import sympy

from gamegrader.generators.notation import combinators, entries, literals, sentences
from gamegrader.generators.notation.grammar import Grammar
from gamegrader.generators.notation.reader import Unreadable

oo, Rational = sympy.oo, sympy.Rational


class Common(Grammar):
    modules = combinators, literals, entries, sentences

    syntax = r"""
        bar: drop(like('\|'))
        quote: drop(like('["\x27]'))
        word: like('[^\W\d_]+(\x27\w+)?')
        numeral: like('\.?\d.*')
        letter: like('[a-z]')
        line_start: !behind(like('[^\n].*'))
        drop(x): x -> nothing
        some(x, between): x (between x)* -> collected
        round(x): "(" x ")"
        bracketed(x): "(" x ")" | "[" x "]" | "{" x "}"
        barring(x, reason): !x | &x refuse(reason)
        agreed(x): x if are_equal -> first_of
        # One value, perhaps said again in other words, as in `winning (N)`.
        once(x): placed(x) (",|;|/|=|or|and|\n|i.e."{2} placed(x)){30} -> only_one
        placed(x): here x | bracketed(here x)

        # A dash with a space after it may be a bullet, or part a label from its value.
        signed: ("-" => -1 | "+" => 1) (tight | rare(spaced))
        sign: signed | "minus|negative" => -1 | => 1
        digits: like('\d{1,200}')
        integer: digits -> as_integer
        whole: integer | spelt | like('\d{1,200}\.0+') -> as_integer
        signed_whole: sign whole -> times
        infinity: sign ("inf|infinity|infinite|infty|oo" => oo) -> times
        ordinal: spelt_ordinal | integer tight "st|nd|rd|th"
        index: integer | "_" (integer | bracketed(integer)) | "#" integer | bracketed(integer)
        leaf_mark: "leaf|leaves" "number|numbers|no|no."? "#"? | "#" | "l" tight
        # The 2 of `1/2,5` or `1,2,5` starts no number, and the 000 of `1,000` is hardly one of a list.
        apart: spaced | !behind(numeral ",|/", 2)
        comma: tight "," tight
        with_comma: apart digits comma like('\d+(e.*)?') !(tight ("/" | comma numeral)) -> as_decimal
        decimal: (rare(rare(like('0\d.*'))) / numeral) -> as_decimal | rare(with_comma)
        thousand: (comma | tight "'" tight | spaced) like('\d{3}(\.\d+)?')
        grouped: rare(apart like('[1-9]\d?\d?') thousand thousand* if is_grouped -> as_grouped)
        over: integer "/" integer | "frac" "{" integer "}" "{" integer "}" | "frac" like('\d\d') -> each_digit
        mixed: !behind("/|^") integer &over over if is_mixed -> as_mixed
        recurring: (like('\d*\.\d+') | digits tight ".")
            ("overline" (bracketed(digits) | digits) | tight round(digits)) -> as_recurring
        # In `2, 4, ..., 10` the dots may stand for every other number, and the dash of `7 -9` may be a sign.
        or_range(n): n (tight "-" | "-" spaced | "...|to|through") n -> as_range
            | n "," n ","? "..." ","? n if is_counting -> as_range | n !(","? "...")

        # Before a number, a dash is a bullet only if every line has one.
        bullet: line_start ("•" | "-|*" spaced (is_bulleted / &(word | "(|[|{|#")))
        numbering: "step|move"? integer tight ".|)|.)|..." (spaced | &word)
        then: "->|>|then|next|finally|followed by" | "-" &word
        mark: ",|\t|\n|&|and" | !behind(line_start integer) "." (spaced &word | &"\n")
        # Its value is its kind. `1 - 2` is no list, and `a2b2` is one.
        separator(joiner): behind(numeral) comma => 'tight'
            / (mark | joiner)* ";" (mark | joiner | ";")* => ';' / (mark | joiner) (mark | joiner)* => ','
            / (spaced !("-|+|*" spaced) | rare(tight &(word | "(|[|{"))) => ' '
        wrapped(x): x | "(|[|{" "\n"? x ",|;"? "\n"? ")|]|}" | "<" x ">"
        list_of(x, length, joiner): wrapped(wrapped(cuts(bullet? quote? x quote?, separator(joiner), length)))
        listed(x, joiner): list_of(x, None, joiner)

        # `A-3` is read both ways, so that it is refused. In `A -3` the dash is a sign.
        is: "=|:|->|≈|is|are|becomes|gets|would be|\t" "\t|\n"? | tight ")" | "-" spaced | tight "-"
        beside: is | spaced | &"(|[|{|-"
        labelled(label, between, x): here label between x -> as_entries
            | here (x (spaced round(label) | "for|on|at" label) -> swapped) -> as_entries
        rank(x): (=> '') x -> collected
        headed(name, x): listed(name, never) ("=|:" &"(|[|{" | "\n") listed(x, never) if are_several -> paired
        side: "top|bottom|up|down|upper|lower|left|right|middle|centre|center|last|reverse|reversed|backwards"

        none: "there is|there are|there's"? ("none|nothing|n/a|impossible|not possible|never|nowhere"
            | "no" "such|forced|legal|winning|possible|proof|good|and/or|and or"{3} thing)
            "exist|exists|is forced|is possible|at all|of them|of these"?
            | "∅|ø|empty|empty set|()|[]|{}|does not exist" | bracketed("none")
        thing: "move|moves|cell|cells|point|points|pile|piles|heap|heaps|node|nodes|leaf|leaves|size|sizes"
            | "strategy|tree|reply|solution|position|positions"
        # No idle word can turn a sentence's meaning round, as one that is `turning` would.
        idle_word: "i|i'd|i'll|we|you|me|my|our|it|it's|its|this|that|there|there's|the|is|are|be|would|will"
            | "can|could|should|must|think|guess|believe|say|so|thus|hence|therefore|then|just|only|also|both"
            | "either|simply|exactly|about|approx|approximately|roughly|around|final|answer|answers|result"
            | "best|optimal|winning|wins|win|legal|move|moves|to move|play|plays|playing|choose|chooses"
            | "pick|picks|select|get|gets|got|takes|need|needs|needed|expect|expected|at|on|in total|total"
            | "on average|position|positions|cell|cells|pile|piles|heap|heaps|node|nodes|option|options"
            | "choice|for me|for us|player to move|here|maybe|probably|thanks|e.g.|in all|search|visits|finds"
            | "returns|has|with|go|goes|different|minimum|proof|disproof|sets|depth|black|white|extra|stone"
            | "visited|replies|for the row player" | "a|an" &word
        turning: "not|no|non|never|neither|nor|isn't|aren't|can't|cannot|don't|doesn't|won't|except|without"
            | "but|unless|or|than|lose|loses|losing|illegal|wrong|bad|worst|avoid|complement|opposite|minus"
            | "negative|twice|half|if|excluding"
        idle(kept): skip(&idle_word !kept idle_word)
        names_it: !(behind(numeral) ":" tight numeral) "=|==|:|≈|∈|is|are|would be|will be|should be|equals"
        lead_in(kept): skip(name_until(names_it, turning | kept))
        reason: "since|because|due to|given that|which|where|including|by symmetry|by the|so that"
            | "as" &"it|it's|the|this|there|they|we|both|all|each|every|shown"
        one_more: ",|;|and|or|also|maybe"
        # What may be one more entry of a list, or change what the answer means, is no remark.
        reason_for(entry): to_line_end(reason, one_more idle(entry)* entry)
        # `(plus the root)` and `(Black loses)` amend an answer, where `(the nim-sum is not 0)` explains it.
        amends: "+|-|for black|for white" | idle(never)*
            (word? (turning | "plus|fails|impossible|least|otherwise|wait") | "loss")
        aside(guarded, qualifiers, entry): "(|[" (&reason to_closer(never) | integer "dp|d.p.|sf|s.f." ")")
            | spaced "(|[" !(one_more | amends | idle(guarded)* (guarded ")" | entry)) in_words
            to_closer(qualifiers | one_more idle(entry)* entry)
        remark(guarded, qualifiers, entry): ","? skip(reason_for(entry) | aside(guarded, qualifiers, entry))
    """


def nothing(*_: Any) -> list[Any]:
    return []


def collected(*values: Any) -> tuple[Any, ...]:
    return values


def swapped(*values: Any) -> list[Any]:
    return list(values[::-1])


def first_of(first: Any, *_: Any) -> list[Any]:
    return [first]


def are_equal(*values: Any) -> bool:
    return len(set(values)) == 1


def times(*factors: Any) -> Any:
    return prod(factors)


def only_one(*said: Any) -> list[Any]:
    for at, value in zip(said[::2], said[1::2], strict=True):
        if value != said[1]:
            raise Unreadable("Give just one answer here.", at)
    return [said[1]]
