"""A bank's HTML as our Markdown."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from textwrap import indent
from urllib.parse import quote, unquote, unquote_to_bytes

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString
from markdown_it import MarkdownIt

from gamegrader.generators.documents.maths import delimiters
from gamegrader.grader.banks.importing import attachments, inline_text
from gamegrader.grader.banks.importing.inline_text import BOLD, BREAK, CLOSE, ITALIC, OPEN, UNWANTED
from gamegrader.grader.banks.importing.model import Findings, LeftOut

Fetch = Callable[[str], bytes | None]
"""The content of the bank's file at an address."""

LONGEST_HTML, MOST_TAGS, DEEPEST = 200_000, 5_000, 60


def _names(names: str) -> list[str]:
    return names.split()


_HEADINGS = _names("h1 h2 h3 h4 h5 h6 dt caption summary")
_BLOCKS = _HEADINGS + _names(
    "p div ul ol li dl dd pre table tr td th thead tbody tfoot blockquote hr center figure figcaption "
    "section article header footer main aside details fieldset address html body"
)
_UNSEEN = _names("head style title meta link xml template colgroup col")
_ACTIVE = _names("script iframe object embed applet video audio canvas svg input select textarea button")
_STYLED = _names("u ins s strike del mark")
_CODE = _names("code tt kbd samp")
_EMPHASIS = {"b": BOLD, "strong": BOLD, "i": ITALIC, "em": ITALIC, "var": ITALIC, "cite": ITALIC}
_OTHERS = "a br img sub sup span font small big abbr acronym label q wbr nobr nolink form dfn bdi time math"
_MATHML = r"m(?:[inos]|row|frac|sqrt|root|text|su[bp]|subsup|style)|semantics|annotation"
_KNOWN = "|".join([*_BLOCKS, *_UNSEEN, *_ACTIVE, *_STYLED, *_CODE, *_EMPHASIS, *_OTHERS.split(), _MATHML])
# So that `x<y` and `List<String>` stay as their author typed them.
_NO_TAG = re.compile(rf"<(?!!--|!doctype|!\[(?:end)?if[\s\]]|\?xml|/?(?:{_KNOWN}|[a-z]\w?:\w+)[\s/>])", re.I)
_DATA = re.compile(r"""(?<=["'])data:[\w/+.=;-]{0,80};base64,([\w+/=%\s]*)""")
_HIDDEN = re.compile(r"display: *none|visibility: *hidden")
_LOST_STYLE = re.compile(
    r"(?:under|over)line|line-through|(?<![\w-])color: *+(?!black|inherit|initial|windowtext|var|currentcolor"
    r"|#[0-4]{3}\b|#([0-4].){3}|rgba?\(( *[0-7]?\d\b,?){3})",
    re.I,
)
_SCRIPTS = {
    "sup": ("^", dict(zip("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", strict=True))),
    "sub": ("_", dict(zip("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋", strict=True))),
}


def no_files(_: str) -> None:
    return None


def to_markdown(found: Findings, text: str, form: str = "html", fetch: Fetch = no_files) -> str:
    """`form` is `html`, `markdown`, `plain`, or `moodle` for HTML in which line breaks count."""
    return _Converter(found, fetch, keeps_lines=form in ("plain", "moodle")).convert(text, form)


def feedback(found: Findings, text: str, form: str = "html", fetch: Fetch = no_files) -> str:
    """A question can do without its feedback, so what cannot be shown there does not keep it out."""
    try:
        return _Converter(found, fetch, form in ("plain", "moodle"), shows_files=False).convert(text, form)
    except LeftOut as fault:
        found.differs("Some of its feedback is left out.", fault.cause)
        return ""


class _Converter:
    def __init__(self, found: Findings, fetch: Fetch, keeps_lines: bool, shows_files: bool = True) -> None:
        self._found, self._fetch = found, fetch
        self._keeps_lines, self._shows_files = keeps_lines, shows_files
        self._ready: list[str] = []
        self._embedded: dict[str, str] = {}

    def convert(self, text: str, form: str) -> str:
        text = _DATA.sub(self._set_aside, text).strip()
        if len(text) > LONGEST_HTML or text.count("<") > MOST_TAGS:
            raise LeftOut("A text in it is too long.")
        if form == "markdown":
            text = _from_markdown(text)
        text = html.escape(text) if form == "plain" else _NO_TAG.sub("&lt;", text)
        soup = BeautifulSoup(f"<body>{text}", "html.parser")
        for tag in soup.find_all(True):
            self._look_over(tag)
        return "\n\n".join(self._blocks(soup.children))

    def _set_aside(self, address: re.Match[str]) -> str:
        self._embedded[name := f"data:{len(self._embedded)}"] = unquote(address[1])
        return name

    def _look_over(self, tag: Tag) -> None:
        if tag.decomposed:
            return
        style = f"{tag.get('style', '')};" + (f"color:{tag['color']}" if tag.get("color") else "")
        if sum(1 for _ in tag.parents) > DEEPEST:
            raise LeftOut("Its HTML is nested too deeply.")
        if tag.name in _UNSEEN or tag.has_attr("hidden") or _HIDDEN.search(style):
            tag.decompose()
        elif tag.name in _ACTIVE and not str(tag.get("type")).startswith("math/tex"):
            raise LeftOut("It has a script, a recording or something else that is not text.", f"<{tag.name}>")
        elif tag.name in _STYLED or _LOST_STYLE.search(style):
            self._found.differs(inline_text.LOST_STYLE)

    def _blocks(self, nodes: Iterable[PageElement]) -> Iterator[str]:
        run = ""
        for node in nodes:
            if isinstance(node, Tag) and (node.name in _BLOCKS or node.find(_BLOCKS)):
                yield from self._paragraphs(run)
                yield from filter(None, self._block(node))
                run = ""
            else:
                run += self._inline(node)
        yield from self._paragraphs(run)

    def _paragraphs(self, run: str) -> Iterator[str]:
        texts = re.split(rf"{BREAK}(?:\s*{BREAK})+", run)
        return filter(None, (inline_text.paragraph(self._found, text, self._ready) for text in texts))

    def _block(self, tag: Tag) -> Iterable[str]:
        if tag.name == "pre":
            text = self._verbatim(tag).strip("\n").rstrip()
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
            return [text and f"{fence}\n{text}\n{fence}"]
        if tag.name in ("ul", "ol"):
            return self._list(tag)
        if tag.name == "table":
            return self._table(tag)
        if tag.name == "blockquote":
            return [indent("\n\n".join(self._blocks(tag.children)), "> ", lambda _: True)]
        if tag.name in _HEADINGS and not tag.find(_BLOCKS):
            return self._paragraphs(self._emphasised(tag, BOLD))
        return self._blocks(tag.children)

    def _list(self, tag: Tag) -> Iterator[str]:
        """Markdown has no lettered lists, and a question may name an item by its letter."""
        style, start = f"{tag.get('type', '')} {tag.get('style', '')}", str(tag.get("start", ""))
        labels = _labels(style) if tag.name == "ol" else []
        place = int(start) if re.fullmatch("[0-9]{1,6}", start) else 1
        for item in tag.children:
            text = "\n\n".join(self._blocks([item]))
            if not (isinstance(item, Tag) and item.name == "li"):
                yield indent(text, "   " * (place > 1))
                continue
            if 0 < place <= len(labels):
                yield f"({labels[place - 1]})\n{text}".strip()
            else:
                bullet = f"{place}. " if tag.name == "ol" else "- "
                # Formulas are told from code by a fence that starts its line.
                lead = f"{bullet.strip()}\n{' ' * len(bullet)}" if text.startswith("```") else bullet
                yield lead + indent(text, " " * len(bullet)).lstrip()
            place += 1

    def _table(self, table: Tag) -> Iterator[str]:
        """One that only lays out blocks gives those blocks."""
        rows = [row.find_all(("td", "th"), recursive=False) for row in table.find_all("tr")]
        if table.find(("table", "pre")) or sum(map(len, rows)) < 2:
            yield from self._blocks(table.children)
            return
        grid: dict[tuple[int, int], str] = {}
        for top, row in enumerate(rows):
            left = 0
            for cell in row:
                while (top, left) in grid:
                    left += 1
                height, width = _span(cell, "rowspan"), _span(cell, "colspan")
                if height * width > 1:
                    self._found.differs("Merged cells of its table are shown apart.")
                grid |= {(top + down, left + along): "" for down in range(height) for along in range(width)}
                grid[top, left] = re.sub(r"\\\n|\n+", " ", "\n".join(self._blocks(cell.children)))
                if max(len(grid), (left + width) * len(rows)) > MOST_TAGS:
                    raise LeftOut("A table in it is too large.")
        columns = range(1 + max(left for _, left in grid))
        # A bar in code would end its cell.
        lines = [[_bars_escaped(grid.get((top, left), "")) for left in columns] for top in range(len(rows))]
        lines.insert(1, ["---"] * len(columns))
        yield from self._blocks(table.find_all("caption"))
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def _inline(self, node: PageElement) -> str:
        if not isinstance(node, Tag):
            text = "" if isinstance(node, PreformattedString) else UNWANTED.sub("", str(node))
            return text.replace("\n", BREAK) if self._keeps_lines else text
        match node.name:
            case "br":
                return BREAK
            case "img":
                return self._as_it_is(self._picture(node))
            case "a" if node.get("href"):
                return self._link(node)
            case "math" | "script":
                return self._as_it_is(self._formula(node))
            case "sub" | "sup":
                return self._script(node)
            case name if name in _CODE:
                return self._as_it_is(inline_text.code(self._verbatim(node)))
            case name if name in _EMPHASIS:
                return self._emphasised(node, _EMPHASIS[name])
        return self._inside(node)

    def _inside(self, tag: Tag) -> str:
        return "".join(map(self._inline, tag.children))

    def _as_it_is(self, markdown: str) -> str:
        self._ready.append(markdown)
        return markdown and f"{OPEN}{len(self._ready) - 1}{CLOSE}"

    def _emphasised(self, tag: Tag, mark: str) -> str:
        lines = self._inside(tag).replace(mark, "").split(BREAK)
        return BREAK.join(re.sub(r"(?s)\S(.*\S)?", rf"{mark}\g<0>{mark}", line) for line in lines)

    def _verbatim(self, tag: Tag) -> str:
        if tag.find("img"):
            raise LeftOut("It has a picture inside code.")
        pieces = []
        for node in tag.descendants:
            if type(node) is NavigableString:
                pieces.append(UNWANTED.sub("", node).replace("\xa0", " "))
            elif isinstance(node, Tag) and node.name in ("br", "div", "p", "sub", "sup"):
                pieces.append(_SCRIPTS[node.name][0] if node.name in _SCRIPTS else "\n")
        return "".join(pieces)

    def _script(self, tag: Tag) -> str:
        (sign, raised), inside = _SCRIPTS[tag.name], self._inside(tag)
        text = re.sub(f"[{BOLD}{ITALIC}{BREAK}]", "", inside).strip()
        if set(text) <= raised.keys():
            return "".join(map(raised.__getitem__, text)) + " " * inside[-1:].isspace()
        if re.fullmatch(r"(?:[^\W_]|[ +−=().,/-])+", text):
            return self._as_it_is(inline_text.formula(self._found, rf"{{}}{sign}{{\text{{{text}}}}}", False))
        return f"{sign}({inside})"

    def _formula(self, tag: Tag) -> str:
        source = tag if tag.name == "script" else tag.find("annotation", encoding=re.compile("tex", re.I))
        if not source:
            raise LeftOut("It has a formula in MathML, without its LaTeX.")
        is_display = tag.get("display") == "block" or "display" in str(tag.get("type"))
        return inline_text.formula(self._found, UNWANTED.sub("", source.get_text()), is_display)

    def _picture(self, tag: Tag) -> str:
        address, words = str(tag.get("src", "")).strip(), str(tag.get("alt", ""))
        # Canvas keeps a formula as a picture that it draws on request.
        if "/equation_images/" in address or tag.has_attr("data-equation-content"):
            in_address = unquote(unquote(address.partition("/equation_images/")[2].partition("?")[0]))
            source = str(tag.get("data-equation-content", in_address))
            return inline_text.formula(self._found, UNWANTED.sub("", source), False)
        if not self._shows_files:
            self._found.differs("A picture or file in its feedback is not shown.")
            return ""
        if (data := self._content(address)) is not None:
            return f"![{_label(words)}]({attachments.keep_picture(self._found, data)})"
        if not re.match("https?://", address):
            raise LeftOut("A picture that it shows is not in the file.", unquote(address))
        self._found.differs("A picture on another site is now a link to that site.", address)
        return f"[{_label(words) or 'Picture'}]({_quoted(address)})"

    def _link(self, tag: Tag) -> str:
        address = str(tag["href"]).strip()
        if tag.find("img") or address.startswith("#"):
            return self._inside(tag)
        if not re.match("https?://|mailto:", address):
            if not self._shows_files or (data := self._content(address)) is None:
                self._found.differs("A link in it leads nowhere here, so only its words are kept.", address)
                return self._inside(tag)
            address = attachments.keep_handout(self._found, data, unquote(address.partition("?")[0]))
        return self._as_it_is(f"[{_label(tag.get_text()) or 'Link'}]({_quoted(address)})")

    def _content(self, address: str) -> bytes | None:
        if address in self._embedded:
            return attachments.decoded(self._embedded[address])
        if address.startswith("data:"):
            return unquote_to_bytes(address.partition(",")[2])
        return self._fetch(unquote(address.partition("?")[0]))


def _from_markdown(text: str) -> str:
    """Formulas are spelt in entities, which Markdown leaves alone."""
    kept = (
        piece if isinstance(piece, str) else re.sub(r"[^\w\s]|_", _entity, piece.typed)
        for piece in delimiters.split(text)
    )
    return str(MarkdownIt("commonmark").enable("table").render("".join(kept)))


def _entity(character: re.Match[str]) -> str:
    return f"&#{ord(character[0])};"


def _label(text: str) -> str:
    """The words of a link or a picture."""
    return re.sub(r"[][\\`*_$|<&{]", _entity, " ".join(UNWANTED.sub("", text).split()))


def _quoted(address: str) -> str:
    return quote(UNWANTED.sub("", address), safe="%/:?#=&+,;@~")


def _labels(style: str) -> list[str]:
    if re.search(r"^[aA] |-(alpha|latin)", style):
        labels = list("abcdefghijklmnopqrstuvwxyz")
    else:
        labels = _names("i ii iii iv v vi vii viii ix x xi xii") if re.search("^[iI] |-roman", style) else []
    return [label.upper() for label in labels] if re.search("^[AI] |upper-", style) else labels


def _span(cell: Tag, name: str) -> int:
    return int(text) if re.fullmatch("[1-9][0-9]?", text := str(cell.get(name))) else 1


def _bars_escaped(cell: str) -> str:
    return "".join(
        re.sub(r"(?<!\\)\|", r"\\|", piece) if isinstance(piece, str) else piece.typed
        for piece in delimiters.split(cell)
    )
