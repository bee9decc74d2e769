// What a student hands in: the CSV of timed_test/run.py, or the code of timed_test/result_code.py.
// A run is {id, nickname, trials, stopped}. A trial is {said, tenths}: true, false, or null if it
// was discarded, and its time in tenths of a millisecond.

// U+200C and U+200D, the joiners, are part of how Persian and Indian names are spelt.
function tidyNickname(text) {
  const oneLine = text.replace(/(?:(?![\u200c\u200d])[\p{C}\p{Z}])+/gu, " ").trim();
  const characters = [...oneLine.normalize("NFC")];
  return characters.slice(0, RULES.longestNickname).join("").trim() || RULES.anonymous;
}

function newRunId() {
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  return "r" + Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function isRight(trial, index) {
  return trial.said === RULES.items[index].isTrue;
}

function csvCell(value) {
  const text = String(value).replace(/^[=+\-@]/, "'$&"); // or a spreadsheet would see a formula
  return /[",]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
}

function csvText(run) {
  const rows = run.trials.map((trial, index) => {
    const phase = index < RULES.practice ? "practice" : "test";
    const answer = trial.said === null
      ? [RULES.lostFocus, "", "", ""]
      : ["", trial.said, trial.tenths / 10, Number(isRight(trial, index))];
    return [run.id, run.nickname, RULES.form, index + 1, phase, RULES.items[index].text, ...answer];
  });
  return "\ufeff" + [RULES.header, ...rows].map((row) => row.map(csvCell).join(",") + "\n").join("");
}

function csvName(run) {
  const stem = (run.nickname.match(/[\p{L}\p{M}\p{N}\u200c\u200d]+/gu) || ["run"]).join("-");
  return `mentalbm-${stem}-${run.id}.csv`;
}

function resultCode(run) {
  const { start, end, version, form, outcomes, timeBits } = RULES.code;
  const id = run.id.slice(1).match(/../g).map((pair) => parseInt(pair, 16));
  const name = new TextEncoder().encode(run.nickname);
  const trials = run.trials.flatMap(
    (trial) => bigEndian((outcomes.indexOf(trial.said) << timeBits) | trial.tenths, 3),
  );
  const content = [version, ...id, form, name.length, ...name, ...trials];
  return start + base32([...content, ...bigEndian(crc32(content), 4)]) + end;
}

function bigEndian(number, count) {
  return Array.from({ length: count }, (_, place) => (number >>> (8 * (count - 1 - place))) & 255);
}

// Browsers have neither of these two, and the page can load no library.
function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

function base32(bytes) {
  const bits = bytes.map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const letter = (five) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[parseInt(five.padEnd(5, "0"), 2)];
  return bits.match(/.{1,5}/g).map(letter).join("");
}
