// The questions of "Try first, then check". The server diagnoses each answer.

import { createButton, createElement, formatMessage, getElement, messages } from "./dom.js";
import { describeError } from "./session.js";

const forms = new Map(); // by quantity, so that a half-typed answer survives an update

function createForm({ quantity, name, give_up: giveUpLabel }, session) {
  const input = createElement("input", { id: `answer-${quantity}`, autocomplete: "off", maxLength: 40, required: true });
  const diagnosis = createElement("p", { className: "error" });
  diagnosis.setAttribute("role", "status");

  async function sendAnswer(answer) {
    getElement("check-status").textContent = diagnosis.textContent = "";
    try {
      const { message, is_revealed: isRevealed } = await session.checkAnswer(quantity, answer);
      if (!isRevealed) diagnosis.textContent = message;
      else if (message) {
        getElement("check-status").textContent = formatMessage(messages.labeled_value, { name, value: message });
      }
    } catch (error) {
      diagnosis.textContent = describeError(error);
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    sendAnswer(input.value);
  }

  return createElement("form", { onsubmit },
    createElement("label", { htmlFor: input.id }, name), input, createElement("button", {}, messages.check),
    diagnosis, createButton(giveUpLabel, () => sendAnswer(null), "", { className: "link" }));
}

export function renderQuestions(questions, session) {
  for (const [quantity, form] of forms) {
    if (!questions.some((question) => question.quantity === quantity)) {
      form.remove();
      forms.delete(quantity);
    }
  }
  const container = getElement("questions");
  questions.forEach((question, index) => {
    if (forms.has(question.quantity)) return;
    forms.set(question.quantity, createForm(question, session));
    container.insertBefore(forms.get(question.quantity), container.children[index] ?? null);
    getElement("check-status").textContent = "";
  });
  getElement("self-check").hidden = !questions.length && !getElement("check-status").textContent;
}
