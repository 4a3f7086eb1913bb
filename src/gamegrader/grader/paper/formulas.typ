// A formula, from the tree in generators/documents/maths/tree.py. It is read before paper.typ.
#let alignments = (left: left, center: center, right: right)
#let strokes = (solid: 0.5pt, dashed: (thickness: 0.5pt, dash: "dashed"), heavy: 1.2pt)
#let sizes = (
  display: math.display,
  inline: math.inline,
  script: math.script.with(cramped: false),
  scriptscript: math.sscript.with(cramped: false),
)
#let faces = (
  bold: math.bold,
  italic: math.italic,
  mono: math.mono,
  sans: math.sans,
  small-caps: body => text(font: "Libertinus Serif", smallcaps(body)),
)
#let braces = (
  "⏞": math.overbrace, "⏟": math.underbrace, "⎴": math.overbracket,
  "⎵": math.underbracket, "⏜": math.overparen, "⏝": math.underparen,
)

#let set-token(token) = {
  let is-one = token.text.codepoints().len() == 1
  if token.role == "text" {
    token.styles.fold(text(token.text), (body, style) => faces.at(style)(body))
  } else if token.role in ("name", "number") or not is-one {
    math.class("normal", math.upright(text(token.text)))
  } else if token.height > 0 {
    math.class("normal", math.stretch(symbol(token.text), size: token.height * 1em))
  } else if token.role in ("large", "stretchy") {
    [#symbol(token.text)]
  } else {
    // The tree has all the spacing, so Typst must add none.
    math.class("normal", symbol(token.text))
  }
}

// An equation whose edges are those of its ink.
#let tight(body) = box({
  set par(leading: 0pt)
  set text(top-edge: "bounds", bottom-edge: "bounds")
  math.equation(body)
})

// A body's width, and its height above and below the baseline.
#let extent(body) = {
  let (width, height) = measure(body)
  let below = measure(par[#body#box(height: 1000pt)]).height - 1000pt
  (width: width, above: height - below, below: below)
}

#let rules-of(cell) = {
  let sides = ("left", "right", "top", "bottom").filter(side => cell.at(side) != "")
  sides.map(side => (side, strokes.at(cell.at(side)))).to-dict()
}

// Typst's grids do not line up baselines, so each cell is lowered to that of the tallest in its row.
// Every size is given, or each grid within a grid would be laid out many more times.
#let set-grid(rows, is-small) = context {
  let lengths = if is-small { (0.2em, 0.08em, 0.5em) } else { (0.5em, 0.25em, 0.9em) }
  let (across, down, strut) = lengths.map(length => length.to-absolute())
  let (cells, heights, needs) = ((), (), ())
  for row in rows {
    let extents = row.map(cell => if cell.body == none { (width: 0pt, above: 0pt, below: 0pt) } else { extent(cell.body) })
    let above = calc.max(0.75 * strut, ..extents.map(size => size.above))
    heights.push(above + calc.max(0.25 * strut, ..extents.map(size => size.below)) + 2 * down)
    let column = 0
    for (cell, size) in row.zip(extents) {
      let inset = (
        left: if cell.pads_left { across } else { 0pt },
        right: if cell.pads_right { across } else { 0pt },
        top: down + above - size.above,
      )
      needs.push((start: column, span: cell.span, width: inset.left + size.width + inset.right + 0.01pt))
      column += cell.span
      let align = alignments.at(cell.align) + top
      cells.push(grid.cell(colspan: cell.span, align: align, stroke: rules-of(cell), inset: inset, cell.body))
    }
  }
  let widths = (0pt,) * rows.first().map(cell => cell.span).sum()
  for (start, span, width) in needs.sorted(key: need => need.span) {
    widths.at(start + span - 1) += calc.max(0pt, width - widths.slice(start, count: span).sum())
  }
  let on-axis = (at: bottom, shift: heights.sum() / 2 - 0.25em)
  box(width: widths.sum(), height: heights.sum(), baseline: on-axis, grid(columns: widths, rows: heights, ..cells))
}

#let set-formula(row) = {
  let given(row) = if row == () { none } else { set-formula(row) }
  []
  for item in row {
    let kind = item.kind
    if kind == "Token" {
      set-token(item)
    } else if kind == "Space" {
      h(item.width * 1em)
    } else if kind == "Fenced" {
      let last = item.body.len() - 1
      math.class("normal", math.lr(for (at, inner) in item.body.enumerate() {
        let body = set-formula((inner,))
        if inner.at("role", default: "") != "stretchy" or inner.height > 0 { body }
        else if at == 0 { math.class("opening", body) }
        else if at == last { math.class("closing", body) }
        else { math.class("normal", math.mid(body)) }
      }))
    } else if kind == "Fraction" and item.has_line {
      math.frac(set-formula(item.top), set-formula(item.bottom))
    } else if kind == "Fraction" {
      math.vec(delim: none, set-formula(item.top), set-formula(item.bottom))
    } else if kind == "Root" {
      math.root(given(item.index), set-formula(item.body))
    } else if kind == "Scripts" {
      let base = set-formula(item.base)
      let is-arrow = item.place == "limits" and item.base.map(inner => inner.at("role", default: "")) == ("stretchy",)
      if is-arrow { base = math.stretch(base) }
      base = if item.place == "beside" { math.scripts(base) } else { math.limits(base, inline: item.place == "limits") }
      math.class("normal", math.attach(base, b: given(item.below), t: given(item.above)))
    } else if kind == "Accent" and item.mark in braces {
      braces.at(item.mark)(set-formula(item.body))
    } else if kind == "Accent" {
      math.accent(set-formula(item.body), item.mark, size: if item.is_wide { 100% } else { 0% })
    } else if kind == "Styled" {
      let body = set-formula(item.body)
      if item.style in sizes { sizes.at(item.style)(body) }
      else if item.style == "overline" { math.overline(body) }
      else if item.style == "underline" { math.underline(body) }
      else if item.style == "cancel" { math.cancel(body) }
      else if item.style == "phantom" { hide(body) }
      else if item.style == "strut" { box(width: 0pt, hide(tight(body))) }
      else { box(stroke: 0.5pt, inset: 0.25em, tight(body)) }
    } else if kind == "Grid" {
      let rows = ()
      for row in item.rows {
        let cells = ()
        for cell in row {
          cells.push(cell + (body: if cell.body != () { tight(sizes.at(item.size)(set-formula(cell.body))) }))
        }
        rows.push(cells)
      }
      set-grid(rows, item.size == "script")
    } else {
      panic("no print for " + kind)
    }
  }
}

// A formula that is larger than the page is made smaller, since paper does not scroll.
#let shrunk(body, room) = {
  let (width, height) = measure(body)
  let whole = box(width: width + 0.01pt, body)
  let excess = calc.max(width / room, height / (page.height - 70mm))
  if excess > 1 { box(scale(100% / excess, reflow: true, whole)) } else { whole }
}

#let set-display(row) = block(width: 100%, layout(room => {
  align(center, shrunk(tight(math.display(set-formula(row))), room.width))
}))

// A line may break only between its pieces. The margin leaves room for a list or a box around it.
#let set-inline(pieces) = for piece in pieces {
  context shrunk(math.equation(set-formula(piece)), page.width - 55mm)
}

