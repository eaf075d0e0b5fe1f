// Draws the histogram and the tables. The server supplies every number, and all geometry as fractions.

import { createElement, createSvgElement, getElement, updateChildren } from "./dom.js";

const MARGIN = { left: 50, right: 6, top: 8, bottom: 42 };
// Every row changes with the mean, and laying out 1,000 takes 300 ms. A longer table waits until it is on screen.
const MAX_OFFSCREEN_ROWS = 40;

let isDeviationsCardVisible = false;
let renderDeviations = () => {};
new IntersectionObserver((entries) => {
  isDeviationsCardVisible = entries.pop().isIntersecting;
  renderDeviations();
}).observe(getElement("deviations-card"));

export function renderResults(results, rows, createRowButton) {
  renderHistogram(results.histogram);
  const { statistics, deviations } = results;
  updateChildren(getElement("statistics"), statistics, () => createTable(statistics.headings, statistics.rows));
  getElement("deviations-card").hidden = !rows.length;
  getElement("calculation").textContent = deviations.calculation;
  renderDeviations = () => {
    if (rows.length > MAX_OFFSCREEN_ROWS && !isDeviationsCardVisible) return;
    updateChildren(getElement("deviations"), [deviations, rows], () =>
      createTable(deviations.headings, rows.map((row) => [
        String(row.index + 1),
        createRowButton(row),
        ...((!row.isPending && deviations.cells[row.entry.text]) || deviations.headings.slice(2).map(() => "…")),
      ])));
  };
  renderDeviations();
}

function createTable(headings, rows) {
  const createHeading = (text) => createElement(text ? "th" : "td", { scope: "col" }, text);
  const createRow = ([first, ...cells]) => createElement("tr", {},
    createElement("th", { scope: "row" }, first), ...cells.map((cell) => createElement("td", {}, cell)));
  return [
    createElement("thead", {}, createElement("tr", {}, ...headings.map(createHeading))),
    createElement("tbody", {}, ...rows.map(createRow)),
  ];
}

function renderHistogram(chart) {
  const svg = getElement("histogram");
  const { width, height } = svg.getBoundingClientRect();
  const plotWidth = width - MARGIN.left - MARGIN.right;
  const mapX = (fraction) => MARGIN.left + fraction * plotWidth;
  const mapY = (fraction) => height - MARGIN.bottom - fraction * (height - MARGIN.top - MARGIN.bottom);
  const createText = (text, x, y, attributes = {}) => createSvgElement("text", { x, y, ...attributes }, text);

  function createMarks({ x, y, bar_width: barWidth, is_connected: isConnected }) {
    if (barWidth) {
      return x.map((center, index) => createSvgElement("rect", {
        x: mapX(center - barWidth / 2), y: mapY(y[index]), width: barWidth * plotWidth,
        height: mapY(0) - mapY(y[index]), rx: 2,
      }));
    }
    const points = x.map((center, index) => [mapX(center), mapY(y[index])]);
    const r = Math.max(Math.min(plotWidth / x.length / 3, 5), 1.5);
    return [
      createSvgElement("polyline", { points: isConnected ? points.join(" ") : "" }),
      ...points.map(([cx, cy]) => createSvgElement("circle", { cx, cy, r })),
    ];
  }

  const { x_axis: xAxis, y_axis: yAxis, series } = chart;
  svg.setAttribute("aria-label", chart.description);
  updateChildren(svg, [chart, width, height], () => [
    ...yAxis.ticks.flatMap((tick, index) => [
      createSvgElement("line", { x1: mapX(0), x2: mapX(1), y1: mapY(tick), y2: mapY(tick) }),
      createText(yAxis.labels[index], mapX(0) - 5, mapY(tick) + 4, { class: "end" }),
    ]),
    ...xAxis.ticks.map((tick, index) => createText(xAxis.labels[index], mapX(tick), mapY(0) + 17)),
    createText(xAxis.title, mapX(0.5), height - 5),
    createText(yAxis.title, -mapY(0.5), 10, { transform: "rotate(-90)" }),
    ...series.flatMap(createMarks),
  ]);
  updateChildren(getElement("legend"), series, () => series.map((each) =>
    createElement("li", { className: each.bar_width ? "bars" : "points" }, each.name)));
}
