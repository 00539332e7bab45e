// The report's layout. Everything that it says arrives as JSON strings, which are never evaluated.
#import "parts.typ": *
#let r = json(bytes(sys.inputs.report))
#let colours = r.algorithms.map(a => (a.name, rgb(a.colour))).to-dict()
#let entry-heading = if r.noun == "run" [Algorithm] else [Scenario]
#let compared = r.algorithms.len() > 1
#let repeated = r.replications > 1
#let algorithm(name) = [#box(circle(radius: 2.6pt, fill: colours.at(name)))~#name]

#set document(title: r.title, author: "AirGround", date: none)
#set text(font: sans, size: 8pt, fill: ink, lang: "en")
#set par(leading: 0.62em)
#set page(
  paper: "a4",
  margin: (x: 18mm, top: 18mm, bottom: 20mm),
  footer: context aside[
    AirGround #r.version · seed #r.seed #h(1fr) #counter(page).display("1 / 1", both: true)
  ],
)
#show heading.where(level: 1): set text(font: serif, size: 16pt, weight: "semibold")
#show heading.where(level: 1): set block(above: 22pt, below: 9pt)
#show heading.where(level: 2): set text(size: 8.5pt, fill: accent)
#show heading.where(level: 2): set block(above: 14pt, below: 7pt)
// A long name without spaces, such as a charger's, may break rather than leave its column.
#show regex("[^\s\u{200b}]{28,}"): word => word.text.clusters().join(sym.zws)

#text(fill: accent, weight: "bold", tracking: 0.08em, size: 7.5pt, upper[AirGround · #r.study #r.noun])
#block(above: 10pt, below: 12pt, text(font: serif, size: 24pt, r.title))
#block(
  width: 100%,
  fill: rgb("#eef5f9"),
  stroke: (left: 2.5pt + accent),
  inset: (x: 12pt, y: 11pt),
  text(font: serif, size: 13pt, r.answer),
)
#if r.audit.violations > 0 {
  text(fill: verdict-colours.worse, weight: "bold")[
    The audit found #count(r.audit.violations, "violation"). Do not rely on these figures.
  ]
}
#if r.description != "" { par(text(fill: muted, r.description)) }

#for part in r.headline {
  listing(
    (if part.algorithms.len() > 3 { 46mm } else { 64mm }, ..part.algorithms.map(_ => 1fr)),
    left + horizon,
    ([], ..part.algorithms.map(name => text(size: 8.5pt, fill: ink, strong(algorithm(name))))),
    ..part.rows.map(row => group(row.label, (
      row.cells.map(cell => pad(y: 2.5pt)[
        #let judged = cell.verdict in verdict-colours
        #text(size: 10.5pt, fill: verdict-colours.at(cell.verdict, default: ink), cell.mean)
        #box(aside(cell.margin)) #if judged { aside(verdict(cell.verdict)) }
      ]),
    ))),
  )
}
#if r.headline.len() > 0 { block(above: 0.9em, aside[
  #if repeated [Means of #r.replications replications, ± half their 95% interval.] else if r.random [
    One replication of a random scenario, so there are no intervals and no difference is clear.
  ] else [Nothing in this scenario is random, so there are no intervals.]
  #if compared and (repeated or not r.random) [Better and worse are against #r.baseline.]
  #if r.notes.len() > 0 [See also the #link(<notes>)[notes].]
]) }

#for variant in r.variants {
  heading(level: 2)[What “#variant.name” changes]
  if variant.changes.len() == 0 [Nothing: its settings are the baseline's.] else {
    listing((2fr, 1fr, 1fr), left, ([Setting], [Baseline], [Variant]), ..variant.changes.map(ruled))
  }
  if variant.more > 0 { aside[#variant.more more are in changes.csv.] }
}
#if r.swept.len() > 0 {
  listing((1fr, 1fr), left, ([Swept setting], [Values]), ..r.swept.map(ruled))
}

#if r.map != none {
  let map = block(breakable: false, above: 16pt)[
    #block(radius: 3pt, clip: true, below: 6pt, drawn(r.map.drawing))
    #r.map.places.enumerate(start: 1).map(((n, name)) => [*#n*~#name]).join(h(1.2em))
    #h(1fr) #box(aside(r.credit))
  ]
  // Where it has to go to the next page, what follows it fills this one.
  context if here().position().y > 168mm { place(top, float: true, map) } else { map }
}

#if r.intervals.len() > 0 [
  = Headline figures
  #caption[#if repeated [A dot is a mean, and its bar the 95% interval.] else [One replication.]]
  #grid(
    columns: (1fr, 1fr, 1fr),
    column-gutter: 4mm,
    row-gutter: 4mm,
    ..r.intervals.map(c => block(breakable: false, stack(spacing: 4pt, strong(c.title), aside(c.hint + sym.zws), drawn(c.drawing)))),
  )
]

#if r.curves.len() > 0 [
  = Over time
  #caption[
    #if repeated [The first replication. #h(1em)]
    #r.algorithms.map(a => algorithm(a.name)).join(h(1em))
    #if r.curves.any(chart => chart.limit) [#h(1em) A dashed line is a limit.]
  ]
  #for chart in r.curves {
    block(breakable: false, below: 14pt, stack(spacing: 7pt, chart-title(chart), grid(
      columns: (1fr, 1fr),
      column-gutter: 6mm,
      row-gutter: 2mm,
      ..chart.panels.map(panel => grid.cell(
        colspan: if panel.wide { 2 } else { 1 },
        stack(spacing: 2pt, pad(left: 13mm, aside(panel.title)), drawn(panel.drawing), axis-title(panel.x)),
      )),
    )))
  }
]

#if r.exhibits.len() > 0 [
  #if r.noun == "sweep" [
    = Results
    #caption[#if repeated [
      Means of #r.replications replications on the same random draws. A band is the 95% interval,
      and ± half of it.
    ] else [One replication at each point, so there are no intervals.]]
  ] else [= In detail]
  #r.exhibits.map(shown-exhibit).join()
]

#if r.distributions.len() > 0 [
  = Distributions and tails
  #caption[How the main figures vary from one replication to the next.]
  #r.distributions.map(shown-exhibit).join()
]

#if r.comparison.len() > 0 {
  heading[All figures]
  if compared {
    caption[
      Differences are from #r.baseline#if repeated [, paired by replication. One whose 95% interval
        spans zero is no clear difference].
    ]
  }
  let shown = (
    (true, if repeated [Mean] else [Value], row => row.mean, auto),
    (repeated, [95% interval], row => aside(row.interval), 1fr),
    (compared, [Difference], row => row.diff, auto),
    (compared and repeated, [95% interval], row => aside(row.diff_interval), 1fr),
    (compared, [Verdict], row => text(size: 7pt, verdict(row.verdict)), auto),
  ).filter(column => column.first())
  listing(
    // Long figures break their intervals in two rather than crowd the labels out.
    (36mm, if r.noun == "run" { auto } else { 34mm }, ..shown.map(column => if repeated { column.at(3) } else { 1fr })),
    (left, left + horizon, ..shown.map(_ => right + horizon)),
    ([Figure], entry-heading, ..shown.map(column => column.at(1))),
    ..r.comparison.map(metric => group(
      metric.label,
      metric.rows.map(row => (algorithm(row.algorithm), shown.map(column => column.at(2)(row)))),
    )),
  )
}

#for part in r.breakdowns {
  if part.title != "" { heading(part.title) }
  listing(
    (1.4fr, if r.noun == "run" { auto } else { 1.8fr }, ..part.columns.map(_ => 1fr)),
    (x, y) => if x < 2 { left } else { right } + if y == 0 { bottom } else { top },
    (part.key, entry-heading, ..part.columns.map(unit-heading)),
    ..part.groups.map(each => group(
      each.label,
      each.rows.map(row => (
        algorithm(row.algorithm),
        row.cells.map(cell => [#cell.mean #box(text(size: 6pt, fill: muted, cell.margin))]),
      )),
    )),
  )
  if part.rest != "" { aside(part.rest) }
}

= Audit
#if r.audit.violations == 0 [
  Code that shares no decisions with the simulator checked the records of every algorithm and
  replication, and found no broken rule.
] else [
  #text(fill: verdict-colours.worse)[*#count(r.audit.violations, "violation")*]#if (
    r.audit.violations > r.audit.first.len()
  ) [, of which these are the first]:
  #list(..r.audit.first)
]

#if r.notes.len() > 0 [
  = Notes <notes>
  #list(spacing: 0.9em, ..r.notes)
]

= Assumptions
#caption[#if r.variants.len() > 0 [Those of the baseline.] Advanced settings that are not listed have their defaults.]
#for section in r.assumptions {
  heading(level: 2, section.title)
  for part in section.tables {
    listing(
      range(part.columns.len()).map(x => (
        calc.clamp(calc.max(..part.rows.map(row => row.at(x).len())), 14, 40) * 1fr
      )),
      (x, y) => left + if y == 0 { bottom } else { top },
      part.columns,
      ..part.rows.map(ruled),
    )
  }
  if section.rest != "" { par(aside(section.rest)) }
  if section.tables.len() > 0 and section.settings.len() > 0 { caption[The same for all:] }
  grid(
    columns: (1fr, 1fr, 1fr, 1fr),
    inset: (x: 4pt, y: 3.2pt),
    stroke: (bottom: 0.4pt + rule),
    ..section.settings.sorted(key: ((_, value)) => int(value.len() <= 40)).map(((label, value)) => (
      text(fill: muted, label),
      grid.cell(colspan: if value.len() > 40 { 3 } else { 1 }, value),
    )).flatten(),
  )
}

#let explained(pairs) = grid(
  columns: (42mm, 1fr),
  column-gutter: 3mm,
  row-gutter: 7pt,
  ..pairs.map(((term, meaning)) => (term, text(fill: muted, meaning))).flatten(),
)

= Terms and sources
#explained(r.algorithms.filter(a => a.about != "").map(a => (algorithm(a.name), a.about)) + r.terms + r.definitions)
#line(length: 100%, stroke: 0.4pt + rule)
#explained((
  ..if r.files.len() > 0 { (([Files], r.files.join(", ")),) },
  ..if r.credit != "" { (([Map data], r.credit),) },
  (
    [To repeat this #r.noun],
    [AirGround #r.version, seed #r.seed, #count(r.replications, "replication"), and the scenario in run.json.],
  ),
))
