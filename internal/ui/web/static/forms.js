// This file sends the forms, and previews what they would do.
"use strict";

function asBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

// encode gives a chosen file as two fields: its content in base64, and its name.
async function encode(form, submitter) {
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form, submitter)) {
    if (typeof value === "string") {
      body.append(name, value);
    } else if (value.name) {
      body.append(name, await asBase64(value));
      body.append(`${name} name`, value.name);
    }
  }
  return body;
}

async function post(address, form, submitter) {
  try {
    const response = await fetch(address, { method: "POST", body: await encode(form, submitter) });
    return await response.json();
  } catch {
    return { error: document.body.dataset.noAnswer };
  }
}

async function submit(form, submitter) {
  if (leaving || form.ariaBusy || root.classList.contains("settling")) return;
  settle();
  form.ariaBusy = "true";
  const reply = await post(submitter?.getAttribute("formaction") ?? form.action, form, submitter);
  if (!reply.error && !reply.stay) {
    forget(form);
    return leave(reply.next || form.dataset.then, reply);
  }
  form.ariaBusy = null;
  if (reply.seen) {
    form.elements.seen.value = reply.seen;
    keep(form);
  }
  const slot = $("[data-slot]", form);
  if (slot) slot.innerHTML = reply.html ?? "";
  const place = $(".problem[role]", form);
  if (place) place.textContent = reply.error ?? "";
  else if (reply.error) toast(reply.error, { tone: "bad" });
  (reply.html ? slot : place)?.scrollIntoView({ block: "nearest" });
  dispatchEvent(new Event("workspacechange"));
}

// watchCard shows what the editor's text would do, a moment after it or the workspace has changed.
function watchCard(form) {
  const text = form.elements.text;
  const typed = () => `${form.elements.card.value}\n${text.value}`;
  let timer;
  let shown;
  async function preview() {
    const asked = typed();
    const reply = await post(form.dataset.preview, form);
    if (asked !== typed()) return;
    if (reply.html && reply.html !== shown) $("#impact").innerHTML = reply.html;
    if (reply.error) $(".problem[role]", form).textContent = reply.error;
    shown = reply.html;
    $("#impact").ariaBusy = null;
  }
  form.addEventListener("input", ({ target }) => {
    if (target !== text && !text.value) return; // a new card's name is typed before its facts
    $("#impact").ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(preview, 200);
  });
  addEventListener("workspacechange", () => text.value && preview());
  if (text.value !== text.defaultValue) text.dispatchEvent(new Event("input", { bubbles: true }));
  placeCursor(form, text);
}

// placeCursor selects what the person came to change: a line, or the disputed words. For a gap it begins a new fact.
function placeCursor(form, text) {
  const line = Number(form.dataset.line);
  const quote = $("[data-quote]")?.textContent;
  if ("appends" in form.dataset) {
    if (text.value === text.defaultValue) text.value = `${text.value.trimEnd()}\n- `.trimStart();
    text.setSelectionRange(text.value.length, text.value.length);
  } else if (line > 0) {
    const lines = text.value.split("\n");
    const end = lines.slice(0, line).join("\n").length;
    text.setSelectionRange(end - (lines[line - 1] ?? "").length, end);
  } else if (quote && text.value.includes(quote)) {
    const at = text.value.indexOf(quote);
    text.setSelectionRange(at, at + quote.length);
  }
}

// tellRoom counts a note's limit, which is in bytes, in characters like those typed so far.
function tellRoom(note) {
  const bytes = new Blob([note.value]).size;
  const limit = Number(note.dataset.maxBytes);
  const characters = Math.ceil((Math.abs(limit - bytes) * note.value.length) / Math.max(bytes, 1));
  const hint = note.nextElementSibling;
  const phrase = bytes > limit ? hint.dataset.excess : hint.dataset.room;
  hint.textContent = bytes > limit / 2 ? phrase.replace("%s", characters) : "";
  note.setCustomValidity(bytes > limit ? hint.textContent : "");
}

addEventListener("input", ({ target }) => {
  if (target.form?.dataset.keeps) keep(target.form);
  if (target.form?.id === "extract") $("[data-slot]", target.form).replaceChildren(); // that estimate was for another source
  if (target.dataset.maxBytes) tellRoom(target);
  if (target.id === "budget") {
    const budget = target.valueAsNumber;
    $("#low-budget").hidden = !(budget > 0 && budget < Number(target.dataset.estimate));
  }
});

addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  submit(event.target, event.submitter);
});

addEventListener("click", ({ target }) => {
  if (!target.closest("[data-discards]")) return;
  forget(target.closest("form"));
  leave();
});

addEventListener("beforeunload", (event) => {
  if ($("form[data-unkept]") && !leaving) event.preventDefault();
});

addEventListener("DOMContentLoaded", () => {
  $$("form[data-keeps]").forEach(restore);
  if ($("#editor")) watchCard($("#editor"));
});
