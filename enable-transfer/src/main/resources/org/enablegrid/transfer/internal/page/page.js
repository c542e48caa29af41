// What the scripts of all pages share.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

/** An element, as el("td.number.muted", …). Strings become text, never markup. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

/** A colour of page.css, such as "series-0". uPlot calls it at each drawing. */
const colour = (name, alphaHex = "") => () => {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return hex + alphaHex;
};

const threeDigits = (value) => Number(value.toPrecision(3));

function withPrefix(value, unit) {
  const rounded = threeDigits(value);
  const power = Math.max(0, Math.min(5, Math.floor(Math.log10(Math.abs(rounded)) / 3)));
  return `${threeDigits(rounded / 1000 ** power)} ${["", "k", "M", "G", "T", "P"][power]}${unit}`;
}

function duration(seconds) {
  if (seconds < 1) return `${threeDigits(seconds * 1000)} ms`;
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 100) return `${Math.round(seconds)} s`;
  if (seconds < 6000) return `${Math.round(seconds / 60)} min`;
  if (seconds < 172800) return `${Math.round(seconds / 3600)} h`;
  return `${Math.round(seconds / 86400)} days`;
}

const orDash = (write) => (value) => (value == null ? "–" : write(value));

const format = {
  bytes: orDash((bytes) => withPrefix(bytes, "B")),
  rate: orDash((bitsPerSecond) => withPrefix(bitsPerSecond, "bit/s")),
  millis: orDash((millis) => `${threeDigits(millis)} ms`),
  percent: orDash((share) => `${threeDigits(share * 100)}%`),
  count: orDash((count) => count.toLocaleString("en")),
  duration: orDash(duration),
};

/** A uPlot axis in the page's colours. */
const axis = (options = {}) => ({
  stroke: colour("muted"),
  font: "11px system-ui, sans-serif",
  grid: { stroke: colour("line"), width: 1 },
  ticks: { show: false },
  ...options,
});

/** A uPlot that follows the width of its parent and the colour scheme. */
function chart(parent, options, columns) {
  const plot = new uPlot({ width: parent.clientWidth, ...options }, columns, parent);
  const resizes = new ResizeObserver(() => {
    const width = parent.clientWidth;
    if (width > 0 && width !== plot.width) plot.setSize({ width, height: plot.height });
  });
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  const redraw = () => plot.redraw();
  resizes.observe(parent);
  scheme.addEventListener("change", redraw);
  (plot.hooks.destroy ??= []).push(() => {
    resizes.disconnect();
    scheme.removeEventListener("change", redraw);
  });
  return plot;
}
