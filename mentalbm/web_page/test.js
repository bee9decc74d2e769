// The course of the test, which follows ui/pages/people/timed_test_window.py.

// F and J are named by their place on the keyboard, whatever letters its layout gives them.
const SAYS_TRUE = { KeyF: false, ArrowLeft: false, KeyJ: true, ArrowRight: true };
const COUNTED = RULES.items.length - RULES.practice;
const LONGEST_DELAY = 200; // ms from an event to its handler, on a busy phone
const EFFECTS_SHOWN_FOR = 180000; // ms, since a student may walk away from them
const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

let run = null; // the one on screen
let screenId = "";
let phase = "waiting"; // or, on the stage, "fixation", "problem" or "between"
let shownAt = 0;
let timer = 0;
let frame = 0;

const countedSoFar = (run) => run.trials.length - RULES.practice;
const isOver = (run) => run.stopped || countedSoFar(run) === COUNTED;

// Of the trials from `start` up to `end`. A discarded one is neither right nor wrong.
function score(start, end) {
  const trials = run.trials.slice(start, end);
  const answered = trials.filter((trial) => trial.said !== null).length;
  const right = trials.filter((trial, index) => isRight(trial, start + index)).length;
  return { answered, discarded: trials.length - answered, text: `${right} of ${answered} right` };
}

function progressText(run) {
  if (countedSoFar(run) === COUNTED) return "Done";
  if (countedSoFar(run) < 0) return "Still practising";
  return `${run.stopped ? "Stopped" : "Paused"} after ${countedSoFar(run)} of ${COUNTED}`;
}

// The screens.

function show(id) {
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  screenId = id;
  phase = "waiting";
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== id;
  for (const name of document.querySelectorAll(".name")) name.textContent = run?.nickname ?? "";
  scrollTo(0, 0);
}

function showWelcome() {
  run = null;
  show("welcome");
  byId("nickname").value = "";
  listRuns();
}

function listRuns() {
  byId("earlier").hidden = !keptRuns.size;
  byId("runs").replaceChildren(...runsNewestFirst().map(runRow));
}

function runRow(kept) {
  const row = byId("run-row").content.cloneNode(true);
  const when = new Date(kept.savedAt).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  row.querySelector("b").textContent = kept.nickname;
  row.querySelector(".note").textContent = progressText(kept) + (kept.savedAt ? `\n${when}` : "");
  row.querySelector(".open").textContent = isOver(kept) ? "Hand in" : "Go on";
  row.querySelector(".open").onclick = () => openRun(kept);
  row.querySelector(".remove").onclick = () => askToRemove(kept);
  return row;
}

// Whoever opens a kept run may not be the student who made it.
function openRun(kept) {
  run = kept;
  if (isOver(run)) showResult();
  else showWaiting(`Are you ${run.nickname}?`, `${progressText(run)}. The answers so far are kept.`);
}

function showWaiting(heading, message, action = "Go on") {
  show("waiting");
  byId("heading").textContent = heading;
  byId("message").textContent = message;
  byId("action").textContent = action;
  byId("go-on").focus();
}

// Not the browser's `confirm`, which course sites' frames block.
function showQuestion({ question, consequence, yes, no, onYes, onNo }) {
  show("asking");
  byId("question").textContent = question;
  byId("consequence").textContent = consequence;
  Object.assign(byId("yes"), { textContent: yes, onclick: onYes });
  Object.assign(byId("no"), { textContent: no, onclick: onNo });
  byId("no").focus();
}

function showResult() {
  show("result");
  const { text, discarded } = score(RULES.practice);
  byId("score").textContent = `${progressText(run)}: ${text}`;
  byId("discarded").textContent = discarded
    ? `Not counted: ${counted(discarded, "equation")} that a pause interrupted.`
    : "";
  byId("code").value = resultCode(run);
  tell("");
  hideEffects();
}

// Knowing what the test looks for would change the next student's times.
function hideEffects() {
  byId("effects").hidden = true;
  byId("reveal").hidden = false;
}

function showEffects() {
  const effects = ownEffects(run.trials);
  byId("size-effect").textContent = sizeSentence(effects);
  byId("tie-effect").textContent = tieSentence(effects);
  byId("method").textContent = `From ${counted(effects.points.length, "true equation")} that you `
    + "answered rightly, without the very fast and very slow. Brackets hold 95% intervals.";
  drawPlot(byId("plot"), effects);
  byId("effects").hidden = false;
  byId("reveal").hidden = true;
  clearTimeout(timer);
  timer = setTimeout(hideEffects, EFFECTS_SHOWN_FOR);
}

function present(equation, remark = "", tone = "") {
  byId("equation").textContent = equation;
  byId("remark").textContent = remark;
  byId("remark").className = tone;
}

// The trials.

function start() {
  run = newRun(tidyNickname(byId("nickname").value));
  saveRun(run);
  fixate();
}

function fixate() {
  show("stage");
  phase = "fixation";
  byId("count").textContent = countedSoFar(run) < 0
    ? `Practice ${run.trials.length + 1} of ${RULES.practice}`
    : `${countedSoFar(run) + 1} of ${COUNTED}`;
  present("•"); // a cross would be taken for the plus sign
  timer = setTimeout(() => (frame = requestAnimationFrame(ask)), RULES.pace.fixation);
}

// A stamp is nearer to the event than the clock in its handler is. But WebKit has shipped stamps
// that are 0 or on another clock, so one is believed only if it lies just before now.
function timeOf(stamp) {
  const now = performance.now();
  return stamp <= now && now - stamp <= LONGEST_DELAY ? stamp : now;
}

// What is changed here is painted in this very frame.
function ask(frameStamp) {
  phase = "problem";
  shownAt = timeOf(frameStamp);
  present(RULES.items[run.trials.length].text);
}

function record(said, tenths) {
  phase = "between";
  run.trials.push({ said, tenths });
  saveRun(run);
}

function answer(said, event) {
  const ms = timeOf(event.timeStamp) - shownAt;
  // A busy phone can deliver a tap late. One made before the equation showed is no answer to it.
  if (phase !== "problem" || ms < 0) return;
  const item = RULES.items[run.trials.length];
  const practising = countedSoFar(run) < 0;
  const right = said === item.isTrue;
  record(said, Math.min(Math.round(10 * ms), RULES.code.longestTenths));
  if (!practising) present("");
  else if (right) present(item.text, "✓ Right", "good");
  else present(item.text, `✗ This one is ${item.isTrue}`, "bad");
  const feedback = right ? RULES.pace.feedback : RULES.pace.correction;
  timer = setTimeout(() => goOn(fixate), practising ? feedback : RULES.pace.blank);
}

// After a trial: the end, a break that is due, or else `next`.
function goOn(next) {
  if (isOver(run)) {
    showResult();
    showEffects();
  } else if (countedSoFar(run) === 0) {
    showWaiting(
      `Practice is over: ${score(0, RULES.practice).text}`,
      `Now come ${COUNTED} equations that count, with no feedback.`,
      "Start the test",
    );
  } else if (countedSoFar(run) === RULES.restAfter) {
    showWaiting("Half way", "Rest for as long as you like.");
  } else {
    next();
  }
}

// An equation that has been seen cannot be timed again. Returns whether one was showing.
function discardEquation() {
  const showing = phase === "problem";
  if (showing) record(null, 0);
  return showing;
}

function pause() {
  if (screenId !== "stage") return;
  const lost = discardEquation() ? ", so the equation that was showing does not count" : "";
  goOn(() => showWaiting("Paused", `You left the page${lost}.`));
}

function askToStop() {
  discardEquation();
  const { answered } = score(RULES.practice);
  showQuestion({
    question: `Stop ${run.nickname}’s run?`,
    consequence: answered
      ? `You can hand in the ${counted(answered, "answer")} so far, but cannot go on later.`
      : "No answer has counted yet, so there is nothing to hand in.",
    yes: "Stop",
    no: "Go on",
    onYes: answered ? stop : discardRun,
    onNo: () => goOn(fixate),
  });
}

function stop() {
  run.stopped = true;
  saveRun(run);
  goOn();
}

function askToRemove(kept) {
  run = kept;
  showQuestion({
    question: `Remove ${run.nickname}’s run?`,
    consequence: "If it has not been handed in, it is lost for good.",
    yes: "Remove",
    no: "Keep it",
    onYes: discardRun,
    onNo: showWelcome,
  });
}

function discardRun() {
  removeRun(run);
  showWelcome();
}

// Handing in.

function tell(text, tone = "") {
  byId("status").textContent = text;
  byId("status").className = `note ${tone}`;
}

async function copyCode() {
  let copied = true;
  try {
    await navigator.clipboard.writeText(byId("code").value);
  } catch {
    byId("code").select();
    copied = document.execCommand("copy"); // the only way in a frame, or on a site without HTTPS
  }
  tell(copied ? "Copied. Now paste it." : "Select all of it, and copy it.");
}

// A browser does not tell a page that it has blocked a download, so this never says "saved".
function download() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([csvText(run)], { type: "text/csv" }));
  link.download = csvName(run);
  link.click();
  const otherwise = "the download was blocked. Copy the code instead: it holds your whole result.";
  if (window === top) tell(`Look for ${link.download}. If it is not there, ${otherwise}`);
  else tell(`Course sites often block saving. If no file has appeared, ${otherwise}`, "warning");
}

// Events.

function onKey(event) {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const said = SAYS_TRUE[event.code] ?? SAYS_TRUE[event.key];
  if (event.key === "Escape") {
    if (screenId === "asking") byId("no").click();
    else if (screenId === "stage" || screenId === "waiting") askToStop();
  } else if (event.key === " " && screenId === "waiting" && event.target.tagName !== "BUTTON") {
    event.preventDefault();
    fixate();
  } else if (screenId === "stage" && said !== undefined) {
    event.preventDefault();
    answer(said, event);
  }
}

function onHidden() {
  pause();
  hideEffects();
}

// Another tab has changed a run. Going on from our older copy would overwrite its answers.
function onStorage({ key }) {
  if (key === null) return; // cleared: what is on screen can still be handed in
  loadRun(key);
  if (!run) listRuns();
  else if (key === run.key && keptRuns.has(key)) openRun(keptRuns.get(key));
  else if (key === run.key) showWelcome();
}

function onArrival() {
  loadRuns();
  const [latest] = runsNewestFirst();
  if (latest && !isOver(latest)) openRun(latest);
  else showWelcome();
}

const CLICKS = {
  start, download, copy: copyCode, reveal: showEffects, "go-on": fixate,
  stop: askToStop, "stop-waiting": askToStop, "someone-else": showWelcome, again: showWelcome,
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
addEventListener("pagehide", onHidden);
document.addEventListener("visibilitychange", onHidden);
addEventListener("storage", onStorage);
addEventListener("pageshow", (event) => event.persisted && onArrival()); // by the Back button
onArrival();
