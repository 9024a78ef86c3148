// Numbers, times and the service's messages, as people read them.

import { named } from "./dom.js";

const DIRECTIONS = { arriving: "Came", leaving: "Went out", passing: "Passed by" };
const NEAR_DAYS = { yesterday: -1, today: 0, tomorrow: 1 };

export const count = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

export const metres = (length) => `${length.toFixed(2)}\u00a0m`;

export function day(isoTime) {
  const time = new Date(isoTime);
  for (const [word, days] of Object.entries(NEAR_DAYS)) {
    const near = new Date();
    near.setDate(near.getDate() + days);
    if (time.toDateString() === near.toDateString()) return word;
  }
  const year = time.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return time.toLocaleDateString([], { day: "numeric", month: "short", year });
}

export function when(isoTime) {
  const clock = new Date(isoTime).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  return `${day(isoTime)}, ${clock.replaceAll(/\s/g, "\u00a0")}`;
}

// As nodes and strings, for a heading.
export function who({ name, guess, outcome, people }) {
  const company = people > 1 ? ` and ${count(people - 1, "other")}` : "";
  if (name) return [named(name), company];
  if (guess) return ["Probably ", named(guess), company];
  return [people > 1 ? `${people} people` : outcome === "stranger" ? "A stranger" : "Someone"];
}

export const happening = (visit) => `${DIRECTIONS[visit.direction]} ${when(visit.time)}`;

// For the service's own phrases, which start in lower case. Never for one that may start with a name.
export const sentence = (phrase) => `${phrase[0].toUpperCase()}${phrase.slice(1)}${/[.?]$/.test(phrase) ? "" : "."}`;
