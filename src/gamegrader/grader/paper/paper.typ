// One paper or feedback file. Everything arrives as data: see nodes.py and layout.py.
#let paper = json(bytes(sys.inputs.paper))
#let small(body) = text(size: 8.5pt, body)
// Unlike `strong`, it leaves formulas alone, where bold has a meaning.
#let bold(body) = text(weight: "bold", body)

#set document(title: paper.title)
#set text(font: "Libertinus Serif", size: 11pt)
#show raw: set text(size: 8.8pt)
#set par(leading: 0.6em, spacing: 0.95em)
#set page(
  paper: paper.size,
  margin: (x: 18mm, top: 22mm, bottom: 20mm),
  header: context if here().page() > 1 { small[#paper.title #h(1fr) #paper.whose] },
  footer: context small[#paper.code #h(1fr) Page #here().page() of #counter(page).final().first()],
)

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
    // Each piece sticks to the next, so a figure is on the page of its boxes unless they fill more than one.
    for piece in body.slice(0, -1) { block(sticky: true, width: 100%, set-node(piece)) }
    set-node(body.last())
  } else if kind == "part" {
    block(breakable: node.room == none, width: 100%, above: 1.2em, {
      if node.label != "" { block(sticky: true, below: 0.6em, width: 100%)[#strong(node.label) #h(1fr) #small(node.points)] }
      block(sticky: true, width: 100%, set-node(body))
      block(width: 100%, height: if node.room == none { auto } else { node.room * 1mm }, stroke: 0.6pt, inset: 5pt, above: 0.6em, {
        if node.form + node.column != "" { block(width: 100%, text(size: 7.5pt)[#node.form #h(1fr) #node.column]) }
        set-node(node.answer)
      })
    })
  } else if kind == "room" {
    v(node.height * 1mm, weak: true)
  } else {
    panic("no print for " + kind)
  }
}

#text(size: 17pt, strong(paper.title)) #h(1fr) #strong(paper.stamp) \
#paper.course

#grid(
  columns: (auto, 1fr),
  column-gutter: 10pt,
  inset: (y: 4pt),
  ..paper.fields.map(((name, value)) => (
    small(name),
    if value == "" { box(width: 70%, height: 14pt, stroke: (bottom: 0.5pt)) } else { text(size: 13pt, value) },
  )).flatten(),
  align: bottom,
)

#set-node(paper.body)

// On two-sided paper, the next student must start on a sheet of their own.
#metadata(none) <end>
#context if paper.even and calc.odd(locate(<end>).page()) {
  pagebreak()
  small[This page is for working.]
}
