// The report of a trace. ReportPage.java makes its data; rates there are bytes a second.

const STEPS = ["asked", "read", "sent", "received", "verified", "written"];
const LEGS = {
  "asked read": "reading from storage",
  "read sent": "waiting for a stream",
  "sent received": "in the socket and the network",
  "received verified": "arriving, and its CRC",
  "verified written": "writing to storage",
  "verified sent": "being passed on",
};
const LEG_COLOURS = { read: "series-3", sent: "series-2", received: "series-0", verified: "series-6", written: "series-5" };
const LIMIT_COLOURS = { link: "good", "rate-limit": "series-0", loss: "bad" };
const AXIS_PX = 76;
const RIGHT_PX = 46;
const PX_PER_LIFE_LINE = 9;

const $ = (selector) => document.querySelector(selector);
const times = data.moved.map((_, step) => (step + 0.5) * data.stepSeconds);
const whole = { min: 0, max: Math.max(data.seconds, 0.001) };
const seriesColour = (index) => `series-${index % 8}`;
const limitColour = (limit) => (limit ? LIMIT_COLOURS[limit] ?? "warn" : "muted");
const bits = (rates) => rates.map((rate) => (rate == null ? null : 8 * rate));
const present = (values) => values.filter((value) => value != null);
const most = (values) => values.reduce((a, b) => Math.max(a, b ?? 0), 0);
const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const seconds = orDash((t) => `${t.toFixed(2)} s`);
const wait = (millis) => (millis < 1000 ? format.millis(millis) : `${threeDigits(millis / 1000)} s`);
const sentAgain = orDash((share) => format.percent(Number(share.toPrecision(2))));

let view = whole;
let plots = [];

// Tables

function coloured(element, name) {
  element.style.background = `var(--${name})`;
  return element;
}

const swatch = (name) => coloured(el("span.swatch"), name);

/** Fills a card, or hides it. A column is [title, cell of a row]; a "#" before the title marks numbers. */
function table(card, rows, columns) {
  const cell = (tag, title, content) => el(title.startsWith("#") ? `${tag}.number` : tag, content);
  const head = el("tr", columns.map(([title]) => cell("th", title, title.replace("#", ""))));
  const body = rows.map((row, i) => el("tr", columns.map(([title, of]) => cell("td", title, of(row, i)))));
  $(card).hidden = rows.length === 0;
  $(`${card} .scroll`).replaceChildren(el("table", el("thead", head), el("tbody", body)));
  return body;
}

const TCP_COLUMNS = [
  ["#Carried", (it) => format.bytes(it.bytes)],
  ["#Rate", (it) => format.rate(8 * it.rate)],
  ["#Round trip", (it) => format.millis(it.rtt)],
  ["#Sent again", (it) => sentAgain(it.retransmitted)],
];

function showVerdict() {
  const { limit, headline, evidence, advice } = data.verdict;
  const flow = data.flows[0];
  const started = `${data.started.slice(0, 19).replace("T", " ")} UTC`;
  for (const [id, text] of Object.entries({ subject: data.subject, started, limit, headline, evidence, advice })) {
    $(`#${id}`).textContent = text;
  }
  $("#verdict").style.setProperty("--tone", `var(--${limitColour(limit)})`);
  $("#warnings").append(...data.warnings.map((text) => el("li", text)));
  const figures = {
    Moved: format.bytes(data.bytes),
    Time: format.duration(data.seconds),
    "Mean rate": format.rate((8 * data.bytes) / whole.max),
    ...(flow && {
      "Most streams": format.count(flow.streamsAtOnce),
      "Round trip": format.millis(flow.rtt),
      "Sent again": sentAgain(flow.retransmitted),
    }),
  };
  $("#figures").append(...Object.entries(figures).map(([name, value]) => el("div", el("dt", name), el("dd", value))));
}

function showTables() {
  const longest = most(data.legs.map((leg) => leg.median)) || 1;
  const bar = (leg) => {
    const filled = coloured(el("span"), LEG_COLOURS[leg.to] ?? "muted");
    filled.style.width = `${(100 * leg.median) / longest}%`;
    return el("span.bar", filled);
  };
  table("#legs", data.legs, [
    ["Leg", (leg) => LEGS[`${leg.from} ${leg.to}`] ?? `from ${leg.from} to ${leg.to}`],
    ["", bar],
    ["#Median", (leg) => wait(leg.median)],
    ["#95% within", (leg) => wait(leg.high)],
  ]);
  const load = (host, of) => format.percent(host.cpu ? Math.round(100 * of(present(host.cpu))) / 100 : null);
  table("#hosts", data.hosts, [
    ["Host", (host) => host.name],
    ["#Mean CPU", (host) => load(host, mean)],
    ["#Peak CPU", (host) => load(host, most)],
    ["#Clock ahead (removed)", (host) => (host.ahead == null ? "–" : `${format.count(Number(host.ahead.toFixed(1)))} ± ${format.millis(host.error)}`)],
  ]);
  table("#log", data.log, [
    ["#Time", ([time]) => seconds(time)],
    ["Host", ([, host]) => host],
    ["What", ([, , text]) => text],
  ]);
}

// Charts, which share their cursor and their span of time

function zoom(next) {
  view = next;
  plots.forEach((plot) => plot.setScale("x", view));
  $("#whole").hidden = view === whole;
  $("#span").textContent =
    view === whole ? "Drag across any chart to zoom; double-click to go back." : `${seconds(view.min)} to ${seconds(view.max)}`;
}

function zoomToSelection(plot) {
  const { left, width } = plot.select;
  const [min, max] = [plot.posToVal(left, "x"), plot.posToVal(left + width, "x")];
  plot.setSelect({ width: 0, height: 0 }, false);
  if (width > 4 && max - min > 1e-3) zoom({ min, max });
}

const fromZero = (headroom) => (_, __, max) => [0, (max || 1) * headroom];
const valueAxis = (write, options) => axis({ size: AXIS_PX, space: 32, values: (_, ticks) => ticks.map(write), ...options });

/** A series is uPlot's, with its `column` of values and the way to `write` one. */
function timeChart(card, { series, scales, axes, hooks, cursor, ...options }) {
  const plot = chart(
    $(`${card} .chart`),
    {
      padding: [8, axes.length > 1 ? 0 : RIGHT_PX, 0, 0],
      scales: { x: { time: false, range: () => [view.min, view.max] }, y: { range: fromZero(1.08) }, ...scales },
      axes: [axis({ size: 26, values: (_, ticks) => ticks.map((t) => `${Number(t.toFixed(4))} s`) }), ...axes],
      series: [
        { label: "Time", value: (_, t) => seconds(t) },
        ...series.map(({ column, write, ...rest }) => ({ points: { show: times.length < 3 }, value: (_, value) => write(value), ...rest })),
      ],
      cursor: {
        y: false,
        sync: { key: "time", filters: { pub: (type) => type === "mousemove" || type === "mouseleave" } },
        drag: { setScale: false },
        bind: { dblclick: () => () => zoom(whole) },
        ...cursor,
      },
      hooks: { setSelect: [zoomToSelection], ...hooks },
      ...options,
    },
    [times, ...series.map(({ column }) => column)],
  );
  plots.push(plot);
  return plot;
}

/** Draws within the plotting area, in pixels of the canvas. */
function paint({ ctx, bbox }, draw) {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  ctx.setLineDash([]);
  draw(ctx, bbox);
  ctx.restore();
}

/** Joins neighbours that name one limit. */
function joined(spans) {
  const bands = [];
  for (const [from, to, limit] of spans) {
    const last = bands.at(-1);
    if (last?.limit === limit && last.to === from) last.to = to;
    else bands.push({ from, to, limit });
  }
  return bands;
}

function drawLimits(plot, bands) {
  paint(plot, (ctx, box) => {
    const px = uPlot.pxRatio;
    Object.assign(ctx, { font: `600 ${11 * px}px system-ui, sans-serif`, textAlign: "left", textBaseline: "middle" });
    for (const { from, to, limit } of bands) {
      const left = Math.max(box.left, plot.valToPos(from, "x", true));
      const width = Math.min(box.left + box.width, plot.valToPos(to, "x", true)) - left - px;
      if (width <= 0) continue;
      ctx.fillStyle = colour(limitColour(limit), "2b")();
      ctx.fillRect(left, box.top, width, 17 * px);
      ctx.fillStyle = colour(limitColour(limit))();
      const label = [`limit: ${limit}`, limit].find((text) => ctx.measureText(text).width + 10 * px < width);
      if (label) ctx.fillText(label, left + 5 * px, box.top + 9 * px);
    }
  });
}

const smoothed = (values, reach) =>
  values.map((value, i) => (value == null ? null : mean(present(values.slice(Math.max(0, i - reach), i + reach + 1)))));

/** The most that the receiver's windows let through in a round trip. */
const windowCeiling = (flow) =>
  times.map((_, i) => flow.streams.reduce((sum, { peerWindow, rtts }) => sum + (rtts[i] ? (1000 * peerWindow[i]) / rtts[i] : 0), 0) || null);

function showThroughput(flow) {
  const rates = bits(flow?.rates ?? data.moved);
  const reach = Math.min(5, Math.floor(times.length / 40));
  const whileSampled = (column) => column.map((value, i) => (rates[i] == null ? null : value));
  const line = (label, column, name, more) => ({ label, column, stroke: colour(name), width: 1.5, write: format.rate, ...more });
  const series = [
    line(flow ? "Delivered" : "Moved", rates, "series-0", { stroke: colour("series-0", reach ? "66" : ""), fill: colour("series-0", "1f"), width: 1 }),
    reach > 0 && line(`Mean over ${format.duration((2 * reach + 1) * data.stepSeconds)}`, smoothed(rates, reach), "series-0", { width: 2 }),
    flow?.link > 0 && line("Link", whileSampled(times.map(() => 8 * flow.link)), "good", { dash: [7, 4] }),
    flow?.pacing.some(Boolean) && line("Pacing cap", whileSampled(bits(flow.pacing)), "series-7", { dash: [2, 3], auto: false }),
    flow?.verdict.limit === "receive-window" && line("Receive windows allow", bits(windowCeiling(flow)), "warn", { dash: [7, 4] }),
  ];
  const bands = joined(flow?.spans ?? []);
  $("#throughput h2").textContent = data.flows.length > 1 ? `Throughput from ${flow.from} to ${flow.to}` : "Throughput";
  timeChart("#throughput", {
    height: 190,
    series: series.filter(Boolean),
    scales: { y: { range: fromZero(bands.length ? 1.2 : 1.08) } },
    axes: [valueAxis(format.rate)],
    hooks: { draw: [(plot) => drawLimits(plot, bands)] },
  });
}

function showPerStream(card, streams, member, write) {
  let focused = null;
  const describe = (plot) => {
    const value = focused && plot.cursor.idx != null ? plot.data[focused][plot.cursor.idx] : null;
    $(`${card} output`).textContent = value == null ? "" : `${streams[focused - 1].name}: ${write(value)}`;
  };
  timeChart(card, {
    height: 140,
    series: streams.map((stream, i) => ({ column: stream[member], stroke: colour(seriesColour(i)), width: 1.25, write })),
    axes: [valueAxis(write, { space: 26 })],
    legend: { show: false },
    padding: [8, 12, 0, 0],
    focus: { alpha: 0.2 },
    cursor: { focus: { prox: 20 }, points: { show: false } },
    hooks: { setCursor: [describe], setSeries: [(plot, index) => ((focused = index), describe(plot))] },
  });
}

// Life-lines

const startOf = (line) => line.steps[0][0];
const endOf = (line) => line.steps.at(-1)[0];
const pointsOf = (plot, line, onCanvas) =>
  line.steps.map(([time, step]) => [plot.valToPos(time, "x", onCanvas), plot.valToPos(STEPS.indexOf(step), "y", onCanvas), step]);

/** As many as can be told apart: one for each slot of time, and the slowest of all. */
function legible(plot, lines) {
  const visible = lines.filter((line) => endOf(line) >= view.min && startOf(line) <= view.max);
  const slot = (PX_PER_LIFE_LINE * uPlot.pxRatio * (view.max - view.min)) / plot.bbox.width;
  const chosen = new Set(new Map(visible.map((line) => [Math.floor(startOf(line) / slot), line])).values());
  if (visible.length) chosen.add(visible.reduce((a, b) => (endOf(b) - startOf(b) > endOf(a) - startOf(a) ? b : a)));
  return { shown: [...chosen], count: visible.length };
}

function drawLifeLine(plot, ctx, line, strong) {
  ctx.lineWidth = (strong ? 3 : 1.1) * uPlot.pxRatio;
  pointsOf(plot, line, true).reduce(([fromX, fromY], [x, y, step]) => {
    ctx.strokeStyle = colour(strong ? "text" : LEG_COLOURS[step] ?? "muted")();
    ctx.beginPath();
    ctx.moveTo(fromX, fromY);
    ctx.lineTo(x, y);
    ctx.stroke();
    return [x, y];
  });
}

/** How far the cursor is from a line, sideways. */
function distance(plot, line) {
  const { left, top } = plot.cursor;
  const points = pointsOf(plot, line, false);
  const gaps = points.slice(1).map(([x, y], i) => {
    const [fromX, fromY] = points[i];
    const along = (top - fromY) / (y - fromY);
    return along >= 0 && along <= 1 ? Math.abs(fromX + along * (x - fromX) - left) : Infinity;
  });
  return Math.min(...gaps);
}

function describeLifeLine(line) {
  const legs = line.steps.slice(1).map(([time, step], i) => `${step} +${wait(1000 * (time - line.steps[i][0]))}`);
  return `${legs.join(", ")} · ${format.bytes(line.bytes)} at ${format.count(line.offset)} of ${line.file}`;
}

function showLifeLines(flow) {
  const index = data.flows.indexOf(flow);
  const lines = data.lines.filter((line) => line.flows.length === 0 || line.flows.includes(index));
  const ends = data.hosts.filter((host) => host.cpu && (!flow || [flow.from, flow.to].includes(host.name)));
  const series = ends.map((host, i) => ({
    label: `CPU of ${host.name}`,
    column: host.cpu,
    scale: "cpu",
    stroke: colour(i ? "muted" : "text"),
    dash: i ? [4, 3] : undefined,
    width: 1.25,
    write: format.percent,
  }));
  if (flow && !flow.inbound) {
    series.unshift({
      label: "Sent again",
      column: bits(flow.retransmissions),
      scale: "again",
      stroke: colour("bad"),
      fill: colour("bad", "80"),
      width: 0,
      paths: uPlot.paths.bars({ size: [0.9, Infinity] }),
      write: format.rate,
    });
  }
  $("#life-lines").hidden = lines.length + series.length === 0;
  $("#life-lines h2").textContent = lines.length ? "Life-lines" : "Retransmissions and CPU";
  if ($("#life-lines").hidden) return;

  let shown = [];
  let pointed = null;
  const draw = (plot) => {
    const choice = legible(plot, lines);
    const overview = `Each line is one block, on its way up; ${choice.shown.length} of the ${format.count(choice.count)} sampled here are drawn.`;
    shown = choice.shown;
    paint(plot, (ctx) => [...shown, ...(pointed ? [pointed] : [])].forEach((line) => drawLifeLine(plot, ctx, line, line === pointed)));
    $("#life-lines output").textContent = pointed ? describeLifeLine(pointed) : lines.length ? overview : "";
  };
  const point = (plot) => {
    const near = plot.over.matches(":hover") ? shown.map((line) => [distance(plot, line), line]).filter(([gap]) => gap < 8) : [];
    const nearest = near.sort(([a], [b]) => a - b)[0]?.[1] ?? null;
    if (nearest !== pointed) {
      pointed = nearest;
      // uPlot ignores a redraw that is asked for within one.
      requestAnimationFrame(() => plot.redraw(false));
    }
  };
  timeChart("#life-lines", {
    height: lines.length ? 230 : 140,
    series,
    scales: {
      y: { auto: false, range: [-0.25, STEPS.length - 0.75] },
      cpu: { auto: false, range: [-0.05, 1.05] },
      again: { range: fromZero(2.5) },
    },
    axes: [
      valueAxis((step) => (lines.length ? STEPS[step] : ""), { splits: () => STEPS.map((_, step) => step) }),
      valueAxis(format.percent, { scale: "cpu", side: 1, size: RIGHT_PX, splits: () => [0, 0.2, 0.4, 0.6, 0.8, 1], grid: { show: false } }),
    ],
    cursor: { points: { show: false } },
    hooks: { draw: [draw], setCursor: [point] },
  });
}

// The page

function showFlow(flow) {
  plots.forEach((plot) => plot.destroy());
  plots = [];
  const streams = flow?.streams ?? [];
  showThroughput(flow);
  $("#per-stream").hidden = streams.length === 0 || flow.inbound;
  if (!$("#per-stream").hidden) {
    showPerStream("#windows", streams, $("#windows select").value, format.bytes);
    showPerStream("#rtts", streams, "rtts", format.millis);
  }
  showLifeLines(flow);
  $("#streams h2").textContent = streams.length < flow?.streamCount ? `The busiest ${streams.length} of ${flow.streamCount} streams` : "Streams";
  table("#streams", streams, [
    ["Stream", (stream, i) => [swatch(seriesColour(i)), stream.name]],
    ...TCP_COLUMNS,
    ["#Waiting on the receive window", (stream) => format.percent(flow.inbound ? null : stream.windowLimited)],
    ["#on the send buffer", (stream) => format.percent(flow.inbound ? null : stream.bufferLimited)],
  ]);
  $("#windows select").onchange = () => showFlow(flow);
  zoom(view);
}

function showFlows() {
  const rows = table("#flows", data.flows.length > 1 ? data.flows : [], [
    ["#Began", (flow) => seconds(flow.start)],
    ["From", (flow) => (flow.program ? `${flow.from} (${flow.program})` : flow.from)],
    ["To", (flow) => flow.to],
    ...TCP_COLUMNS,
    ["Verdict", ({ verdict }) => [swatch(limitColour(verdict.limit)), verdict.headline]],
  ]);
  const choose = (index) => {
    rows.forEach((row, i) => row.classList.toggle("chosen", i === index));
    showFlow(data.flows[index]);
  };
  rows.forEach((row, i) => Object.assign(row, { tabIndex: 0, onclick: () => choose(i), onkeydown: ({ key }) => key === "Enter" && choose(i) }));
  if (data.flowCount > data.flows.length) $("#flows h2").textContent = `The busiest ${data.flows.length} of ${data.flowCount} flows`;
  choose(0);
}

$("#whole").onclick = () => zoom(whole);
showVerdict();
showTables();
showFlows();
