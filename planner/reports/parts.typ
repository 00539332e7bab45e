// The report's fonts, colours, tables and exhibits.

// Named, or the placeholder font that comes with DejaVu could win over an installed one.
#let east-asian = ("Noto Sans CJK SC", "Microsoft YaHei", "Malgun Gothic", "PingFang SC")
#let sans = ("DejaVu Sans", ..east-asian)
#let serif = ("Libertinus Serif", ..sans)

#let ink = rgb("#1b2733")
#let muted = rgb("#5b6875")
#let rule = rgb("#d9dee3")
#let accent = rgb("#0b5d8a")
#let verdict-colours = (better: rgb("#0a6b47"), worse: rgb("#b3261e"))

#let aside(body) = text(size: 7pt, fill: muted, weight: "regular", body)
#let count(n, noun) = [#n #noun#if n != 1 [s]]
#let drawn(drawing) = {
  let (width, height) = drawing.size_mm.map(mm => mm * 1mm)
  block(width: width, height: height, breakable: false, {
    place(image(bytes(drawing.svg), format: "svg", width: width, height: height))
    for label in drawing.labels {
      let (x, y) = label.at_mm.map(mm => mm * 1mm)
      // Each stands in a box of 40 by 4 mm, which touches its place with one side.
      let (dx, dy, side) = (
        on: (-20mm, -2mm, center),
        left: (-41.5mm, -2mm, right),
        above: (-20mm, -4mm, center),
        below: (-20mm, 0.2mm, center),
      ).at(label.side)
      let words = text(size: 6.5pt, fill: rgb(label.colour), label.text)
      place(dx: x + dx, dy: y + dy, box(width: 40mm, height: 4mm, align(side + horizon, words)))
    }
  })
}
#let axis-title(words) = block(width: 100%, inset: (left: 10mm), align(center, aside(words)))
#let verdict(word) = text(fill: verdict-colours.at(word, default: muted), word)
#let unit-heading(column) = [#column.label#if column.unit != "" [ \ #column.unit]]
#let caption(body) = block(above: 0.7em, below: 1.2em, sticky: true, aside(body))
#let chart-title(chart) = [*#chart.title* #h(0.4em) #aside(chart.hint)]
#let listing(columns, align, headings, ..cells) = table(
  columns: columns,
  align: align,
  stroke: none,
  inset: (x: 4pt, y: 3.2pt),
  table.header(
    ..headings.map(h => table.cell(aside(h), stroke: (bottom: 0.6pt + ink), inset: (y: 5pt))),
  ),
  ..cells.pos().flatten(),
)
#let ruled(row) = (row, table.hline(stroke: 0.4pt + rule))
// Rows that share their first cell, and stay on one page.
#let group(label, rows) = (
  table.cell(rowspan: rows.len(), breakable: false, label),
  rows,
  table.hline(stroke: 0.4pt + rule),
)

#let shown-exhibit(e) = if e.type == "charts" {
  block(above: 16pt, grid(
    columns: (1fr, 1fr),
    column-gutter: 6mm,
    row-gutter: 6mm,
    ..e.charts.map(c => block(breakable: false, stack(
      spacing: 5pt,
      strong(c.title),
      ..if c.y != c.title { (aside(c.y),) },
      drawn(c.drawing),
      axis-title(c.x),
      aside(c.legend.map(entry => box[
        #box(baseline: -2pt, line(length: 11pt, stroke: (
          paint: rgb(entry.colour),
          thickness: 1.2pt,
          dash: entry.dash,
        ))) #entry.name
      ]).join(h(0.8em))),
      aside(c.caption),
    ))),
  ))
} else {
  heading(level: 2, e.title)
  if e.caption != "" { caption(e.caption) }
  if e.type == "table" {
    listing(
      e.columns.map(column => if column.words { auto } else { 1fr }),
      (x, y) => if e.columns.at(x).words { left } else { right } + if y == 0 { bottom } else { top },
      e.columns.map(unit-heading),
      ..e.rows.map(ruled),
    )
    if e.rest != "" { aside(e.rest) }
  } else {
    for part in e.parts {
      block(breakable: part.rows.len() > 20, table(
        columns: (auto, ..part.columns.map(_ => 1fr)),
        align: (x, _) => horizon + if x == 0 { right } else { center },
        stroke: 0.8pt + white,
        inset: (x: 3pt, y: 4.5pt),
        box(width: 26mm, aside(e.y)),
        table.cell(colspan: part.columns.len(), align: right, aside(e.z)),
        ..part.rows.map(row => (row.label, row.cells.map(cell => table.cell(
          fill: rgb(cell.fill),
          text(fill: rgb(cell.ink))[#cell.mean #box(text(size: 6pt, cell.margin))],
        )))).flatten(),
        [], ..part.columns,
        [], table.cell(colspan: part.columns.len(), inset: 0pt, aside(e.x)),
      ))
    }
  }
}
