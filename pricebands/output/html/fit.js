// This lets the reader move the edges of a fit. Users' text reaches the page only as text.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const chart = byId("chart"), handles = byId("handles"), table = byId("bands");
const REACH = 3; // An edge is drawn to the roundest price within so many pixels of the pointer.
const MOST_LANES = 6;
let view, edges, isDragging = false, isBuilding = false;
let boxed; // These are the edges in the order of their boxes, which is not sorted during typing.

// Every text comes from fit.py, some with {placeholders} to fill in.
const words = data.words;
const fillIn = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);

// Figures are written as core/wording.py writes them, where an exact half goes to the even digit.
function amount(number, decimals) {
  const isHalf = Math.abs(number * 2 ** (decimals + 1)) % 2 === 1;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const rounded = isHalf ? number : Number(number.toFixed(decimals));
  return rounded.toLocaleString("en-US", { ...digits, roundingMode: "halfEven" });
}
// Any language but English writes a large price in its large units, as in 150万, if that is exact.
const language = document.documentElement.lang, LARGE_FROM = 10000;
const inLargeUnits = (size, maximumFractionDigits) =>
  size.toLocaleString(language, { notation: "compact", useGrouping: false, maximumFractionDigits });
const hasLargeUnits = (size) => language !== "en" && size >= LARGE_FROM && inLargeUnits(size, 2) === inLargeUnits(size, 20);
function money(price, suffix = data.currency.suffix) {
  const [digits, power] = Math.abs(price).toExponential().split("e");
  const decimals = Math.max(digits.replace(".", "").length - 1 - power, 0);
  const size = Math.abs(price), inFull = decimals > 18 ? size : amount(size, decimals === 1 ? 2 : decimals);
  const text = hasLargeUnits(size) ? inLargeUnits(size, 2) : inFull;
  return (price < 0 ? "−" : "") + data.currency.prefix + text + suffix;
}
function rangeOf(low, high) {
  if (low === undefined) return high === undefined ? words.allPrices : fillIn(words.under, { high: money(high) });
  if (high === undefined) return fillIn(words.andUp, { low: money(low) });
  return fillIn(low < 0 ? words.fromNegative : words.between, { low: money(low, ""), high: money(high) });
}
function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return share >= 0.9995 && share < 1 - 1e-12 ? ">99.9%" : amount(100 * share, 1) + "%";
}
const fraction = (score) => isNaN(score) ? "–" : score >= 0.9995 && score < 1 ? ">0.999" : amount(score, 3);
const tidy = (number) => Number(number.toPrecision(15));
function colourOf(index, bands) {
  const at = bands > 1 ? 4 * index / (bands - 1) : 3, stop = Math.min(Math.floor(at), 3);
  const part = (colour, from) => parseInt(colour.slice(from, from + 2), 16);
  const mixed = (from) => part(data.ramp[stop], from) * (stop + 1 - at) + part(data.ramp[stop + 1], from) * (at - stop);
  return `rgb(${[1, 3, 5].map(mixed).map(Math.round)})`;
}

// The figures come from the cells of fit.py, none of which an edge can split.
function countBelow(sorted, price) {
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < price) low = middle + 1; else high = middle;
  }
  return low;
}
const cellAt = (price) => countBelow(view.starts, price);
const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);
function bandsOf(cuts) {
  const bounds = [0, ...cuts.map(cellAt), view.starts.length];
  return bounds.slice(1).map((stop, index) => {
    const [counts, weights, points] = [view.counts, view.weights, view.points].map((all) => all.slice(bounds[index], stop));
    const weight = sum(weights), base = points[0] ?? 0;
    const mean = weight && sum(points.map((point, at) => (point - base) * weights[at])) / weight;
    const within = sum(points.map((point, at) => (point - base - mean) ** 2 * weights[at]));
    return { count: sum(counts), weight, mean: base - view.points[0] + mean, within };
  });
}
function gvfOf(bands) {
  const filled = bands.filter((band) => band.weight);
  const mean = sum(filled.map((band) => band.mean * band.weight)) / sum(filled.map((band) => band.weight));
  const between = filled.length > 1 ? sum(filled.map((band) => (band.mean - mean) ** 2 * band.weight)) : 0;
  return between / (between + (view.within ?? 0) + sum(filled.map((band) => band.within)));
}

// A place is a share of the axis, from 0 to 1.
const toScale = (price) => view.scale === "log" ? Math.log(Math.max(price, Number.MIN_VALUE)) : price;
const ends = () => [view.limits[0], view.limits.at(-1)].map(toScale);
const clamp = (number, low, high) => Math.min(Math.max(number, low), high);
function placeOf(price) {
  const [low, high] = ends();
  return (toScale(price) - low) / (high - low);
}
const shownAt = (price) => clamp(placeOf(price), 0, 1);
function priceAt(place) {
  const [low, high] = ends(), point = low + place * (high - low);
  return view.scale === "log" ? Math.exp(point) : point;
}
const isAllowed = (price) => Math.abs(price) <= 1e15 && (price > 0 || !data.positiveOnly);
function snapped(price) {
  if (!view.means) return price;
  const at = cellAt(price), below = view.starts[at - 1] ?? -Infinity, above = view.starts[at] ?? Infinity;
  return price - below < above - price ? below : above;
}
function roundNear(place, reach) {
  const [low, price, high] = [place - reach, place, place + reach].map(priceAt);
  const first = Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high))));
  for (let power = first; power > first - 15; power--) {
    for (const step of [10 ** power, 10 ** power / 2]) {
      const round = tidy(Math.round(price / step) * step);
      if (low <= round && round <= high && snapped(round) === round) return round;
    }
  }
  return snapped(price);
}
// An arrow key moves an edge to the next multiple of a round step, at most 1% of the axis away.
function stepped(price, way) {
  const span = Math.abs(priceAt(placeOf(price) + 0.01) - price), unit = 10 ** Math.floor(Math.log10(span));
  const step = span >= 5 * unit ? 5 * unit : unit;
  const next = snapped(tidy(way * (Math.floor(tidy(way * price / step)) + 1) * step));
  return next === price && view.means ? view.starts[cellAt(price) + way] ?? price : next;
}

function element(tag, text = "", attributes = {}, space = "http://www.w3.org/1999/xhtml") {
  const made = document.createElementNS(space, tag);
  made.textContent = text;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}
// A button takes the focus only once it is clicked, since leaving a box may shift the page under the pointer.
function onPress(button, action) {
  button.onmousedown = (event) => event.preventDefault();
  button.onclick = (event) => {
    button.focus({ preventScroll: true });
    action(event);
  };
}
const tell = (sentence) => { byId("message").textContent = sentence; };

// An edge cuts a bar in two. Each part is as tall as its own prices are dense, up to the whole.
function drawBars() {
  const weightIn = (low, high) => sum(view.weights.slice(cellAt(low), cellAt(high)));
  const wholes = view.limits.slice(1).map((high, at) => weightIn(view.limits[at], high));
  const tallest = Math.max(...wholes), boxes = [];
  wholes.forEach((whole, at) => {
    const [low, high] = view.limits.slice(at, at + 2), room = placeOf(high) - placeOf(low);
    const cuts = [low, ...edges.filter((edge) => low < edge && edge < high), high];
    cuts.slice(1).forEach((stop, part) => {
      const start = cuts[part], weight = weightIn(start, stop), width = placeOf(stop) - placeOf(start);
      if (!weight) return;
      const height = Math.max(100 * Math.min(weight * room / width, whole) / tallest, 0.8);
      const band = edges.filter((edge) => edge <= start).length, fill = colourOf(band, edges.length + 1);
      // A sliver may hold a spike, as at 19.99, so it widens within its own band until it can be seen.
      const [first, last] = [edges[band - 1] ?? -Infinity, edges[band] ?? Infinity].map(shownAt);
      const drawn = Math.min(Math.max(width - room / 10, room / 2), last - first);
      const box = { x: 100 * Math.min(placeOf(start), last - drawn), y: 100 - height, width: 100 * drawn, height, fill };
      boxes.push(element("rect", "", box, byId("bars").namespaceURI));
    });
  });
  byId("bars").replaceChildren(...boxes);
}
function drawHandles() {
  const width = chart.clientWidth, taken = [];
  edges.forEach((edge, index) => {
    const handle = handles.children[index];
    handle.firstChild.textContent = money(edge);
    handle.setAttribute("aria-valuenow", edge);
    handle.setAttribute("aria-valuetext", money(edge));
    handle.setAttribute("aria-valuemin", edges[index - 1] ?? Math.min(view.limits[0], edge));
    handle.setAttribute("aria-valuemax", edges[index + 1] ?? Math.max(view.limits.at(-1), edge));
    const half = handle.firstChild.offsetWidth / 2, x = width * shownAt(edge), centre = clamp(x, half, width - half);
    let lane = taken.findIndex((right) => right + 3 <= centre - half);
    if (lane < 0) lane = taken.length;
    handle.classList.toggle("crowded", lane === MOST_LANES);
    if (lane < MOST_LANES) taken[lane] = centre + half; else lane = 0;
    handle.style.cssText = `left:${100 * shownAt(edge)}%;--at:${lane};--shift:${centre - x}px`;
  });
  chart.style.setProperty("--lanes", taken.length || 1);
}
function drawFigures() {
  const bands = bandsOf(edges), whole = sum(bands.map((band) => band.weight));
  const names = data.names.length === bands.length ? data.names : [];
  const decimals = [...bands, view.aside].some((band) => band && tidy(band.weight) % 1) ? 2 : 0;
  [...table.tBodies[0].rows].forEach((row, at) => {
    const index = at - (view.aside ? 1 : 0), band = bands[index] ?? view.aside;
    const cell = (name) => row.querySelector(`.${name}`);
    const range = index < 0 ? words.notPositive : rangeOf(edges[index - 1], edges[index]);
    cell("range").replaceChildren(names[index] ?? range, ...(names[index] ? [element("small", range)] : []));
    cell("count").textContent = amount(band.count, 0);
    cell("weight").textContent = amount(tidy(band.weight), decimals);
    cell("share").textContent = index < 0 ? "–" : percent(band.weight / whole);
    const share = index < 0 ? 0 : band.weight / Math.max(...bands.map((one) => one.weight));
    cell("meter i").style.width = `${100 * share}%`;
  });
  const isFitted = String(edges) === String(view.fitted);
  drawHeading(isFitted);
  byId("k").textContent = bands.length;
  byId("gvf").textContent = fraction(gvfOf(bands));
  byId("gvf-name").textContent = isFitted ? words.gvf : fillIn(words.movedGvf, { gvf: fraction(gvfOf(bandsOf(view.fitted))) });
  byId("rows").textContent = amount(sum(view.counts), 0);
  byId("reset").disabled = isFitted;
  byId("add").disabled = bands.length >= data.mostBands;
  byId("undo").disabled = view.history.length < 2;
  if (data.writtenPerUnit) drawCommand(names);
}
function drawHeading(isFitted) {
  const isWhole = view === data.views[0];
  const subject = isWhole ? data.subject : fillIn(words.ofGroup, { subject: data.subject, column: data.by, group: view.name });
  const what = isFitted ? view.what : edges.length ? fillIn(words.moved, { number: edges.length + 1 }) : words.movedToOne;
  byId("heading").textContent = isWhole && isFitted ? fittedHeading : fillIn(words.heading, { subject, what });
}
function drawCommand(names) {
  const written = data.writtenPerUnit === 1 ? edges : edges.map((edge) => tidy(edge * data.writtenPerUnit));
  const cut = edges.length ? `--edges${edges[0] < 0 ? "=" : " "}${written}` : "-k 1";
  const command = [data.command, view.options, cut, names.length && data.namesOption].filter(Boolean).join(" ");
  // A line breaks between options or after a comma, and not after a dash or inside a figure.
  function unbroken(option) {
    const span = element("span");
    span.append(...option.split(/(?<=,)/).flatMap((piece) => [piece, element("wbr")]));
    return span;
  }
  byId("command").replaceChildren(...command.split(/( )(?=-)/).map((part) => part === " " ? part : unbroken(part)));
  byId("copied").textContent = "";
}
const boxAt = (index) => table.querySelectorAll("input")[index];
const asTyped = (price) => String(price).replace(".", data.decimal ?? ".");
// A box that was refused keeps its text, so that it can be put right.
function drawBoxes() {
  table.querySelectorAll("input").forEach((box, index) => {
    if (!box.hasAttribute("aria-invalid")) box.value = asTyped(boxed[index]);
    const measured = view.firmness?.find((one) => one.edge === boxed[index]);
    box.parentNode.querySelector(".firmness").textContent = view.firmness ? measured?.verdict ?? words.notMeasured : "";
  });
  table.style.setProperty("--digits", `${Math.max(0, ...edges.map((edge) => String(edge).length))}ch`);
}
function setRefusal(box, reason) {
  if (reason) box.setAttribute("aria-invalid", "true"); else box.removeAttribute("aria-invalid");
  box.parentNode.querySelector(".refusal").textContent = reason;
}
function sortBoxes() {
  boxed = [...edges];
  for (const box of table.querySelectorAll("input")) setRefusal(box, "");
  drawBoxes();
}
function drawEdges() {
  if (!isDragging) remember();
  drawBars();
  drawHandles();
  drawFigures();
}
function draw() { sortBoxes(); drawEdges(); }

// The edges are kept for Undo, and in the browser's history for Back.
function remember() {
  if (String(view.history.at(-1)) !== String(edges)) view.history.push([...edges]);
  try {
    history.replaceState({ stamp, shown: data.views.indexOf(view), edges: data.views.map((one) => one.edges) }, "");
  } catch {} // A browser may refuse, and then Back gives the fitted edges.
}
function recall() {
  const isBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (!isBack || history.state?.stamp !== stamp) return 0;
  data.views.forEach((one, index) => { one.edges = history.state.edges[index]; });
  return history.state.shown;
}
function replaceEdges(others, message) {
  edges = view.edges = [...others];
  build();
  tell(message);
}
function undo() {
  view.history.pop();
  replaceEdges(view.history.at(-1), words.undone);
}
async function copy() {
  getSelection().selectAllChildren(byId("command"));
  const isCopied = await navigator.clipboard?.writeText(byId("command").textContent).then(() => true, () => false);
  byId("copied").textContent = isCopied || document.execCommand("copy") ? words.copied : words.notCopied;
}

function move(index, price) {
  if (!isAllowed(price) || price <= edges[index - 1] || price >= edges[index + 1]) return false;
  edges[index] = price;
  tell("");
  return true;
}
// An edge that is pushed past its neighbour, or past an end of the axis, stops just short of it.
function slide(index, place) {
  const reach = REACH / chart.clientWidth;
  const low = index ? shownAt(edges[index - 1]) + 2 * reach : reach;
  const high = index + 1 < edges.length ? shownAt(edges[index + 1]) - 2 * reach : 1 - reach;
  if (low <= high && move(index, roundNear(clamp(place, low, high), reach))) draw();
}
function add(price) {
  if (!isAllowed(price) || edges.includes(price) || edges.length + 1 >= data.mostBands) return false;
  edges.splice(countBelow(edges, price), 0, price);
  build();
  tell(fillIn(words.added, { price: money(price) }));
  handles.children[edges.indexOf(price)].focus();
  return true;
}
function remove(index) {
  const [gone] = edges.splice(index, 1);
  build();
  tell(fillIn(words.removed, { price: money(gone) }));
  (handles.children[Math.min(index, edges.length - 1)] ?? byId("add")).focus({ preventScroll: true });
}
// The new edge halves the fullest band that has more than one price.
function addToFullest() {
  const bounds = [0, ...edges.map(cellAt), view.starts.length];
  const bands = bandsOf(edges).map((band, index) => ({ ...band, index })).sort((one, other) => other.weight - one.weight);
  for (const { weight, index } of bands) {
    const cells = [...view.starts.keys()].slice(bounds[index], bounds[index + 1]).filter((at) => view.counts[at]);
    if (cells.length < 2) continue;
    let at = 1;
    for (let below = view.weights[cells[0]]; at < cells.length - 1 && below < weight / 2; at++) below += view.weights[cells[at]];
    const price = view.starts[cells[at]], [low, high] = [view.starts[cells[at - 1]], price].map(placeOf);
    const round = roundNear((low + high) / 2, Math.max((high - low) / 2, 0.015));
    if (add(view.starts[cells[0]] < round && round <= view.starts[cells.at(-1)] ? round : price)) return;
  }
  tell(words.noRoom);
}
// A sign is dropped unless it is of another currency than the file's.
function withoutCurrency(text) {
  const signs = [data.currency.prefix.trim(), data.currency.suffix.trim()], own = signs.join("").match(/\p{Sc}/u);
  return text.replace(signs[0], " ").replace(signs[1], " ").replace(own?.[0] ?? /\p{Sc}/u, " ").trim();
}
// A price is read with the file's decimal mark. If the file shows none, a point is tried first.
function parsed(text) {
  const bare = withoutCurrency(text).normalize("NFKC").replace(/^[-−]\s*/, "-");
  for (const mark of data.decimal ?? ".,") {
    const gap = `[${mark === "." ? "," : "."} '’]`, grouped = `[1-9]\\d{0,2}(${gap}\\d{2,3})*${gap}\\d{3}`;
    if (!new RegExp(`^-?((${grouped}|\\d+)([${mark}]\\d*)?|[${mark}]\\d+)(e[-+]?\\d+)?$`).test(bare)) continue;
    return Number(bare.replace(new RegExp(gap, "g"), "").replace(",", "."));
  }
  return NaN;
}
// A price may end in one of the language's large units.
function parsedWithUnit(text) {
  const bare = withoutCurrency(text);
  for (const size of [1e12, 1e8, 1e4].filter(hasLargeUnits)) {
    const unit = inLargeUnits(size, 0).match(/^1(\D+)$/)?.[1];
    if (unit && bare.endsWith(unit)) return tidy(parsed(bare.slice(0, -unit.length)) * size);
  }
  return parsed(text);
}
function readBox(index) {
  const box = boxAt(index), typed = parsedWithUnit(box.value), price = snapped(typed);
  if (!isAllowed(typed)) return setRefusal(box, fillIn(words.notAPrice, { price: asTyped(1234.5) }));
  if (boxed.includes(price) && price !== boxed[index]) return setRefusal(box, fillIn(words.taken, { price: money(price) }));
  setRefusal(box, "");
  boxed[index] = price;
  if (price !== typed) tell(fillIn(words.snapped, { price: money(price) }));
}
function type(index) {
  tell("");
  readBox(index);
  // This edge may have made way for a price that another box was refused.
  for (const other of boxed.keys()) if (boxAt(other).hasAttribute("aria-invalid")) readBox(other);
  edges = view.edges = [...boxed].sort((one, other) => one - other);
  drawBoxes();
  drawEdges();
}

const placeUnder = (event) => (event.clientX - chart.getBoundingClientRect().left) / chart.clientWidth;
function handleOf(index) {
  const handle = element("div", "", { class: "edge", role: "slider", tabindex: 0, "aria-label": fillIn(words.edge, { number: index + 1 }) });
  handle.append(element("b"));
  let grip, from;
  handle.onpointerdown = (event) => {
    handle.setPointerCapture(event.pointerId);
    isDragging = true;
    from = event.clientX;
    grip = placeUnder(event) - shownAt(edges[index]);
  };
  handle.onpointermove = (event) => {
    // A hand that only trembles as it clicks moves nothing.
    if (!handle.hasPointerCapture(event.pointerId) || Math.abs(event.clientX - from) < REACH) return;
    from = Infinity;
    slide(index, placeUnder(event) - grip);
  };
  handle.onlostpointercapture = () => {
    isDragging = false;
    drawEdges();
  };
  handle.onkeydown = (event) => {
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (steps) {
      for (let left = Math.abs(steps); left && move(index, stepped(edges[index], Math.sign(steps))); left--);
      draw();
    } else if (event.key === "Home" || event.key === "End") slide(index, event.key === "End" ? 1 : 0);
    else if (event.key === "Delete" || event.key === "Backspace") remove(index);
    else return;
    event.preventDefault();
  };
  return handle;
}
function rowOf(index) {
  const row = element("tr"), name = element("th", "", { scope: "row", class: "text" });
  const from = element("td", "", { class: "from text" }), share = element("td", "", { class: "shares-of" }), meter = element("span", "", { class: "meter" });
  const paint = `background:${index < 0 ? data.grey : colourOf(index, edges.length + 1)}`;
  name.append(element("i", "", { class: "swatch", style: paint }), String(index + 1));
  if (index > 0) {
    const box = element("input", "", { autocomplete: "off", "aria-label": fillIn(words.startsAt, { number: index + 1 }), inputmode: view.limits[0] < 0 ? "text" : "decimal" });
    const button = element("button", "×", { type: "button", title: words.removeThis, "aria-label": fillIn(words.remove, { number: index }) });
    box.onchange = () => { if (!isBuilding) type(index - 1); };
    // The second click of a double click would land on the next edge's button.
    onPress(button, (event) => { if (event.detail < 2) remove(edges.indexOf(boxed[index - 1])); });
    from.append(box, button, element("small", "", { class: "refusal", role: "alert" }), element("small", "", { class: "firmness" }));
  }
  meter.append(element("i", "", { style: paint }));
  share.append(element("span", "", { class: "share" }), meter);
  const weight = element("td", "", { class: "weight" });
  weight.hidden = view.weights === view.counts;
  row.append(name, from, element("td", "", { class: "range text" }), element("td", "", { class: "count" }), weight, share);
  return row;
}
function build() {
  isDragging = false;
  isBuilding = true; // A box reports a change as it is taken away.
  handles.replaceChildren(...edges.map((_, index) => handleOf(index)));
  table.tBodies[0].replaceChildren(...(view.aside ? [rowOf(-1)] : []), rowOf(0), ...edges.map((_, index) => rowOf(index + 1)));
  isBuilding = false;
  draw();
}

function drawAxis() {
  const count = chart.clientWidth > 600 ? 8 : 4;
  const [low, high] = [view.limits[0], view.limits.at(-1)], least = (high - low) / count;
  const step = [1, 2, 5, 10].map((one) => one * 10 ** Math.floor(Math.log10(least))).find((one) => one >= least);
  const mark = (_, at) => view.scale === "log" ? roundNear((at + 0.5) / count, 0.25 / count) : tidy((Math.ceil(low / step) + at) * step);
  const marks = new Set(Array.from({ length: count }, mark).filter((price) => price <= high));
  byId("axis").replaceChildren(...[...marks].map((price) => {
    const place = 100 * shownAt(price);
    return element("span", money(price), place > 96 ? { style: "right:0" } : place < 2 ? {} : { class: "mid", style: `left:${place}%` });
  }));
  let free = byId("axis").getBoundingClientRect().left;
  for (const label of [...byId("axis").children]) {
    const { left, right } = label.getBoundingClientRect();
    if (left < free || right > byId("axis").getBoundingClientRect().right + 1) label.remove(); else free = right + 6;
  }
}
function remarks() {
  const isCut = sum(view.counts.slice(cellAt(view.limits[0]), cellAt(view.limits.at(-1)))) < sum(view.counts);
  return [
    view.weights === view.counts ? words.byCount : words.byWeight,
    view.scale === "log" && words.logAxis,
    isCut && words.cutAxis,
    view.means && words.grid,
    view.firmness && words.firmness,
    view.remark,
  ].filter(Boolean).reduce((text, more) => fillIn(words.joined, { text, more }));
}
// Each group keeps its own moved edges while another is shown.
function show(index) {
  view = data.views[index];
  view.weights ??= view.counts;
  view.points ??= view.means ?? view.starts.map(toScale);
  edges = view.edges ??= [...view.fitted];
  view.history ??= [[...view.fitted]];
  byId("group").selectedIndex = index;
  const head = element("tr");
  const titles = [[words.band, "text short"], [words.from, "from text"], [words.range, "text"], [words.count, ""], [words.share, "text short shares-of"]];
  if (view.weights !== view.counts) titles.splice(4, 0, [words.weight, ""]);
  head.append(...titles.map(([title, kind]) => element("th", title, { scope: "col", class: kind })));
  table.tHead.replaceChildren(head);
  byId("rows-name").textContent = words.count;
  byId("remark").textContent = remarks();
  const stops = view.means ? view.starts.map(placeOf).filter((place) => place >= 0 && place <= 1) : [];
  byId("stops").firstChild.setAttribute("d", stops.map((place) => `M${100 * place} 0v1`).join(""));
  byId("ranges").replaceChildren(...(view.firmness ?? []).filter((one) => one.low !== null).map(({ low, high }) =>
    element("i", "", { style: `left:${100 * shownAt(low)}%;width:${100 * (shownAt(high) - shownAt(low))}%` })));
  tell("");
  drawAxis();
  build();
}

const fittedHeading = byId("heading").textContent;
const stamp = `${byId("data").textContent.length} ${data.views[0].fitted}`; // The file may be written anew.
byId("still").hidden = true;
byId("live").hidden = false;
byId("picker").hidden = !data.groups;
byId("group").append(...data.views.map((one) => new Option(one.name)));
if (data.views.length <= data.groups) byId("left-out").textContent = words.leftOut;
byId("group").onchange = (event) => show(event.target.selectedIndex);
onPress(byId("add"), addToFullest);
byId("bars").ondblclick = (event) => add(roundNear(placeUnder(event), REACH / chart.clientWidth));
onPress(byId("undo"), undo);
onPress(byId("reset"), () => replaceEdges(view.fitted, ""));
if (data.writtenPerUnit) {
  byId("copy").hidden = false;
  onPress(byId("copy"), copy);
}
table.addEventListener("focusout", (event) => {
  if (!isBuilding && !table.contains(event.relatedTarget) && String(boxed) !== String(edges)) sortBoxes();
});
const fitWidth = () => { drawAxis(); drawHandles(); };
addEventListener("resize", fitWidth);
matchMedia("print").addEventListener("change", fitWidth);
// The fields have autocomplete off, or Back would put old values in them after this first drawing.
show(recall());
