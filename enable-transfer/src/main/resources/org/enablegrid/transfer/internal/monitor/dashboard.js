// The dashboard. Each entry of SECTIONS draws the Section of the same name.

/** `create(parent)` builds a section, and returns `draw(content, now)`. */
const SECTIONS = {
  traffic: { everySeconds: 1, create: trafficSection },
  transfers: { everySeconds: 1, create: transfersSection },
  replicas: { everySeconds: 5, create: replicasSection },
  paths: { everySeconds: 10, create: pathsSection },
};

// Parts that sections share.

/** The names of addresses, as far as the paths tell them. */
let hostNames = new Map();
const hostOf = (address) => hostNames.get(address) ?? address;

const byId = (id) => document.getElementById(id);
const small = (...text) => el("span.small", ...text);
const number = (...text) => el("td.number", ...text);
const plural = (count, noun) => `${format.count(count)} ${noun}${count === 1 ? "" : "s"}`;
const ago = (time, now) => (now - time < 10 ? "just now" : `${duration(now - time)} ago`);
const way = (direction) =>
  direction === "send" ? el("span.way.send", "↑ send") : el("span.way.receive", "↓ receive");

/** A card with a table. A heading that starts with "#" is over numbers. */
function tableCard(parent, title, headings, whenEmpty) {
  const heading = (text) => (text[0] === "#" ? el("th.number", text.slice(1)) : el("th", text));
  const [note, body, empty] = [el("span.muted"), el("tbody"), el("p.empty", whenEmpty)];
  const table = el("div.scroller", el("table", el("thead", el("tr", headings.map(heading))), body));
  const bar = el("div.title", el("h2", title), note);
  const card = el("section.card", bar, table, empty);
  card.ariaLabel = title;
  parent.append(card);
  return {
    card,
    bar,
    fill(rows, remark = "") {
      note.textContent = remark;
      body.replaceChildren(...rows);
      table.hidden = rows.length === 0;
      empty.hidden = rows.length > 0;
    },
  };
}

/** Shows the first few of a card's items, and the rest on request. Returns what draws them. */
function folding(card, few, toRow) {
  const button = el("button");
  let [open, items] = [false, []];
  function draw(latest = items) {
    items = latest;
    button.hidden = items.length <= few;
    button.textContent = open ? "Show fewer" : `Show ${items.length}`;
    card.fill(items.slice(0, open ? Infinity : few).map(toRow));
  }
  button.onclick = () => {
    open = !open;
    draw();
  };
  card.bar.append(button);
  return draw;
}

/** A chart over time, from zero up. `least` keeps the scale of an idle one sensible. */
function timeChart(parent, { height, write, least, series, hooks }, columns) {
  const clock = (_, time) => (time == null ? "–" : new Date(time * 1000).toLocaleString());
  const options = {
    height,
    hooks,
    padding: [10, 26, 0, 0],
    cursor: { y: false, drag: { x: false } },
    scales: { y: { range: (_, min, max) => [0, Math.max(least, (max ?? 0) * 1.15)] } },
    axes: [
      axis({ space: 90, size: 26, grid: { show: false }, values: timeLabels }),
      axis({ size: 74, space: 32, values: (_, ticks) => ticks.map(write) }),
    ],
    series: [
      { label: "Time", value: clock },
      ...series.map((each) => ({ width: 1.5, value: (_, value) => write(value), ...each })),
    ],
  };
  return chart(parent, options, columns);
}

function timeLabels(plot, ticks, _axis, _space, stepSeconds) {
  const style = { hourCycle: "h23" };
  if (stepSeconds < 86400) Object.assign(style, { hour: "2-digit", minute: "2-digit" });
  if (stepSeconds < 60) style.second = "2-digit";
  if (stepSeconds < 1) style.fractionalSecondDigits = 2;
  if (stepSeconds > 3 * 3600) Object.assign(style, { month: "short", day: "numeric" });
  return ticks.map((time) => new Date(time * 1000).toLocaleString(undefined, style));
}

// Traffic.

function trafficSection(parent) {
  const figures = { send: el("div.figure.send"), receive: el("div.figure.receive") };
  const [moved, span] = [el("div.figure"), small()];
  const area = el("div.plot");
  const column = el(
    "div.figures",
    el("div", small("Sending"), figures.send),
    el("div", small("Receiving"), figures.receive),
    el("div", span, moved),
  );
  parent.append(el("section.card.traffic", column, area));
  const line = (label, name) => ({ label, stroke: colour(name), fill: colour(name, "22") });
  const series = [line("Sending", "series-0"), line("Receiving", "series-1")];
  const plot = timeChart(area, { height: 160, write: format.rate, least: 1e6, series }, [[], [], []]);
  const sum = (rates) => rates.reduce((total, rate) => total + rate, 0);
  return ({ send, receive }, now) => {
    figures.send.textContent = format.rate(sum(send.slice(-3)) / 3);
    figures.receive.textContent = format.rate(sum(receive.slice(-3)) / 3);
    span.textContent = `In the last ${duration(send.length)}`;
    moved.textContent = format.bytes((sum(send) + sum(receive)) / 8);
    const end = Math.floor(now);
    plot.setData([send.map((_, i) => end - send.length + i), send, receive], false);
    plot.setScale("x", { min: end - Math.max(60, send.length), max: end - 1 });
  };
}

// Transfers.

const PROTOCOLS = { block: "egrid", webdav: "WebDAV", order: "ordered copy" };

function transfersSection(parent) {
  const headings = (fourth, last) => ["Files", "Client", "Direction", fourth, "#Moved", "#Rate", last];
  parent.classList.add("transfers");
  const running = tableCard(parent, "Running", headings("Progress", "#Time"), "No transfer is running.");
  const ended = tableCard(parent, "Ended", headings("Outcome", "#Ended"), "None since the server started.");
  let now;
  const drawEnded = folding(ended, 5, (transfer) => {
    const when = ago(transfer.started + transfer.seconds, now);
    return transferRow(transfer, outcome(transfer), [when, small(`took ${duration(transfer.seconds)}`)]);
  });
  return (content, time) => {
    now = time;
    const [shown, count] = [content.running.length, content.running_count];
    running.fill(
      content.running.map((each) => transferRow(each, progress(each), duration(each.seconds), each.file)),
      count > shown ? `the oldest ${shown} of ${format.count(count)}` : count || "",
    );
    drawEnded(content.ended);
  };
}

function transferRow(transfer, state, time, currentFile) {
  const { path, remote, sent, received, error } = transfer;
  const directions = [sent > 0 && "send", received > 0 && "receive"].filter(Boolean);
  const preposition = { send: "to", receive: "from" }[directions.join()] ?? "with";
  return el(
    "tr",
    el(
      "td.name",
      path == null ? el("span.muted", "not shown to this token") : path === "." ? "/" : path,
      remote != null && small(`${preposition} ${remote}`),
      currentFile != null && currentFile !== path && small(`now ${currentFile}`),
      error != null && el("span.small.bad", error),
    ),
    el("td.who", hostOf(transfer.peer), small(transfer.token)),
    el(
      "td",
      directions.length ? directions.map((each) => el("div", way(each))) : "–",
      small(PROTOCOLS[transfer.protocol] ?? transfer.protocol),
    ),
    el("td", state),
    number(format.bytes(sent + received), transfer.files > 0 && small(plural(transfer.files, "file"))),
    number(format.rate(transfer.bits_per_second)),
    number(time),
  );
}

function progress({ done_bytes: done, total_bytes: total, file, path, sent, received }) {
  if (!total) return el("span.muted", "size unknown");
  const bar = el("span");
  bar.style.width = `${(100 * done) / total}%`;
  const whole = file == null || file === path ? format.bytes(total) : "this file";
  return [
    el(`span.meter.${sent > received ? "send" : "receive"}`, bar),
    small(`${Math.floor((100 * done) / total)}% of ${whole}`),
  ];
}

function outcome({ outcome, failed }) {
  const tone = { ok: "good", cancelled: "warn" }[outcome] ?? "bad";
  return [
    el(`span.badge.${tone}`, outcome.replaceAll("_", " ")),
    failed > 0 && small(`${plural(failed, "file")} failed`),
  ];
}

// A replica catalogue.

function replicasSection(parent) {
  const [remark, problem, figures] = [el("span.muted"), el("p.bad"), el("div.totals")];
  const summary = el("section.card", el("div.title", el("h2", "Replicas"), remark), problem, figures);
  summary.ariaLabel = "Replicas";
  const details = el("div.replicas");
  parent.append(summary, details);
  const table = (title, headings, whenEmpty, toRow) =>
    folding(tableCard(details, title, headings, whenEmpty), 5, toRow);
  const draws = {
    data_sets: table("Rules", ["Data set", "State", "#Files", "#Backlog"], "“egrid rule add” makes one.", dataSetRow),
    failures: table("Failures", ["Where", "Kind", "Reason"], "Nothing is stuck or out of reach.", failureRow),
    jobs: table("Jobs", ["Job", "State", "#Files", "#Size"], "None in the last week.", jobRow),
  };
  return (content, now) => {
    problem.hidden = !content.problem;
    problem.textContent = `${content.problem}${content.read ? ` (last read ${ago(content.read, now)})` : ""}`;
    remark.textContent = content.sites?.join(", ") ?? "";
    figures.replaceChildren(...(content.totals ? replicaFigures(content.totals) : []));
    details.hidden = !content.data_sets;
    for (const [name, draw] of Object.entries(draws)) draw(content[name] ?? []);
  };
}

function replicaFigures(totals) {
  const figure = (title, count, note, tone = "") =>
    el("div", small(title), el(`div.figure${tone}`, format.count(count)), note && small(note));
  return [
    figure("Rules", totals.rules, null),
    figure("Files", totals.files, format.bytes(totals.bytes)),
    figure("Backlog", totals.backlog_files, format.bytes(totals.backlog_bytes)),
    figure("Stuck", totals.stuck_files, null, totals.stuck_files > 0 ? ".bad" : ""),
    figure("Jobs running", totals.jobs_running, `${format.count(totals.jobs_queued)} queued`),
    figure("Jobs failed", totals.jobs_failed, "ever"),
  ];
}

function dataSetState({ rules, scanned, stuck_files: stuck, backlog_files: backlog, unlisted }) {
  if (rules.length === 0) return el("span.badge.muted", "no rule");
  if (stuck > 0) return el("span.badge.bad", `${format.count(stuck)} stuck`);
  if (unlisted.length > 0) return [el("span.badge.warn", "unknown"), small(`at ${unlisted.join(", ")}`)];
  if (!scanned) return el("span.badge.muted", "awaiting a scan");
  return backlog > 0 ? el("span.badge.warn", "behind") : el("span.badge.good", "met");
}

function dataSetRow(set) {
  return el(
    "tr",
    el("td.name", set.path, set.rules.map((rule) => small(`rule ${rule}`))),
    el("td", dataSetState(set)),
    number(format.count(set.files), small(format.bytes(set.bytes))),
    number(format.count(set.backlog_files), small(format.bytes(set.backlog_bytes))),
  );
}

function failureRow({ path, kind, reason }) {
  const badge = el(`span.badge.${kind === "stuck" ? "bad" : "warn"}`, kind);
  return el("tr", el("td.name", path), el("td", badge), el("td.who", reason));
}

function jobRow({ id, description, state, files, bytes, done_bytes: done, worker, problem }) {
  const tone = { done: "good", failed: "bad", cancelled: "warn" }[state] ?? "muted";
  const share = state === "running" && bytes > 0 ? `, ${Math.floor((100 * done) / bytes)}%` : "";
  return el(
    "tr",
    el("td.name", `${id}: ${description}`, worker !== "" && small(`on ${worker}`), problem !== "" && el("span.small.bad", problem)),
    el("td", el(`span.badge.${tone}`, state + share)),
    number(format.count(files)),
    number(format.bytes(bytes)),
  );
}

// Paths, aggregates and anomalies.

const [TIME, RTT, BOTTLENECK, THROUGHPUT] = [0, 1, 2, 3];

function pathsSection(parent) {
  const drawPaths = pathsCard(parent);
  const pair = el("div.pair");
  parent.append(pair);
  const anomalies = tableCard(
    pair,
    "Anomalies",
    ["Host", "Kind", "#Change", "#When"],
    "No measurement has broken with its path's history.",
  );
  const aggregates = tableCard(
    pair,
    "Aggregates",
    ["Network", "Direction", "#Bottleneck", "#Paths"],
    "No paths share a bottleneck. The key “aggregate” groups them.",
  );
  let now;
  const drawAnomalies = folding(anomalies, 5, (each) => anomalyRow(each, now));
  const drawAggregates = folding(aggregates, 5, aggregateRow);
  return (content, time) => {
    now = time;
    hostNames = new Map(content.paths.map((path) => [path.address, path.host]));
    drawPaths(content, now);
    drawAnomalies([...content.anomalies].reverse());
    drawAggregates(content.aggregates);
  };
}

function pathsCard(parent) {
  const card = tableCard(
    parent,
    "Paths",
    ["Host", "Direction", "#Round trip", "#Bottleneck", "#Loss", "#Last transfer", "Rates", "#Advice", "#Measured"],
    "No path to show. Transfers and “egrid monitor add” make them known.",
  );
  const filter = Object.assign(el("input"), { type: "search", placeholder: "Filter", ariaLabel: "Filter paths" });
  card.bar.append(filter);
  card.card.classList.add("path-list");
  const keyOf = (path) => [path.address, path.direction, path.local].join(" ");
  const opened = new Set();
  let [content, now, plots] = [null, 0, []];

  function draw() {
    const focused = document.activeElement.dataset?.key;
    const wanted = filter.value.trim().toLowerCase();
    const paths = content.paths
      .filter((path) => [path.host, path.address, path.aggregate].join(" ").toLowerCase().includes(wanted))
      .sort((a, b) => a.host.localeCompare(b.host, "en", { numeric: true }) || keyOf(a).localeCompare(keyOf(b)));
    const [rows, charts] = [[], []];
    for (const path of paths) {
      const key = keyOf(path);
      const anomalies = content.anomalies.filter(
        (each) => each.address === path.address && each.direction === path.direction,
      );
      const row = pathRow(path, anomalies, now);
      Object.assign(row, { tabIndex: 0, ariaExpanded: opened.has(key) }).dataset.key = key;
      row.onclick = () => {
        if (!opened.delete(key)) opened.add(key);
        draw();
      };
      row.onkeydown = (event) => event.key === "Enter" && row.click();
      rows.push(row);
      if (opened.has(key)) rows.push(historyRow(path, anomalies, charts));
    }
    const [known, count] = [content.paths.length, content.count];
    const scrolled = scrollY;
    plots.forEach((plot) => plot.destroy());
    card.fill(rows, count > known ? `the ${known} latest measured of ${format.count(count)}` : count || "");
    plots = charts.map((create) => create());
    // The page was shorter for a moment, until uPlot had sized the charts.
    queueMicrotask(() => scrollTo(scrollX, scrolled));
    rows.find((row) => focused && row.dataset.key === focused)?.focus({ preventScroll: true });
  }

  filter.oninput = draw;
  return (latest, time) => {
    [content, now] = [latest, time];
    filter.hidden = content.paths.length === 0;
    draw();
  };
}

function pathRow(path, anomalies, now) {
  const recent = anomalies.filter((each) => now - each.time < 86400).length;
  const measured = path.history.at(-1)?.[TIME];
  const also = [path.host !== path.address && path.address, path.aggregate].filter(Boolean);
  return el(
    "tr.path",
    el(
      "td.name",
      path.host,
      recent > 0 && el("span.badge.warn", recent === 1 ? "1 anomaly" : `${recent} anomalies`),
      small(also.join(" · ")),
    ),
    el("td", way(path.direction)),
    number(format.millis(path.rtt_ms)),
    number(format.rate(path.bottleneck)),
    number(format.percent(path.loss)),
    number(format.rate(path.throughput)),
    el(`td.${path.direction === "send" ? "send" : "receive"}`, sparkline(path.history)),
    number(plural(path.streams, "stream"), small(path.buffer_bytes ? `of ${format.bytes(path.buffer_bytes)}` : "autotuned")),
    number(measured == null ? "–" : ago(measured, now)),
  );
}

/** The bottleneck's history, or where that has none, the transfers'. */
function sparkline(history) {
  const of = (column) => history.map((point) => point[column]).filter((rate) => rate != null);
  const rates = [of(BOTTLENECK), of(THROUGHPUT)].find((some) => some.length > 1);
  if (!rates) return null;
  const top = Math.max(...rates);
  const [svg, line] = ["svg", "polyline"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  line.setAttribute("points", rates.map((rate, i) => `${(110 * i) / (rates.length - 1)},${25 - (22 * rate) / top}`).join(" "));
  svg.classList.add("spark");
  svg.append(line);
  return svg;
}

/** Adds to `charts` what creates them, once the row is on the page and has a width. */
function historyRow(path, anomalies, charts) {
  const points = [...path.history].sort((a, b) => a[TIME] - b[TIME]);
  function pane(title, metric, write, least, lines) {
    const area = el("div.plot");
    const series = lines.map(([, label, name]) => ({
      label,
      stroke: colour(name),
      spanGaps: true,
      points: { show: true, size: 4, fill: colour(name) },
    }));
    const columns = [TIME, ...lines.map(([column]) => column)].map((i) => points.map((point) => point[i]));
    const times = anomalies.filter((each) => each.metric === metric).map((each) => each.time);
    const hooks = { draw: [(plot) => markTimes(plot, times)] };
    charts.push(() => timeChart(area, { height: 170, write, least, series, hooks }, columns));
    return el("div", el("h3", title), area);
  }
  const cell = el("td", el("p.muted", path.reason));
  cell.colSpan = 9;
  if (points.length > 1) {
    const rates = [[BOTTLENECK, "Bottleneck", "series-0"], [THROUGHPUT, "Transfers", "series-1"]];
    cell.append(
      el(
        "div.pair",
        pane("Rate", "bottleneck_mbps", format.rate, 1e3, rates),
        pane("Round trip", "rtt_ms", format.millis, 0.01, [[RTT, "Round trip", "series-3"]]),
      ),
    );
  }
  return el("tr.history", cell);
}

function markTimes({ ctx, bbox, scales, valToPos }, times) {
  ctx.save();
  ctx.strokeStyle = colour("warn")();
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([4 * devicePixelRatio, 3 * devicePixelRatio]);
  ctx.beginPath();
  for (const time of times.filter((each) => each >= scales.x.min && each <= scales.x.max)) {
    ctx.moveTo(valToPos(time, "x", true), bbox.top);
    ctx.lineTo(valToPos(time, "x", true), bbox.top + bbox.height);
  }
  ctx.stroke();
  ctx.restore();
}

function anomalyRow({ address, direction, kind, metric, expected, observed, time }, now) {
  const isRtt = metric === "rtt_ms";
  const write = isRtt ? format.millis : (megabits) => format.rate(megabits * 1e6);
  return el(
    "tr",
    el("td.name", hostOf(address), small(`${isRtt ? "round trip" : "bottleneck"}, ${direction}`)),
    el("td", el(`span.badge.${kind === "shift" ? "warn" : "muted"}`, kind)),
    number(`${write(expected)} → ${write(observed)}`),
    number(ago(time, now)),
  );
}

function aggregateRow({ name, direction, bottleneck, count, hosts }) {
  return el(
    "tr",
    el("td.name", name, small(hosts.join(", "), count > hosts.length && ", …")),
    el("td", way(direction)),
    number(format.rate(bottleneck)),
    number(format.count(count)),
  );
}

// Signing in, and asking the server.

const PATIENCE_MILLIS = 10_000;

function showState(tone, text) {
  Object.assign(byId("state"), { className: `badge ${tone}`, textContent: text, hidden: false });
  byId("sections").classList.toggle("stale", tone !== "good");
}

/** Loads the page afresh, so that nothing of the last token's view stays. */
function signOut(reason = "") {
  sessionStorage.removeItem("token");
  sessionStorage.setItem("refusal", reason);
  location.reload();
}

/** The server's answer, or null if there is none to show. */
async function ask(token, names) {
  try {
    const reply = await fetch(location.pathname, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: names.join(" "),
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    });
    if (reply.ok) return await reply.json();
    if (reply.status === 401) signOut(await reply.text());
    else showState("bad", `the server answers ${reply.status}; trying again`);
  } catch {
    showState("bad", "no answer from the server; trying again");
  }
  return null;
}

async function follow(token) {
  const parts = Object.entries(SECTIONS).map(([name, section]) => ({ name, ...section, parent: el("div"), due: 0 }));
  byId("sections").append(...parts.map((part) => part.parent));
  byId("sign-in").hidden = true;
  byId("sign-out").hidden = false;
  for (;;) {
    const due = parts.filter((part) => part.due <= performance.now());
    // Redrawing would undo a selection that is about to be copied.
    const wanted = due.length > 0 && !document.hidden && getSelection().isCollapsed;
    const answer = wanted && (await ask(token, due.map((part) => part.name)));
    if (answer) {
      showState("good", "live");
      byId("holder").textContent = `Token: ${answer.token}`;
      for (const part of due) {
        const content = answer.sections[part.name];
        part.due = performance.now() + 1000 * (part.everySeconds - 0.5);
        if (content) (part.draw ??= part.create(part.parent))(content, answer.now);
      }
    } else if (!getSelection().isCollapsed) {
      Object.assign(byId("state"), { className: "badge muted", textContent: "paused while text is selected" });
    }
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

function askForToken() {
  const refuse = (reason) => Object.assign(byId("refusal"), { textContent: reason, hidden: !reason });
  refuse(sessionStorage.getItem("refusal"));
  sessionStorage.removeItem("refusal");
  byId("sign-in").hidden = false;
  byId("token").focus();
  byId("sign-in").onsubmit = (event) => {
    event.preventDefault();
    const token = byId("token").value.replace(/\s/g, "");
    byId("token").value = "";
    if (!/^[!-~]{1,8192}$/.test(token)) {
      refuse("That is not a token; paste the whole content of the token's file.");
      return;
    }
    sessionStorage.setItem("token", token);
    follow(token);
  };
}

document.title = `${location.hostname} · Enable`;
byId("host").textContent = location.host;
byId("sign-out").onclick = () => signOut();
if (sessionStorage.getItem("token")) follow(sessionStorage.getItem("token"));
else askForToken();
