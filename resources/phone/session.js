// The team's token and its queue of operations, which are kept in localStorage until the server has saved them.
//
// An operation gets its sequence number when it is first sent, and is then resent unchanged until it is
// acknowledged. Every change rereads the stored record, because scanning the code again opens a second tab.

import { messages } from "./dom.js";

const MAX_OPERATIONS = Number(document.documentElement.dataset.maxOperations);
const MAX_BATCH_CHARACTERS = 8000;
const REQUEST_TIMEOUT_MS = 8000;
const SEND_DELAY_MS = 70;
const RETRY_DELAY_MS = 1500;
const POLL_DELAY_MS = 3000;

const unstoredValues = new Map();

export const hasStorageFailed = () => unstoredValues.size > 0;

export function readValue(key) {
  try {
    return JSON.parse(unstoredValues.get(key) ?? localStorage.getItem(`dicelab:${key}`));
  } catch {
    return null;
  }
}

export function writeValue(key, value) {
  try {
    localStorage.setItem(`dicelab:${key}`, JSON.stringify(value));
    unstoredValues.delete(key);
  } catch {
    unstoredValues.set(key, JSON.stringify(value));
  }
}

/** A refusal by the server, whose message is for the student. */
export class RefusalError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const describeError = (error) => (error instanceof RefusalError ? error.message : messages.unreachable);

async function checkResponse(response) {
  if (!response.ok) throw new RefusalError(response.status, (await response.json()).error);
  return response;
}

async function postJson(path, body, token) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), REQUEST_TIMEOUT_MS);
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  try {
    const options = { method: "POST", headers, body: JSON.stringify(body), signal: controller.signal };
    return await (await checkResponse(await fetch(path, options))).json();
  } finally {
    clearTimeout(timer);
  }
}

/** Joins as `name`, and stores a new record under `code`. */
export async function joinTeam(code, name) {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const nonce = readValue("nonce") ?? Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  writeValue("nonce", nonce); // so that a retry after a lost response gets the same team
  const { token } = await postJson("/api/join", { code, name, nonce });
  const { sequence, view } = await postJson("/api/sync", {}, token);
  writeValue(code, { token, sequence, view, sent: [], unsent: [], rejections: [] });
  writeValue("nonce", null);
}

/**
 * Numbers the next request's operations: a run of insertions, or else one correction or deletion.
 * Those address a row by index, which is certain only once all earlier operations are acknowledged.
 */
function startBatch(record) {
  const { sent, unsent } = record;
  const canExtend = () =>
    !sent[0].old && !unsent[0].old && sent.length < MAX_OPERATIONS &&
    JSON.stringify(sent).length < MAX_BATCH_CHARACTERS;
  while (unsent.length && (!sent.length || canExtend())) {
    sent.push({ ...unsent.shift(), sequence: record.sequence + sent.length + 1 });
  }
}

/** Adjusts `operations`, which assumed that `rejected` would succeed. Returns whether one supersedes it. */
function rebaseOperations(rejected, operations) {
  let index = rejected.index;
  for (const operation of rejected.new ? operations : []) {
    if (operation.old && operation.index === index) {
      operation.old = rejected.old;
      return true;
    }
    if (operation.index > index && !rejected.old) operation.index -= 1;
    else if (operation.index < index && !operation.new) index -= 1;
  }
  return false;
}

function applyResponse(record, { sequence, rejections, view }) {
  if (sequence < record.sequence) return; // another tab has a later response
  const acknowledged = record.sent.filter((operation) => operation.sequence <= sequence);
  const earlierCount = record.rejections.length;
  for (const operation of acknowledged.reverse()) {
    const reason = rejections[operation.sequence];
    if (reason && !rebaseOperations(operation, record.unsent)) {
      record.rejections.splice(earlierCount, 0, { text: (operation.new ?? operation.old).text, reason });
    }
  }
  Object.assign(record, {
    sequence,
    view,
    sent: record.sent.filter((operation) => operation.sequence > sequence),
    unsent: record.unsent.filter((operation) => operation.old || operation.new),
  });
}

export class Session {
  error = null; // of the latest request
  #code;
  #onChange;
  #timer;
  #isSyncing = false;

  constructor(code, onChange) {
    this.#code = code;
    this.#onChange = onChange;
    addEventListener("storage", () => (this.record ? onChange() : location.reload()));
    addEventListener("online", () => this.#scheduleSync(0));
    document.addEventListener("visibilitychange", () => this.#scheduleSync(0));
    this.#scheduleSync(0);
  }

  get record() {
    return readValue(this.#code);
  }

  get pendingOperations() {
    const { sent, unsent } = this.record;
    return [...sent, ...unsent];
  }

  /** The saved rolls with the pending operations applied. `index` is the row's index in the team. */
  get rows() {
    const { rolls, first_index: firstIndex } = this.record.view;
    const rows = rolls.map(([outcome, faces]) => ({ entry: { text: outcome }, faces, isPending: false }));
    for (const { index, old, new: entry } of this.pendingOperations) {
      const inserted = entry ? [{ entry, faces: entry.is_faces ? entry.text : "", isPending: true }] : [];
      rows.splice(index - firstIndex, old ? 1 : 0, ...inserted);
    }
    return rows.map((row, offset) => ({ ...row, index: firstIndex + offset }));
  }

  appendRoll(entry) {
    this.#queueOperation({ index: this.record.view.first_index + this.rows.length, new: entry });
  }

  /** Replaces `row` with `entry`, or deletes it if `entry` is undefined. */
  replaceRoll(row, entry) {
    this.#queueOperation({ index: row.index, old: row.entry, new: entry });
  }

  dismissRejections() {
    this.#updateRecord((record) => (record.rejections = []));
    this.#onChange();
  }

  retractRejection(text) {
    this.#updateRecord(({ rejections }) => rejections[rejections.length - 1]?.text === text && rejections.pop());
  }

  leaveTeam() {
    writeValue(this.#code, null);
  }

  /** Sends the team's own value of `quantity`, or null to give up, and returns the server's diagnosis. */
  async checkAnswer(quantity, answer) {
    const diagnosis = await postJson("/api/check", { quantity, answer }, this.record.token);
    this.#scheduleSync(0);
    return diagnosis;
  }

  async fetchReport() {
    const headers = { Authorization: `Bearer ${this.record.token}` };
    return (await checkResponse(await fetch("/api/report", { headers }))).blob();
  }

  #updateRecord(update) {
    const record = this.record;
    update(record);
    writeValue(this.#code, record);
    return record;
  }

  #queueOperation(operation) {
    this.#updateRecord((record) => record.unsent.push(operation));
    if (!this.error) this.#scheduleSync(0);
    this.#onChange();
  }

  #scheduleSync(delay) {
    clearTimeout(this.#timer);
    if (!this.#isSyncing) this.#timer = setTimeout(() => this.#syncRecord(), delay);
  }

  async #syncRecord() {
    if (document.hidden && !this.pendingOperations.length) return;
    this.#isSyncing = true;
    const { sent, token } = this.record.sent.length ? this.record : this.#updateRecord(startBatch);
    try {
      const response = await postJson("/api/sync", { operations: sent }, token);
      // Only a response to the stored batch lists that batch's rejections.
      if (this.record.sent[0]?.sequence === sent[0]?.sequence) {
        this.#updateRecord((record) => applyResponse(record, response));
      }
      this.error = null;
    } catch (error) {
      this.error = error;
    }
    this.#isSyncing = false;
    this.#scheduleSync(this.error ? RETRY_DELAY_MS : this.pendingOperations.length ? SEND_DELAY_MS : POLL_DELAY_MS);
    this.#onChange();
  }
}
