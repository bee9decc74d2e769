// The course of the test, which follows ui/pages/people/timed_test_window.py.

const KEYS = { f: false, arrowleft: false, j: true, arrowright: true };
const COUNTED = RULES.items.length - RULES.practice;
const STORAGE_KEY = `mentalbm ${RULES.code.version} ${RULES.form} ${location.pathname}`;
const byId = (id) => document.getElementById(id);

let run = null;
let phase = "waiting"; // or, on the stage, "fixation", "problem" or "between"
let shownAt = 0;
let timer = 0;
let frame = 0;

const countedSoFar = () => run.trials.length - RULES.practice;
const isOver = () => run.stopped || countedSoFar() === COUNTED;

// Keeping the run across a reload. Private windows and embedded pages may refuse.

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    for (const warning of document.querySelectorAll(".unsaved")) warning.hidden = false;
    return null;
  }
}

function save() {
  withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(run)));
}

function restore() {
  run = withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY)));
  if (!run) showWelcome();
  else goOn(() => showWaiting(`Welcome back, ${run.nickname}`, "Your answers so far are kept."));
}

// The screens.

function show(screen) {
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  phase = "waiting";
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== screen;
}

function showWelcome() {
  show("welcome");
  byId("retake").hidden = !run;
  if (run && run.nickname !== RULES.anonymous) byId("nickname").value = run.nickname;
}

function showWaiting(heading, message, action = "Go on") {
  show("waiting");
  byId("heading").textContent = heading;
  byId("message").textContent = message;
  byId("go-on").textContent = action;
  byId("go-on").focus();
}

function showResult() {
  show("result");
  const right = run.trials.filter(isRight).length - rightInPractice();
  const early = countedSoFar() < COUNTED ? `Stopped after ${countedSoFar()} of ${COUNTED}` : "Done";
  const effects = ownEffects(run.trials);
  byId("score").textContent = `${early}: ${right} of ${countedSoFar()} right`;
  byId("code").value = resultCode(run);
  byId("copied").textContent = "";
  byId("size-effect").textContent = sizeSentence(effects);
  byId("tie-effect").textContent = tieSentence(effects);
  byId("method").textContent = `From ${effects.points.length} true equations that you answered `
    + "rightly, without the very fast and very slow. Brackets hold 95% intervals.";
  drawPlot(byId("plot"), effects);
}

function present(equation, remark = "", tone = "") {
  byId("equation").textContent = equation;
  byId("remark").textContent = remark;
  byId("remark").className = tone;
}

// The trials.

function rightInPractice() {
  return run.trials.slice(0, RULES.practice).filter(isRight).length;
}

function start() {
  run = { id: newRunId(), nickname: tidyNickname(byId("nickname").value), trials: [], stopped: false };
  save();
  fixate();
}

function fixate() {
  show("stage");
  phase = "fixation";
  byId("count").textContent = countedSoFar() < 0
    ? `Practice ${run.trials.length + 1} of ${RULES.practice}`
    : `${countedSoFar() + 1} of ${COUNTED}`;
  present("•"); // a cross would be taken for the plus sign
  timer = setTimeout(() => (frame = requestAnimationFrame(ask)), RULES.pace.fixation);
}

// What is changed here is painted in this very frame, whose time is on the events' clock.
function ask(frameTime) {
  phase = "problem";
  shownAt = frameTime;
  present(RULES.items[run.trials.length].text);
}

function record(said, tenths) {
  phase = "between";
  run.trials.push({ said, tenths });
  save();
}

function answer(said, event) {
  // A busy phone can deliver a tap late. One made before the equation showed is no answer to it.
  if (phase !== "problem" || event.timeStamp < shownAt) return;
  const item = RULES.items[run.trials.length];
  const practising = countedSoFar() < 0;
  const right = said === item.isTrue;
  record(said, Math.min(Math.round(10 * (event.timeStamp - shownAt)), RULES.code.longestTenths));
  if (!practising) present("");
  else if (right) present(item.text, "✓ Right", "good");
  else present(item.text, `✗ This one is ${item.isTrue}`, "bad");
  const feedback = right ? RULES.pace.feedback : RULES.pace.correction;
  timer = setTimeout(() => goOn(fixate), practising ? feedback : RULES.pace.blank);
}

// After a trial: the end, a break that is due, or else `next`.
function goOn(next) {
  if (isOver()) {
    showResult();
  } else if (countedSoFar() === 0) {
    showWaiting(
      `Practice is over: ${rightInPractice()} of ${RULES.practice} right`,
      `Now come ${COUNTED} equations that count, with no feedback.`,
      "Start the test",
    );
  } else if (countedSoFar() === RULES.restAfter) {
    showWaiting("Half way", "Rest for as long as you like.");
  } else {
    next();
  }
}

function pause() {
  if (phase === "waiting") return;
  const lost = phase === "problem" ? ", so the equation that was showing does not count" : "";
  if (lost) record(null, 0);
  goOn(() => showWaiting("Paused", `You left the page${lost}.`));
}

function stop() {
  if (countedSoFar() > 0) run.stopped = true;
  else run = null; // practice alone is nothing to hand in
  save();
  if (run) showResult();
  else showWelcome();
}

// Handing in.

async function copyCode() {
  let copied = true;
  try {
    await navigator.clipboard.writeText(byId("code").value);
  } catch {
    byId("code").select();
    copied = document.execCommand("copy"); // the only way on a site without HTTPS
  }
  byId("copied").textContent = copied ? "Copied. Now paste it." : "Select all of it, and copy it.";
}

function download() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([csvText(run)], { type: "text/csv" }));
  link.download = csvName(run);
  link.click();
}

function onKey(event) {
  if (phase === "waiting" || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const said = KEYS[event.key.toLowerCase()];
  if (event.key === "Escape") {
    stop();
  } else if (typeof said === "boolean") {
    event.preventDefault();
    answer(said, event);
  }
}

const CLICKS = {
  start, stop, download, "go-on": fixate, copy: copyCode, again: showWelcome, back: showResult,
};
for (const [id, command] of Object.entries(CLICKS)) byId(id).addEventListener("click", command);
for (const said of [false, true]) {
  // As the finger lands: a click comes only when it lifts.
  byId(String(said)).addEventListener("pointerdown", (event) => answer(said, event));
}
byId("nickname").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) start();
});
byId("code").addEventListener("focus", (event) => event.target.select());
byId("stage").addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("keydown", onKey);
addEventListener("blur", pause);
addEventListener("pagehide", pause);
document.addEventListener("visibilitychange", pause);
addEventListener("storage", (event) => event.key === STORAGE_KEY && restore()); // from another tab
restore();
