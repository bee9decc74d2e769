// The student's times over the sum, with the line through those that are not ties.

function drawPlot(svg, { points, line }) {
  svg.replaceChildren();
  svg.toggleAttribute("hidden", !points.length);
  if (!points.length) return;

  const add = (tag, attributes, text = "") => {
    const shape = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
    svg.append(shape);
  };
  const mark = (x, y, tie) => tie
    ? add("rect", { class: "tie", x: x - 4, y: y - 4, width: 8, height: 8 })
    : add("circle", { class: "other", cx: x, cy: y, r: 3.5 });

  const [left, right, top, bottom] = [40, 325, 28, 192]; // within the viewBox
  const sums = RULES.items.slice(RULES.practice).map((item) => item.a + item.b);
  const [first, last] = [Math.min(...sums), Math.max(...sums)];
  const slowest = Math.max(...points.map((point) => point.ms));
  const step = slowest > 2500 ? 1000 : slowest > 1250 ? 500 : 250;
  const highest = step * Math.ceil(slowest / step);
  const x = (sum) => left + ((right - left) * (sum - first + 0.5)) / (last - first + 1);
  const y = (ms) => bottom - ((bottom - top) * ms) / highest;

  for (let ms = 0; ms <= highest; ms += step) {
    add("line", { class: "grid", x1: left, x2: right, y1: y(ms), y2: y(ms) });
    add("text", { x: left - 5, y: y(ms) + 4, "text-anchor": "end" }, ms);
  }
  for (let sum = first; sum <= last; sum += 2) {
    add("text", { x: x(sum), y: bottom + 15, "text-anchor": "middle" }, sum);
  }
  add("text", { x: 0, y: 12 }, "time (ms)");
  add("text", { x: (left + right) / 2, y: bottom + 33, "text-anchor": "middle" }, "sum");
  for (const [at, tie, name] of [[205, true, "ties"], [260, false, "the rest"]]) {
    mark(at, 8, tie);
    add("text", { x: at + 9, y: 12 }, name);
  }
  if (line) {
    const fitted = points.filter((point) => !point.tie).map((point) => point.sum);
    const [from, to] = [Math.min(...fitted), Math.max(...fitted)];
    add("line", { class: "fit", x1: x(from), y1: y(line.at(from)), x2: x(to), y2: y(line.at(to)) });
  }
  for (const point of points) mark(x(point.sum), y(point.ms), point.tie);
}
