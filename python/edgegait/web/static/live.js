// The screen for aiming the camera.

import { $, element, showList } from "./dom.js";
import { door } from "./door.js";
import { viewer } from "./viewer.js";
import { count, sentence, when, who } from "./words.js";

const ENOUGH_TRIES = 2;

viewer.onPicture(({ advice, usable }) => {
  const notices = advice.length ? advice.map((phrase) => ["warn", phrase]) : verdict(usable);
  showList($("advice"), notices, ([kind, phrase]) => element("p", { className: `notice ${kind}` }, sentence(phrase)));
  showFacts();
});
door.onStatus(showFacts);

// With nothing to advise, the owner still needs to know when to stop walking up.
function verdict(usable) {
  if (!usable.length) return [];
  const good = usable.length - 1 - usable.lastIndexOf(false); // in a row
  if (good >= ENOUGH_TRIES) return [["good", `the aim is good: the last ${good} visits each gave a usable walk`]];
  return [good ? ["", "that was a usable walk: try once more"] : ["warn", "that was no usable walk: try again"]];
}

function showFacts() {
  const { camera, status } = door;
  const visit = status?.last_visit;
  const size = camera?.arriving && camera.size;
  const inView = size && viewer.seen?.people.length;
  const facts = camera && [
    ["In view", inView ? count(inView, "person", "people") : "Nobody"],
    ["Last visit", visit ? `, ${when(visit.time)}` : "None yet", visit],
    ["Picture", size ? `${size.join(" × ")}, ${Math.round(camera.fps)} frames a second` : "None"],
    ["Calibrated", camera.calibrated ? "Yes" : "No"],
    ["Enrolled", count(status.enrolled, "person", "people")],
  ];
  showList($("facts"), facts ?? [], ([term, value, visitor]) =>
    element("div", {}, element("dt", {}, term), element("dd", {}, ...(visitor ? who(visitor) : []), value)),
  );
}

export const open = () => viewer.start();
