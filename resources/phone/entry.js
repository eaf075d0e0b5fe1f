// The tray, the keys and the text field. They split input into rolls; the server parses and validates each.

import {
  announceText, createButton, createElement, createSvgElement, formatMessage, getElement, messages, updateChildren,
} from "./dom.js";
import { readValue, writeValue } from "./session.js";

const MAX_TRAY_DICE = 12;
const LATEST_ROLL_COUNT = 12;
// The occupied cells of a 3 × 3 grid, for the faces 1 to 6.
const PIP_CELLS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const field = getElement("field");

/** Returns the pips, name or number that a die of `kind` shows for `value`. */
function createFace(kind, value) {
  const cells = kind?.has_pips && PIP_CELLS[value - 1];
  if (!cells) return kind?.names[value] ?? value;
  const pips = cells.map((cell) =>
    createSvgElement("circle", { cx: 5 + 5 * (cell % 3), cy: 5 + 5 * Math.floor(cell / 3), r: 1.9 }));
  return createSvgElement("svg", { viewBox: "0 0 20 20", "aria-hidden": true }, ...pips);
}

export class RollEntry {
  #session;
  #correctedRow = null;
  #reopenableRow = null; // a roll that a space ended, and that a following + continues, as in "3 + 4"

  constructor(session) {
    this.#session = session;
    field.oninput = () => this.#consumeInput();
    getElement("entry-form").onsubmit = (event) => {
      event.preventDefault();
      this.#pressEnter();
    };
    getElement("undo").onclick = () => this.#undoInput();
    getElement("cancel").onclick = () => this.selectRow(null);
    getElement("delete").onclick = () => this.#deleteRow(this.#correctedRow);
    getElement("outcome-mode").onclick = () => this.#setMode(false);
    getElement("face-mode").onclick = () => this.#setMode(true);
    document.addEventListener("keydown", (event) => this.#handleKey(event));
  }

  get #view() {
    return this.#session.record.view;
  }

  get #isFaceMode() {
    const { keypad, title } = this.#view;
    return keypad.dice.length > 0 && (readValue(`faces:${title}`) ?? keypad.enters_faces);
  }

  /** Makes the next entry replace `row`, or ends the correction if `row` is null. */
  selectRow(row) {
    this.#correctedRow = row;
    field.value = "";
    this.renderEntry();
    field.focus({ preventScroll: true });
    if (row) {
      getElement("team-screen").scrollIntoView();
      announceText(getElement("tray-caption").textContent);
    }
  }

  /** Returns the button that corrects `row`. `view` is a parameter, because reading it parses every roll. */
  createRowButton(row, idPrefix, view) {
    const name = this.#formatRow("trial", row, view);
    const label = row.isPending ? `${name}, ${messages.pending}` : name;
    const properties = { id: `${idPrefix}-${row.index}`, className: row.isPending ? "roll pending" : "roll" };
    return createButton(row.entry.text, () => this.selectRow(row), label, properties);
  }

  renderEntry() {
    const { view, rejections } = this.#session.record;
    const rows = this.#session.rows;
    const isFaceMode = this.#isFaceMode;
    const faces = isFaceMode ? this.#splitFaces().faces : [];
    this.#renderTray(view, rows, faces);
    this.#renderKeypad(view.keypad, isFaceMode, faces.length);
    field.placeholder = isFaceMode ? messages.face_field : messages.outcome_field;
    field.setAttribute("aria-label", field.placeholder);
    getElement("modes").hidden = !view.keypad.dice.length;
    getElement("outcome-mode").setAttribute("aria-pressed", !isFaceMode);
    getElement("face-mode").setAttribute("aria-pressed", isFaceMode);
    getElement("undo").disabled = !rows.length && !field.value;
    const latestRows = rows.slice(-LATEST_ROLL_COUNT).reverse();
    getElement("latest").setAttribute("aria-label", view.messages.latest);
    updateChildren(getElement("latest"), latestRows, () =>
      latestRows.map((row) => createElement("li", {}, this.createRowButton(row, "latest", view))));
    updateChildren(getElement("rejections"), rejections, () => rejections.length ? [
      ...rejections.map((rejection) => createElement("p", {}, formatMessage(messages.rejected, rejection))),
      createButton(messages.dismiss, () => this.#session.dismissRejections()),
    ] : []);
  }

  #formatRow(messageKey, row, view = this.#view) {
    return formatMessage(view.messages[messageKey], { number: row.index + 1, outcome: row.entry.text });
  }

  #renderTray({ keypad, goal, messages: trialMessages, unlisted_count: unlistedCount }, rows, typedFaces) {
    const lastRow = this.#correctedRow ?? rows[rows.length - 1];
    const faces = typedFaces.length ? typedFaces : lastRow?.faces ? lastRow.faces.split(" ") : [];
    const typedOutcome = this.#isFaceMode ? "" : field.value;
    const isPending = Boolean(!typedFaces.length && lastRow?.isPending);
    updateChildren(getElement("tray-dice"), [faces, typedOutcome, lastRow?.entry.text], () => {
      const createDie = (content, className = "") => createElement("span", { className: `die ${className}` }, content);
      if (typedOutcome) return [createDie(typedOutcome, "empty")];
      if (!faces.length) return [lastRow ? createDie(lastRow.entry.text) : createDie("?", "empty")];
      if (keypad.dice.length > MAX_TRAY_DICE) return [createDie(`${faces.length} / ${keypad.dice.length}`)];
      return keypad.dice.map((kind, index) =>
        index < faces.length ? createDie(createFace(keypad.die_kinds[kind], faces[index])) : createDie("", "empty"));
    });
    getElement("tray-dice").classList.toggle("many", faces.length > 0 && keypad.dice.length > 4);
    getElement("tray-dice").classList.toggle("pending", isPending);
    getElement("tray").classList.toggle("correcting", Boolean(this.#correctedRow));
    getElement("tray-caption").textContent = lastRow
      ? this.#formatRow(this.#correctedRow ? "correcting" : "trial", lastRow)
      : trialMessages.prompt;
    getElement("correction-buttons").hidden = !this.#correctedRow;
    getElement("progress-row").hidden = Boolean(this.#correctedRow);
    const count = unlistedCount + rows.length;
    Object.assign(getElement("progress"), { max: goal, value: count });
    const progress = formatMessage(messages.progress, { count, goal });
    getElement("progress-text").textContent = count < goal ? progress : `${messages.goal_reached} · ${progress}`;
  }

  #renderKeypad(keypad, isFaceMode, dieIndex) {
    const kind = isFaceMode ? keypad.die_kinds[keypad.dice[dieIndex]] : null;
    const values = kind ? kind.values : keypad.outcomes;
    const hasMinus = kind ? keypad.has_negative_faces : keypad.has_negative_outcomes;
    const keyCount = values?.length ?? 12;
    const columnCount = keyCount <= 4 ? keyCount : !values || keyCount <= 9 ? 3 : keyCount <= 16 ? 4 : 5;
    getElement("entry-form").classList.toggle("has-value-keys", Boolean(values));
    getElement("keypad").style.setProperty("--columns", columnCount);
    getElement("keypad").style.setProperty("--rows", Math.ceil(keyCount / columnCount));
    updateChildren(getElement("keypad"), [values, kind, hasMinus], () => {
      const createKey = (content, onclick, label, className = "") =>
        createButton(content, onclick, label, { className: `key ${className}` });
      if (values) {
        return values.map((value) =>
          createKey(createFace(kind, value), () => this.#pressValue(value), kind?.names[value] ?? value));
      }
      const createCharacterKey = (text, label) => createKey(text, () => this.#typeText(text), label);
      return [
        ...Array.from("123456789", (digit) => createCharacterKey(digit)),
        createKey("⌫", () => this.#typeText("", 1), messages.backspace),
        createCharacterKey("0"),
        ...(hasMinus ? [createCharacterKey("−", messages.minus)] : []),
        createKey(messages.enter, () => this.#typeText(" "), "", hasMinus ? "primary wide" : "primary"),
      ];
    });
  }

  #setMode(isFaceMode) {
    writeValue(`faces:${this.#view.title}`, isFaceMode);
    field.value = "";
    this.renderEntry();
  }

  #handleKey(event) {
    if (event.target.matches("#questions input") || event.altKey || getElement("entry-card").hidden) return;
    const shortcut = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
    const isBackspaceOnEmptyField = event.key === "Backspace" && !field.value;
    if (shortcut === "d") {
      this.#setMode(!this.#isFaceMode);
    } else if (event.key === "Escape") {
      this.selectRow(null);
    } else if ((shortcut === "z" && !event.shiftKey) || isBackspaceOnEmptyField) {
      if (!event.repeat) this.#undoInput();
    } else {
      if (!shortcut && /^([\d+-]|Backspace)$/.test(event.key)) field.focus({ preventScroll: true });
      return;
    }
    event.preventDefault();
  }

  #typeText(text, deletedLength = 0) {
    field.value = field.value.slice(0, field.value.length - deletedLength) + text;
    this.#consumeInput();
  }

  #pressValue(value) {
    field.value = this.#isFaceMode ? [...this.#splitFaces().faces, value, ""].join(" ") : `${value},`;
    this.#consumeInput();
  }

  #pressEnter() {
    this.#typeText(",");
    if (field.value) this.#submitEntry(field.value); // an incomplete roll, which the server explains
    field.value = "";
    this.renderEntry();
  }

  /** Returns the complete face values in the field, and the unterminated text after them. */
  #splitFaces() {
    const { has_single_digit_faces: isSingleDigit, has_negative_faces: hasMinus } = this.#view.keypad;
    const text = field.value.replace(hasMinus ? /[,;+()[\]]/g : /[,;+()[\]−-]/g, " ");
    const faces = (isSingleDigit ? text.replace(/\d/g, "$& ") : text).split(/\s+/);
    const remainder = faces.pop();
    return { faces: faces.filter(Boolean), remainder };
  }

  /** Submits each complete roll in the field. */
  #consumeInput() {
    if (this.#isFaceMode) {
      const { faces, remainder } = this.#splitFaces();
      const diceCount = this.#view.keypad.dice.length;
      if (!faces.length || faces.length >= diceCount) {
        while (faces.length >= diceCount) this.#submitEntry(faces.splice(0, diceCount).join(" "));
        field.value = [...faces, remainder].join(" ");
      }
    } else {
      if (field.value === "+" && this.#reopenableRow) this.#reopenRow(this.#reopenableRow);
      const text = field.value.replace(/[([]/g, "").replace(/\s*\+\s*/g, "+");
      const parts = text.split(/[\s,;)\]]+/);
      const remainder = parts.pop();
      const rolls = parts.filter(Boolean);
      const canReopen = rolls.length > 0 && !this.#correctedRow && /\d $/.test(text);
      if (field.value !== remainder) field.value = remainder;
      rolls.forEach((roll) => this.#submitEntry(roll));
      this.#reopenableRow = canReopen ? this.#session.rows.pop() : null;
    }
    this.renderEntry();
  }

  #reopenRow(row) {
    const lastRow = this.#session.rows.pop();
    field.value = `${row.entry.text}+`;
    if (lastRow?.index === row.index) this.#session.replaceRoll(lastRow);
    else this.#session.retractRejection(row.entry.text); // "1" is no sum of two dice, but starts "1 + 4"
  }

  #submitEntry(text) {
    const row = this.#correctedRow;
    const entry = { text: text.replace(/[\ud800-\udfff,]/g, " ").trim() || "?", is_faces: this.#isFaceMode };
    this.#correctedRow = null;
    if (row) this.#session.replaceRoll(row, entry);
    else this.#session.appendRoll(entry);
    announceText(this.#formatRow("trial", { index: (row ?? this.#session.rows.pop()).index, entry }));
  }

  /** Clears half-typed input, or else ends the correction, or else deletes the last roll. */
  #undoInput() {
    const lastRow = this.#session.rows.pop();
    if (field.value) field.value = "";
    else if (this.#correctedRow) this.#correctedRow = null;
    else if (lastRow) this.#deleteRow(lastRow);
    this.renderEntry();
  }

  #deleteRow(row) {
    this.#correctedRow = null;
    this.#reopenableRow = null;
    this.#session.replaceRoll(row);
    announceText(this.#formatRow("deleted", row));
  }
}
