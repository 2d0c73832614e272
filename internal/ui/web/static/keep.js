// This file keeps what is typed into a form until it is saved or discarded.
"use strict";

// A form with data-keeps is stored under that name at each change. Its data-kept fields are stored too: they name
// the version that the text was typed on, so that saving it later still meets a conflict.
//
// Each tab keeps its own text, in sessionStorage. A copy under the tab's name in localStorage outlasts the tab.
// A tab holds a lock of that name while it is open, so that others take over only what a closed tab has left.
sessionStorage.tab ??= crypto.randomUUID();
navigator.locks.request(sessionStorage.tab, { mode: "shared" }, () => new Promise(() => {}));

const storageKey = (form) => `${document.body.dataset.storage} ${form.dataset.keeps}`;
const copyKey = (form) => `${storageKey(form)}\n${sessionStorage.tab}`;
const typedFields = (form) => $$("textarea, input:not([type=hidden], [type=checkbox], [type=file])", form)
  .filter((field) => field.type !== "radio" || field.checked);
const isUntouched = (field) => field.type !== "radio" && field.value === field.defaultValue;

function keep(form) {
  const typed = typedFields(form);
  if (typed.every(isUntouched)) return forget(form);
  const values = [...typed, ...$$("[data-kept], select", form)].map((field) => [field.name, field.value]);
  try {
    sessionStorage.setItem(storageKey(form), JSON.stringify(values));
    localStorage.setItem(copyKey(form), JSON.stringify(values));
    delete form.dataset.unkept;
  } catch {
    form.dataset.unkept = "true"; // the storage is full, so leaving the page asks first
  }
}

function forget(form) {
  sessionStorage.removeItem(storageKey(form));
  localStorage.removeItem(copyKey(form));
}

async function restore(form) {
  const own = sessionStorage.getItem(storageKey(form));
  if (own) return fill(form, own);
  const { held, pending } = await navigator.locks.query();
  const openTabs = [...held, ...pending].map((lock) => lock.name).filter((tab) => tab !== sessionStorage.tab);
  for (const key of Object.keys(localStorage)) {
    const [name, tab] = key.split("\n");
    if (name !== storageKey(form) || openTabs.includes(tab) || !typedFields(form).every(isUntouched)) continue;
    const left = localStorage.getItem(key);
    localStorage.removeItem(key);
    fill(form, left);
  }
}

// fill puts stored values into a form, and has them kept and previewed like any that are typed.
function fill(form, stored) {
  const values = new Map(JSON.parse(stored));
  const differs = (field) => values.has(field.name) && values.get(field.name) !== field.defaultValue;
  const hasChoices = $$("[type=radio]", form).some((choice) => values.has(choice.name));
  if (!hasChoices && !typedFields(form).some(differs)) return forget(form);
  for (const [name, value] of values) {
    const field = form.elements[name];
    if (!field) continue;
    field.value = value;
    if (value && field.matches?.("details input")) field.closest("details").open = true;
  }
  $(".restored", form)?.removeAttribute("hidden");
  for (const field of typedFields(form).filter(differs)) field.dispatchEvent(new Event("input", { bubbles: true }));
}
