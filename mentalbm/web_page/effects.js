// One student's size and tie effects, by the method of analysis/effects.py.
// A point is {sum, ms, tie}, and an estimate is {value, low, high}.

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const mean = (values) => total(values) / values.length;

// The trials that an import would keep: true equations, answered rightly in a plausible time.
function keptPoints(trials) {
  const { minMs, maxMs, sd } = RULES.cleaning;
  const points = trials.flatMap((trial, index) => {
    const { a, b, isTrue } = RULES.items[index];
    const ms = trial.tenths / 10;
    const counts = index >= RULES.practice && isTrue && trial.said && ms >= minMs && ms <= maxMs;
    return counts ? [{ sum: a + b, ms, tie: a === b }] : [];
  });
  const logs = points.map((point) => Math.log(point.ms));
  const gaps = logs.map((log) => log - mean(logs));
  const spread = Math.sqrt(total(gaps.map((gap) => gap ** 2)) / Math.max(gaps.length - 1, 1));
  return points.filter((_, index) => Math.abs(gaps[index]) <= sd * spread + 1e-9);
}

function fitLine(points) {
  const sum = mean(points.map((point) => point.sum));
  const ms = mean(points.map((point) => point.ms));
  const slope = total(points.map((point) => (point.sum - sum) * (point.ms - ms)))
    / total(points.map((point) => (point.sum - sum) ** 2));
  return { slope, at: (x) => ms + slope * (x - sum) };
}

// Draws with replacement. It is seeded, so that a reload shows the same interval.
function resampler() {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return (values) => values.map(() => values[Math.floor(random() * values.length)]);
}

// A bootstrap of few trials is too narrow, so it is widened as Student's t widens z.
function estimate(value, drawSample, count) {
  const samples = Float64Array.from({ length: RULES.resamples }, drawSample);
  const sorted = samples.filter(Number.isFinite).sort();
  const z = 1.96;
  const freedom = count - 1;
  const t = z + (z ** 3 + z) / (4 * freedom) + (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * freedom ** 2);
  const widening = (t / z) * Math.sqrt(count / freedom);
  const end = (share) => value + widening * (sorted[Math.round(share * (sorted.length - 1))] - value);
  return { value, low: end(0.025), high: end(0.975) };
}

// The line, the slope and the tie effect are null where there are too few trials.
function ownEffects(trials) {
  const points = keptPoints(trials);
  const ties = points.filter((point) => point.tie);
  const others = points.filter((point) => !point.tie);
  const effects = { points, line: null, slope: null, tie: null };
  const sums = new Set(others.map((point) => point.sum));
  if (others.length < RULES.fewest.nonTies || sums.size < RULES.fewest.sums) return effects;

  const resample = resampler();
  const line = fitLine(others);
  effects.line = line;
  effects.slope = estimate(line.slope, () => fitLine(resample(others)).slope, others.length - 1);
  if (ties.length >= RULES.fewest.ties) {
    const gap = (someTies, fitted) => mean(someTies.map((tie) => tie.ms - fitted.at(tie.sum)));
    const middle = mean(ties.map((tie) => tie.sum));
    const lineError = () => fitLine(resample(others)).at(middle) - line.at(middle);
    effects.tie = estimate(gap(ties, line), () => gap(resample(ties), line) - lineError(), ties.length);
  }
  return effects;
}

function estimateText({ value, low, high }) {
  const signed = (ms) => (Math.round(ms) < 0 ? "−" : "+") + Math.abs(Math.round(ms));
  return `${signed(value)}\u00a0ms [${signed(low)},\u00a0${signed(high)}]`;
}

function verdict({ low, high }, ifAbove, ifBelow) {
  if (low > 0 || high < 0) return `: ${low > 0 ? ifAbove : ifBelow}.`;
  return ". The interval includes 0, so these trials cannot tell.";
}

function sizeSentence({ slope }) {
  if (!slope) return "Too few trials to say whether larger sums take you longer.";
  return `Your time changed by ${estimateText(slope)} for each unit of the sum`
    + verdict(slope, "larger sums took you longer", "larger sums took you less time");
}

function tieSentence({ tie }) {
  if (!tie) return "Too few trials to say whether you are faster on ties, such as 7\u00a0+\u00a07.";
  return `Ties such as 7\u00a0+\u00a07 differed from others of their size by ${estimateText(tie)}`
    + verdict(tie, "ties took you longer", "you were faster on ties");
}
