// Shows the join form or the team's screen.

import { announceText, createElement, formatMessage, getElement, messages } from "./dom.js";
import { RollEntry } from "./entry.js";
import { renderResults } from "./results.js";
import { renderQuestions } from "./self_check.js";
import { RefusalError, Session, describeError, hasStorageFailed, joinTeam, readValue, writeValue } from "./session.js";

const UNAUTHORIZED = 401;

const normalizeCode = (text) => text.replace(/[\s-]/g, "");
const hasTeam = (code) => /^\d+$/.test(code) && Boolean(readValue(code));

function showJoinScreen(scannedCode) {
  const codeField = getElement("code");
  const nameField = getElement("name");
  getElement("join-screen").hidden = false;
  codeField.value = scannedCode;
  nameField.value = readValue("name") ?? "";
  (scannedCode ? nameField : codeField).focus();
  getElement("join-form").onsubmit = async (event) => {
    event.preventDefault();
    const code = normalizeCode(codeField.value);
    getElement("join-error").textContent = "";
    getElement("join-button").disabled = true;
    try {
      if (!hasTeam(code)) await joinTeam(code, nameField.value);
      writeValue("name", nameField.value);
      showTeamScreen(code);
    } catch (error) {
      getElement("join-error").textContent = describeError(error);
    }
    getElement("join-button").disabled = false;
  };
}

function showTeamScreen(code) {
  writeValue("code", code);
  history.replaceState(null, "", `#${code}`);
  getElement("join-screen").hidden = true;
  getElement("team-screen").hidden = false;
  const session = new Session(code, renderScreen);
  const entry = new RollEntry(session);

  function renderScreen() {
    const { view } = session.record;
    const { results } = view;
    document.title = `${view.name} · Dice Lab`;
    getElement("team-name").textContent = view.name;
    getElement("experiment").textContent = view.title;
    getElement("report").disabled = !results.has_report;
    renderConnection(session);
    entry.renderEntry();
    getElement("results-column").classList.toggle("stale", view.has_stale_results);
    renderQuestions(results.questions, session);
    renderResults(results, session.rows, (row) => entry.createRowButton(row, "row", view));
  }

  getElement("report").onclick = () => downloadReport(session);
  getElement("join-again").onclick = () => {
    session.leaveTeam();
    location.reload();
  };
  addEventListener("resize", renderScreen);
  renderScreen();
}

function renderConnection(session) {
  const { error, pendingOperations } = session;
  const status = error ? "offline" : pendingOperations.length ? "saving" : "saved";
  Object.assign(getElement("status"), { className: status, textContent: messages[status] });
  const isRemoved = error?.status === UNAUTHORIZED;
  const text = !error ? "" : error instanceof RefusalError ? error.message : messages.offline_advice;
  if (getElement("connection-text").textContent !== text) announceText(text || messages[status]);
  const rolls = session.rows.filter((row) => row.isPending).map((row) => row.entry.text).join(", ");
  getElement("connection-notice").hidden = !error;
  getElement("connection-text").textContent = text;
  getElement("unsent").textContent = rolls ? formatMessage(messages.unsent, { rolls }) : "";
  getElement("join-again").hidden = !isRemoved;
  for (const id of ["status", "tray", "entry-card", "report"]) getElement(id).hidden = isRemoved;
  getElement("storage-notice").hidden = !hasStorageFailed();
}

async function downloadReport(session) {
  const status = getElement("report-status");
  status.textContent = messages.report_busy;
  try {
    const href = URL.createObjectURL(await session.fetchReport());
    createElement("a", { href, download: `${session.record.view.name}.pdf` }).click();
    status.textContent = "";
  } catch (error) {
    status.textContent = describeError(error);
  }
}

const scannedCode = normalizeCode(location.hash.slice(1));
const currentCode = scannedCode || readValue("code");
if (hasTeam(currentCode)) showTeamScreen(currentCode);
else showJoinScreen(scannedCode);
addEventListener("hashchange", () => location.reload());
