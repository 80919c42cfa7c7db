// A brochure: one listing, or several side by side. `brochures.py` gives its words, already in the reader's language.
#let data = json(bytes(sys.inputs.content))
#let photos = json(bytes(sys.inputs.photos))
#let is-arabic = sys.inputs.language == "ar"

#let ink = rgb("#14302e")
#let gold = rgb("#b08a4a")
#let sand = rgb("#f6f2ea")
#let grey = rgb("#68736f")
#let rule = 0.5pt + rgb("#ddd6c8")
#let side = 16mm

#let sentence(words) = if words == "" { words } else { upper(words.first()) + words.slice(words.first().len()) }
// Spacing would break the joins of Arabic letters.
#let caption(words, fill: grey) = text(
  size: if is-arabic { 9.5pt } else { 7.5pt },
  weight: 500,
  tracking: if is-arabic { 0pt } else { 0.9pt },
  fill: fill,
  upper(words),
)
#let photo(path, height) = image(path, width: 100%, height: height, fit: "cover")
// In the place of a photo: an outline that nobody could take for the home itself.
#let skyline(height) = block(width: 100%, height: height, fill: sand, align(center + bottom, {
  let unit = height / 16
  let tower((across, floors)) = box(
    inset: unit * 0.6,
    stroke: (rest: 0.7pt + gold, bottom: none),
    grid(columns: across, gutter: unit * 0.5, ..(square(size: unit * 0.5, fill: gold.lighten(55%)),) * across * floors),
  )
  ((2, 4), (3, 8), (3, 11), (4, 6), (2, 3)).map(tower).join(h(unit * 0.4))
}))
#let band(height, body) = block(width: 100%, height: height, fill: ink, inset: (x: side), align(start + horizon, body))

#let masthead = band(20mm, grid(
  columns: (1fr, auto),
  text(size: 16pt, weight: 600, fill: white, data.firm),
  caption(if data.listings.len() == 1 { data.listings.first().ref } else { data.words.comparison }, fill: gold),
))

#let contact = if data.agent != "" or data.contacts != () {
  band(21mm, grid(
    columns: (1fr, auto),
    stack(
      spacing: 3.2mm,
      caption(data.words.viewing, fill: gold),
      text(size: 13pt, weight: 600, fill: white, data.agent),
    ),
    // Or a phone's groups would be reversed.
    align(end, stack(spacing: 3mm, ..data.contacts.map(each => box(text(fill: white, size: 11pt, dir: ltr, each))))),
  ))
}

#set document(title: data.listings.map(each => each.ref).join(", "), author: data.firm)
#set text(font: "IBM Plex Sans Arabic", lang: sys.inputs.language, size: 10pt, fill: ink)
#set page(
  paper: "a4",
  flipped: data.listings.len() > 3,
  margin: (x: side, top: 28mm, bottom: 32mm),
  background: {
    place(top, masthead)
    place(bottom + center, dy: -24mm, text(size: 7.5pt, fill: grey, data.words.as_of))
    place(bottom, contact)
  },
)

#let gallery(paths) = if paths == () { skyline(96mm) } else if paths.len() == 1 { photo(paths.first(), 96mm) } else {
  let small = (96mm - 2mm * (paths.len() - 2)) / (paths.len() - 1)
  let others = stack(spacing: 2mm, ..paths.slice(1).map(path => photo(path, small)))
  grid(columns: (if paths.len() == 2 { 1fr } else { 2.4fr }, 1fr), gutter: 2mm, photo(paths.first(), 96mm), others)
}

#let headline(listing) = grid(
  columns: (1fr, auto),
  column-gutter: 8mm,
  align: (start + bottom, end + bottom),
  stack(
    spacing: 4.5mm,
    caption(listing.purpose, fill: gold),
    text(size: 21pt, weight: 600, sentence(listing.title)),
    text(size: 12pt, fill: grey, listing.place),
  ),
  text(size: 19pt, weight: 600, listing.price),
)

#let tiles(facts) = grid(
  columns: (1fr,) * facts.len(),
  fill: sand,
  inset: (y: 4.5mm),
  stroke: (x, y) => (x: 1.5pt + white),
  align: center,
  ..facts.map(((label, fact)) => stack(spacing: 3.2mm, text(size: 15pt, weight: 600, sentence(fact)), caption(label))),
)

#let section(title, facts, note: none) = block(breakable: false, {
  text(size: 12pt, weight: 600, title)
  v(-1.5mm)
  table(
    columns: (auto, 1fr),
    align: (start, end),
    inset: (x: 0pt, y: 2.5mm),
    stroke: (x, y) => (top: if y == 0 { 1pt + gold } else { rule }),
    ..facts.map(((label, fact)) => (text(fill: grey, label), text(weight: 500, sentence(fact)))).flatten(),
  )
  if note != none { v(-2mm) + text(size: 7.5pt, fill: grey, note) }
})

#let chip(words) = box(inset: (x: 3mm, y: 2mm), radius: 4mm, stroke: rule, text(size: 9pt, sentence(words)))

#let one(listing, paths) = {
  set block(spacing: 6.5mm)
  gallery(paths)
  headline(listing)
  if listing.headlines != () { tiles(listing.headlines) }
  if listing.description != "" {
    set text(lang: if listing.description_is_arabic { "ar" } else { "en" })
    block(width: 100%, align(if is-arabic { right } else { left }, par(leading: 0.8em, listing.description)))
  }
  if listing.amenities != () { block(listing.amenities.map(chip).join(h(2mm) + sym.zws)) }
  set block(spacing: 4.5mm)
  let sections = (
    if listing.details != () { section(data.words.details, listing.details) },
    if listing.plan != () { section(data.words.plan, listing.plan, note: data.words.assumed) },
  ).filter(each => each != none)
  if sections != () { block(above: 8mm, grid(columns: (1fr,) * sections.len(), column-gutter: 12mm, ..sections)) }
}

// A plan's payments, down one column and then the next.
#let schedule(plan) = {
  let count = if plan.rows.len() > 8 { 2 } else { 1 }
  let size = if plan.rows.len() > 64 { 7.5pt } else if count > 1 { 8.5pt } else { 10pt }
  let column(rows) = table(
    columns: (if count > 1 { 28mm } else { 40mm }, 1fr, auto),
    align: (start, start, end),
    inset: (x: 1.5mm, y: if plan.rows.len() > 64 { 0.8mm } else { 1.9mm }),
    stroke: (x, y) => (bottom: rule),
    ..rows.map(((label, due, amount)) => (text(fill: grey, label), sentence(due), text(weight: 500, amount))).flatten(),
  )
  block(breakable: plan.rows.len() > 110, above: 9mm, {
    block(sticky: true, width: 100%, stroke: (bottom: 1pt + gold), inset: (bottom: 3mm), below: 1mm, grid(
      columns: (1fr, auto),
      row-gutter: 3.5mm,
      text(size: 12pt, weight: 600, plan.name), text(size: 12pt, weight: 600, plan.total),
      grid.cell(colspan: 2, text(size: 9pt, fill: grey, sentence(plan.terms))),
    ))
    set text(size: size)
    let parts = plan.rows.chunks(calc.ceil(plan.rows.len() / count))
    grid(columns: (1fr,) * count, column-gutter: 8mm, ..parts.map(column))
  })
}

#let schedules(plans) = if plans != () {
  pagebreak()
  block(sticky: true, stack(
    spacing: 4mm,
    text(size: 17pt, weight: 600, data.words.schedule),
    text(size: 8.5pt, fill: grey, data.words.dated),
  ))
  plans.map(schedule).join()
}

#let several(listings) = {
  let has-photos = photos.any(paths => paths != ())
  let height = if listings.len() > 3 { 26mm } else { 34mm }
  let pictures = photos.map(paths => if paths == () { skyline(height) } else { photo(paths.first(), height) })
  let names = listings.map(each => stack(
    spacing: 3mm,
    caption(each.ref, fill: gold),
    text(size: 11.5pt, weight: 600, sentence(each.title)),
    text(size: 9pt, fill: grey, each.place),
  ))
  let prices = listings.map(each => text(size: 12pt, weight: 600, each.price))
  let first-fact = if has-photos { 3 } else { 2 }
  table(
    columns: (27mm,) + (1fr,) * listings.len(),
    inset: (x: 2mm, y: if listings.len() > 3 { 1.9mm } else { 3mm }),
    fill: (x, y) => if y == first-fact - 1 { sand },
    stroke: (x, y) => if y >= first-fact { (bottom: rule) },
    table.header(..if has-photos { ([], ..pictures) }, [], ..names, [], ..prices),
    ..data.rows.map(((label, ..facts)) => (text(size: 9pt, fill: grey, label), ..facts.map(sentence))).flatten(),
  )
  if listings.any(each => each.plan != ()) { text(size: 7.5pt, fill: grey, data.words.assumed) }
}

#if data.listings.len() == 1 { one(data.listings.first(), photos.first()) } else { several(data.listings) }
#schedules(data.schedules)
