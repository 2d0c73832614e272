// The server renders every page. This file adds the keys, the dialogs and the messages, and keeps a page current.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const root = document.documentElement;
if (localStorage.scheme) root.dataset.scheme = localStorage.scheme; // before anything is painted

function switchScheme() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const dark = root.dataset.scheme ? root.dataset.scheme === "dark" : systemIsDark;
  root.dataset.scheme = dark ? "light" : "dark";
  localStorage.scheme = root.dataset.scheme;
}

let toastTimer;
// toast shows a message for a while. One that offers an undo stays for as long as the page does.
function toast(text, { tone = "", undo = "" } = {}) {
  $("#toast span").textContent = text;
  $("#toast").className = text && `shown ${tone}`;
  $("#toast form").hidden = !undo;
  $("#undo").value = undo;
  clearTimeout(toastTimer);
  if (text && !undo) toastTimer = setTimeout(() => toast(""), 4000 + 40 * text.length);
}

let leaving = false;
// leave goes to another page, or loads this one again, and has that page show a message.
function leave(address, { message, undo } = {}) {
  leaving = true;
  if (message) sessionStorage.toast = JSON.stringify({ message, undo });
  if (address) location.assign(address);
  else location.reload();
}

// A second click or key press must not land on whatever has taken the first one's place. So for a moment after an
// action, on this page and the next, no form is sent.
const settlingTime = 1000;
let settlingTimer;
function settle(since = Date.now()) {
  sessionStorage.acted = since;
  const left = since + settlingTime - Date.now();
  root.classList.toggle("settling", left > 0);
  clearTimeout(settlingTimer);
  settlingTimer = setTimeout(() => root.classList.remove("settling"), Math.min(left, settlingTime));
}
settle(Number(sessionStorage.acted ?? 0));

// follow is for a page whose subject has changed. The inbox and an open dialog only say so, since a person is at work.
function follow(fresh) {
  const busy = $("dialog[open], #editor, #row, #proposal, #extract, #delivery");
  if (!busy && ($("main[data-follows]") || fresh.body.dataset.page === "error" && !$("#changed"))) {
    settle();
    leave("", { message: document.body.dataset.followed });
  } else if ($("#changed")) {
    $("#changed").hidden = false;
  }
}

function swapLiveParts(fresh) {
  for (const part of $$("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (!next || next.innerHTML === part.innerHTML) continue;
    const focused = part.contains(document.activeElement) && document.activeElement.id;
    const typed = $$("input[id]", part);
    part.replaceChildren(...next.childNodes);
    for (const { id, value } of typed) {
      const input = document.getElementById(id);
      if (!input) continue;
      input.value = value;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }
    $$("form[data-keeps]", part).forEach(restore);
    if (focused) document.getElementById(focused)?.focus();
  }
}

async function refresh(address) {
  const response = await fetch(address, { headers: { "X-Version": document.body.dataset.version } });
  if (response.status === 403) throw new Error("another server has the port");
  if (response.status === 204) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (leaving || $("form[aria-busy]")) return;
  document.body.dataset.version = fresh.body.dataset.version;
  if ($("main").dataset.state !== $("main", fresh).dataset.state) follow(fresh);
  swapLiveParts(fresh);
  dispatchEvent(new Event("workspacechange"));
}

let pressed = false; // a part that is swapped under the pointer would swallow the click
addEventListener("pointerdown", () => (pressed = true));
for (const end of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(end, () => (pressed = false));

async function keepCurrent() {
  const address = $(".inbox-list [aria-current]")?.href ?? location.href;
  for (;;) {
    await new Promise((wake) => setTimeout(wake, $(".live") ? 500 : 1500));
    if (document.hidden || pressed) continue;
    const answered = await refresh(address).then(() => true, () => false);
    document.body.classList.toggle("disconnected", !answered);
  }
}

addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  if (target.closest("[data-closes]")) target.closest("dialog").close();
  if (target.closest("[data-theme]")) switchScheme();
});

// isTyping reports whether a key belongs to a field, a dialog or the browser, and so is no shortcut.
function isTyping(event) {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const inField = event.target.matches("input, textarea, select") && event.target.checkVisibility();
  return event.isComposing || modified || inField || $("dialog[open]");
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const withControl = event.ctrlKey || event.metaKey;
  // Enter in a field would press the form's first button, which may be one that overwrites.
  if (key === "Enter" && !event.isComposing && target.form?.method === "post" && (withControl || target.matches("input"))) {
    event.preventDefault();
    if (!event.repeat) ($("button.primary", target.form) ?? $("button[data-first]", target.form))?.click();
    return;
  }
  if (isTyping(event)) return;
  const control = $$("[data-key]").find((c) => c.dataset.key === key && !c.closest("[hidden]"));
  if (!control) return;
  if (event.repeat && !control.href) return; // a held key may scroll through the inbox, but must not rule on each item
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});

// A page that the back button restores from the browser's cache is out of date, so it is loaded again.
addEventListener("pageshow", (event) => event.persisted && leave());

addEventListener("DOMContentLoaded", () => {
  const { message, undo } = JSON.parse(sessionStorage.toast ?? "{}");
  delete sessionStorage.toast;
  if (message) toast(message, { undo });
  $(".inbox-list [aria-current]")?.scrollIntoView({ block: "nearest" });
  keepCurrent();
});
