// One paper or feedback file. Everything arrives as data: see nodes.py and layout.py.
#let paper = json(bytes(sys.inputs.paper))
#let small(body) = text(size: 8.5pt, body)
// Unlike `strong`, it leaves formulas alone, where bold has a meaning.
#let bold(body) = text(weight: "bold", body)

#set document(title: paper.title)
#set text(font: "Libertinus Serif", size: 11pt)
#show raw: set text(size: 8.8pt)
#set par(leading: 0.6em, spacing: 0.95em)
#let codes = json(bytes(sys.inputs.codes))
#let at(x, y, body) = place(top + left, dx: x * 1mm, dy: y * 1mm, body)
// A black-and-white copier breaks up any thinner line.
#let rule = 0.75pt + black

#set page(
  paper: paper.size,
  margin: (x: (paper.page_width - paper.width) / 2 * 1mm, y: if paper.scanned == none { 22mm } else { 27mm }),
  header: context if here().page() > 1 { pad(x: 6mm, small[#paper.title #h(1fr) #paper.whose]) },
  header-ascent: 40%,
  footer: context pad(x: 6mm, small[#paper.code #h(1fr) Page #here().page() of #counter(page).final().first()]),
  footer-descent: 22%,
  background: context if here().page() <= codes.len() {
    let (corners, size, patch) = paper.scanned
    for ((x, y), code) in corners.zip(codes.at(here().page() - 1)) { at(x, y, image(bytes(code), width: size * 1mm)) }
    at(patch.at(0), patch.at(1), rect(width: patch.at(2) * 1mm, height: patch.at(3) * 1mm, fill: luma(78%)))
  },
)

#let bubble(is-shaded) = circle(radius: paper.radius * 1mm, stroke: 0.85pt, fill: if is-shaded { luma(30) } else { white })

#let bubble-grid((bubbles, labels, picture, box)) = {
  if picture != none { at(picture.x, picture.y, image(bytes(picture.svg), width: picture.width * 1mm)) }
  if box != none { at(box.at(0), box.at(1), rect(width: box.at(2) * 1mm, height: box.at(3) * 1mm, stroke: rule)) }
  for (x, y, is-shaded) in bubbles { at(x - paper.radius, y - paper.radius, bubble(is-shaded)) }
  for (index, (x, y, words, side)) in labels.enumerate() {
    let shift = (left: 0, center: 75, right: 150).at(side)
    let size = if index == 0 or words.len() > 8 { 8pt } else if words in ("point", "minus", "over") { 7pt } else { 9.5pt }
    at(x - shift, y - 2, block(width: 150mm, height: 4mm, align(alignments.at(side) + horizon, text(size: size, words))))
  }
}

// Where a student answers. The scanner is told where it is.
#let answer-area(node) = block(width: 100%, height: node.room * 1mm, stroke: rule, above: 0.6em, breakable: false, {
  at(0, 0, context [#metadata((node.column, here().page(), here().position().x.mm(), here().position().y.mm())) <place>])
  set text(size: 8pt)
  if node.grid == none { pad(2mm, node.form) } else { bubble-grid(node.grid) }
})

#let fitted(picture, width, height) = layout(room => {
  let scale = calc.min(1, room.width / (width * 1pt), 150mm / (height * 1pt))
  align(center, image(bytes(picture), width: width * scale * 1pt))
})

#let set-node(node) = {
  if type(node) == str { return node }
  if type(node) == array { return node.map(set-node).join(default: []) }
  let (kind, body) = (node.kind, node.body)
  if kind == "paragraph" {
    parbreak() + set-node(body) + parbreak()
  } else if kind == "typed" {
    raw(body)
  } else if kind == "strong" {
    bold(set-node(body))
  } else if kind == "em" {
    emph(set-node(body))
  } else if kind == "maths" {
    set-inline(body)
  } else if kind == "display" {
    set-display(body)
  } else if kind == "caption" {
    block(sticky: true, set-node(body))
  } else if kind == "figure" {
    block(width: 100%, breakable: false, fitted(body, node.width, node.height))
  } else if kind == "image" {
    box(image(body))
  } else if kind == "code" {
    block(inset: (left: 1em), raw(body, block: true))
  } else if kind == "heading" {
    block(sticky: true, bold(set-node(body)))
  } else if kind == "blockquote" {
    block(inset: (left: 1em), stroke: (left: 0.5pt), set-node(body))
  } else if kind == "bullet_list" {
    list(..body.map(set-node))
  } else if kind == "ordered_list" {
    enum(start: node.start, ..body.map(set-node))
  } else if kind == "table" {
    let columns = calc.max(..body.map(row => row.len()))
    let cells(row) = (row + ("",) * (columns - row.len())).map(set-node)
    set text(size: if columns > 14 { 8pt } else { 10pt })
    align(center, block(breakable: body.len() > 12, table(
      columns: columns,
      align: node.align.map(name => alignments.at(name) + horizon),
      stroke: 0.4pt,
      inset: (x: if columns > 14 { 3pt } else { 6pt }, y: 4pt),
      table.header(..cells(body.first()).map(bold)),
      ..body.slice(1).map(cells).flatten(),
    )))
  } else if kind == "hardbreak" {
    linebreak()
  } else if kind == "hr" {
    line(length: 100%, stroke: 0.4pt)
  } else if kind == "question" {
    block(sticky: true, above: 2em, width: 100%, stroke: (top: 1pt), inset: (top: 6pt))[
      #text(size: 13pt, strong(node.title)) #h(1fr) #node.points
    ]
    // The statement stays with its first answer, unless together they fill more than a page.
    for piece in body { block(sticky: true, width: 100%, set-node(piece)) }
    set-node(node.parts)
    // What is left of a page is shared out as room for working.
    if paper.scanned != none {
      block(width: 100%, height: 1fr, above: 1em, layout(room => if room.height > 25mm { small(emph[For working]) }))
    }
  } else if kind == "part" {
    block(breakable: node.room == none, width: 100%, above: 1.2em, {
      if node.label != "" { block(sticky: true, below: 0.6em, width: 100%)[#strong(node.label) #h(1fr) #small(node.points)] }
      block(sticky: true, width: 100%, set-node(body))
      if node.room != none { answer-area(node) } else {
        block(width: 100%, stroke: 0.6pt, inset: 5pt, above: 0.6em, {
          if node.heading != "" { align(right, text(size: 7.5pt, node.heading)) }
          set-node(node.answer)
        })
      }
    })
  } else {
    panic("no print for " + kind)
  }
}

#let fields = grid(
  columns: (auto, 1fr),
  column-gutter: 10pt,
  inset: (y: 4pt),
  ..paper.fields.map(((name, value)) => (
    small(name),
    if value == "" { box(width: 100%, height: 22pt, stroke: (bottom: 0.5pt)) } else { text(size: 13pt, value) },
  )).flatten(),
  align: bottom + left,
)

#let cover() = {
  v(8mm)
  align(center, {
    text(size: 13pt, smallcaps(paper.course))
    block(above: 5mm, below: 5mm, text(size: 24pt, strong(paper.title)))
    context [#paper.total, on #counter(page).final().first() pages]
    place(top + center, strong(paper.stamp))
  })
  v(6mm)
  block(width: 100%, stroke: rule, {
    at(0, 0, context [#metadata(("name", here().page(), here().position().x.mm(), here().position().y.mm())) <place>])
    pad(x: 8mm, y: 3mm, fields)
  })
  v(4mm)
  set-node(paper.intro)
  block(above: 6mm, sticky: true, strong[How to answer])
  let sample(is-shaded) = box(baseline: 22%, bubble(is-shaded))
  list(
    [Only what is inside the frames is marked. Work anywhere else, and keep the four corner codes clean.],
    [Use a soft pencil, and fill a bubble #sample(false) wholly and darkly, like this: #sample(true). To change it, erase it well. In pen, cross it out and say beside it what you mean.],
    [In a grid of digits, each row is one digit, read from the top down. For 47, shade 4 in the first row and 7 in the second.],
  )
  v(1fr)
  align(center, table(
    columns: 3,
    align: (right, left, right),
    stroke: none,
    inset: (x: 8pt, y: 3.5pt),
    table.hline(stroke: 0.8pt),
    table.header([], strong[Question], strong[Points]),
    table.hline(stroke: 0.4pt),
    ..paper.contents.flatten(),
    table.hline(stroke: 0.4pt),
    [], strong[Total], strong(paper.points),
    table.hline(stroke: 0.8pt),
  ))
  v(1fr)
  pagebreak()
}

#if paper.scanned == none {
  [#text(size: 17pt, strong(paper.title)) #h(1fr) #strong(paper.stamp) \ #paper.course]
  fields
  set-node(paper.intro)
  set-node(paper.body)
} else {
  cover()
  set-node(paper.body)
  place(bottom + center, dy: 9mm, smallcaps[End of the paper])
}

// On two-sided paper, the next student must start on a sheet of their own.
#metadata(none) <end>
#context if paper.even and calc.odd(locate(<end>).page()) {
  pagebreak()
  small[This page is for working. It is not marked.]
}
#context [#metadata(counter(page).final().first()) <place>]
