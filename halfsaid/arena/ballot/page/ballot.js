// The ballot, a page that works as a lone file. It asks which picture each clue is for, keeps the
// answers in the browser, and gives them out as CSV. ballot.html includes this, and the questions.

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);
const { ballot, questions, pictures, asksGood } = JSON.parse(byId("data").textContent);
const table = byId("table");
// Narrower than this, in pixels, a picture cannot be made out, and the table scrolls instead.
const LEAST_WIDTH = 95;
const GAP = 10;

// For each question answered: the picture's number from 1, the seconds taken and, once the second
// question is answered, `good`: the numbers of the pictures that the clue is good for.
const answers = recall();
const whole = answers.filter((answer) => !asksGood || answer.good).length;
let at = Math.min(whole, questions.length - 1);
// Whether the vote is cast, and the second question is on show.
let isTicking = false;
let shownAt = 0;
let shape = 2 / 3;

// A browser may refuse storage to a local file. The ballot then lasts as long as its tab.
function recall() {
  try {
    return JSON.parse(localStorage.getItem(ballot)) || [];
  } catch {
    return [];
  }
}

function remember() {
  try {
    localStorage.setItem(ballot, JSON.stringify(answers));
  } catch {
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

function show(screen) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== screen;
  byId(screen).querySelector("h1").focus();
}

function card(picture, place) {
  const made = byId("card").content.cloneNode(true);
  const [input, image, mark, closer] = made.querySelectorAll("input, img, .mark, .closer");
  const isOwn = questions[at].own.includes(place);
  input.value = place + 1;
  input.disabled = isOwn;
  if (isTicking) input.type = "checkbox";
  input.checked = isTicking
    ? answers[at].good?.includes(place + 1)
    : answers[at]?.picture === place + 1;
  image.src = pictures[picture];
  image.alt = `Picture ${place + 1}`;
  mark.textContent = isOwn ? "Yours" : place + 1;
  closer.hidden = isOwn;
  closer.setAttribute("aria-label", `Look closer at picture ${place + 1}`);
  closer.onclick = () => {
    byId("zoom").querySelector("img").src = image.src;
    byId("zoom").showModal();
  };
  return made;
}

// As many columns as make the pictures largest with all of them in sight.
function layOut() {
  if (byId("asking").hidden) return;
  const count = table.children.length;
  // Less a little, since the sizes that the browser gives are rounded.
  const [across, down] = [table.offsetWidth - 1, table.offsetHeight - 1];
  let best = { width: 0 };
  for (let columns = 1; columns <= count; columns++) {
    const rows = Math.ceil(count / columns);
    const width = Math.min(across / columns - GAP, (down / rows - GAP) * shape);
    if (width > best.width) best = { columns, width };
  }
  if (best.width < LEAST_WIDTH) {
    const columns = Math.max(1, Math.min(count, Math.floor(across / (LEAST_WIDTH + GAP))));
    best = { columns, width: LEAST_WIDTH };
  }
  table.style.setProperty("--columns", best.columns);
  table.style.setProperty("--width", `${Math.floor(best.width) + GAP}px`);
  table.style.setProperty("--height", `${Math.floor(best.width / shape) + GAP}px`);
}

function ask() {
  byId("count").textContent = `Clue ${at + 1} of ${questions.length}`;
  byId("progress").value = at;
  byId("clue").textContent = questions[at].clue;
  table.replaceChildren(...questions[at].pictures.map(card));
  table.setAttribute("role", isTicking ? "group" : "radiogroup");
  byId("task").hidden = !asksGood;
  byId("task").textContent = isTicking
    ? "Which pictures is it a good clue for? Tick any, or none."
    : "Which picture was the storyteller's?";
  byId("back").disabled = at === 0 && !isTicking;
  byId("next").disabled = !answers[at];
  const isLast = at + 1 === questions.length && (isTicking || !asksGood);
  byId("next").textContent = isLast ? "Finish" : "Next";
  byId("pause").disabled = !answers.length;
  show("asking");
  layOut();
  table.scrollTop = 0;
  shownAt = performance.now();
}

function pick(picture) {
  const seconds = (answers[at]?.seconds ?? 0) + (performance.now() - shownAt) / 1000;
  answers[at] = { ...answers[at], picture, seconds };
  shownAt = performance.now();
  remember();
  byId("next").disabled = byId("pause").disabled = false;
}

function tick() {
  answers[at].good = [...table.querySelectorAll("input:checked")].map((box) => Number(box.value));
  remember();
}

function finish() {
  const rows = answers.map(({ picture, seconds, good }, question) => {
    const goodFor = good ? good.join(" ") || "none" : "";
    return [ballot, ballot, question + 1, picture, seconds.toFixed(1), goodFor].join(",");
  });
  const text = ["rater,ballot,question,picture,seconds,good_for", ...rows, ""].join("\n");
  byId("answered").textContent = `You have answered ${answers.length} of ${questions.length}.`;
  byId("answers").value = text;
  byId("save").href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  byId("save").download = `${ballot}.csv`;
  byId("copied").textContent = "";
  show("done");
}

function forward() {
  // To go on with nothing ticked is an answer too.
  if (isTicking) tick();
  if (asksGood && !isTicking) isTicking = true;
  else if (at + 1 === questions.length) return finish();
  else [at, isTicking] = [at + 1, false];
  ask();
}

function back() {
  [at, isTicking] = isTicking ? [at, false] : [at - 1, asksGood];
  ask();
}

table.onchange = (event) => (isTicking ? tick() : pick(Number(event.target.value)));
// Pictures of any other shape than the usual are shown whole within it.
table.addEventListener(
  "load",
  () => {
    const loaded = [...table.querySelectorAll("img")].filter((image) => image.naturalWidth);
    const shapes = loaded.map((image) => image.naturalWidth / image.naturalHeight);
    shape = shapes.sort((a, b) => a - b)[shapes.length >> 1] || shape;
    layOut();
  },
  true,
);
window.onresize = layOut;
byId("start").onclick = byId("resume").onclick = ask;
byId("back").onclick = back;
byId("next").onclick = forward;
byId("pause").onclick = finish;
byId("zoom").onclick = () => byId("zoom").close();
byId("copy").onclick = () => {
  byId("answers").select();
  // The newer clipboard call is refused to a page that is served without https.
  byId("copied").textContent = document.execCommand("copy") ? "Copied." : "Copy it by hand.";
};
document.onkeydown = (event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (!isPlain || byId("asking").hidden || byId("zoom").open) return;
  const isOnButton = event.target instanceof Element && event.target.closest("button");
  if (event.key === "Enter" && !isOnButton) byId("next").click();
  const input = table.querySelectorAll("input")[Number(event.key) - 1];
  input?.focus();
  input?.click();
};

byId("no-script").hidden = true;
byId("start").hidden = false;
if (whole === questions.length) finish();
else if (answers.length) ask();
