// State that outlasts a reload. It is written at once, since a page may be closed at any time.

import { alertOf } from "./dom.js";

export function load<T>(key: string, fallback: T): T {
  try {
    return { ...fallback, ...JSON.parse(localStorage.getItem(`derakht.${key}`) ?? "{}") };
  } catch {
    return fallback;
  }
}

export function save(key: string, state: object): void {
  try {
    localStorage.setItem(`derakht.${key}`, JSON.stringify(state));
  } catch {
    warnOfNoStorage();
  }
}

export function warnOfNoStorage(): void {
  alertOf("The browser lets this page store no more, so a reload will lose your latest work.");
}

/** Without this, a tab that was left open would write its old state over another's. */
export function onChangeElsewhere(key: string, reload: () => void): void {
  addEventListener("storage", (event) => event.key === `derakht.${key}` && reload());
}
