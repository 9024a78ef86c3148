// One visit, which is where an alert's link leads.

import { peek, refresher } from "./api.js";
import { card } from "./card.js";
import { $, element, tell } from "./dom.js";
import { metres, sentence } from "./words.js";

const GONE = "The door has no such visit. It may have expired, or its person may have been forgotten.";

let loading = null;

async function fetchVisit(id) {
  try {
    return await Promise.all([peek("event", { event: id }), peek("people")]);
  } catch (error) {
    if (["refused", "bad request"].includes(error.code)) return null;
    throw error; // the banner says why, and it is tried again
  }
}

function show(found) {
  loading.stop();
  if (!found) return tell($("visit-outcome"), "warn", GONE);
  const [visit, { people }] = found;
  $("visit-card").replaceChildren(card([visit], visit.guess, people.map((person) => person.name)));
  const facts = [
    visit.reason && [visit.outcome === "unsure" ? "Unsure because" : "Why", sentence(visit.reason)],
    visit.height_m && ["Height", `About ${metres(visit.height_m)}`],
    visit.entrance && ["Entrance", visit.entrance],
  ];
  const row = ([term, value]) => element("div", {}, element("dt", {}, term), element("dd", {}, value));
  $("visit-facts").replaceChildren(...facts.filter(Boolean).map(row));
}

export function open(id) {
  loading = refresher(0, () => fetchVisit(Number(id)), show);
  loading.start();
  return () => {
    loading.stop();
    $("visit-card").replaceChildren();
    $("visit-facts").replaceChildren();
    tell($("visit-outcome"));
  };
}
