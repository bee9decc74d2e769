// The runs that this browser keeps. Students share computers, so each run has a key of its own.
// Private windows and embedded pages may refuse storage; the runs then last until a reload.

const STORAGE_PREFIX = `mentalbm ${RULES.code.version} ${RULES.form} ${location.pathname}`;
const keptRuns = new Map(); // by their keys

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    for (const warning of document.querySelectorAll(".unsaved")) warning.hidden = false;
  }
}

// A key is the prefix and the run's id. Pages made by 0.3.0 kept one run, under the bare prefix.
function loadRun(key) {
  if (key !== STORAGE_PREFIX && !key.startsWith(`${STORAGE_PREFIX} `)) return;
  withStorage((storage) => {
    const stored = JSON.parse(storage.getItem(key));
    if (stored) keptRuns.set(key, { savedAt: 0, ...stored, key });
    else keptRuns.delete(key);
  });
}

function loadRuns() {
  withStorage((storage) => Object.keys(storage).forEach(loadRun));
}

function newRun(nickname) {
  const id = newRunId();
  return { key: `${STORAGE_PREFIX} ${id}`, id, nickname, trials: [], stopped: false };
}

function saveRun(run) {
  run.savedAt = Date.now();
  keptRuns.set(run.key, run);
  withStorage((storage) => storage.setItem(run.key, JSON.stringify(run)));
}

function removeRun(run) {
  keptRuns.delete(run.key);
  withStorage((storage) => storage.removeItem(run.key));
}

function runsNewestFirst() {
  return [...keptRuns.values()].sort((one, other) => other.savedAt - one.savedAt);
}
