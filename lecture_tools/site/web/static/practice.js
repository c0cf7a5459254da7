// The practice page. It does what lecture_engine/problems/session.py does in a notebook, with the same words.
const PROBLEMS = {}; // By lesson. Each script in problems/ adds its own.
const RULES = JSON.parse(document.getElementById("practice-area").dataset.rules);

// Gives {value} or {hint}, step for step as lecture_engine/problems/typed_answer.py does.
function readNumber(typed) {
  const { patterns, hints } = RULES;
  if (!typed.trim()) return { hint: hints.empty };
  const found = typed.replace(new RegExp(patterns.minus, "g"), "-").match(patterns.number);
  if (!found) return { hint: hints.unreadable };
  const above = found[1];
  const below = found[2] ?? (found[3] ? "100" : "1");
  if (above.match(patterns.ambiguous) || below.match(patterns.ambiguous)) return { hint: hints.ambiguous };
  const [numerator, denominator] = [above, below].map((text) => Number(text.replace(",", ".")));
  if (denominator === 0) return { hint: hints.zero };
  if (!Number.isFinite(numerator / denominator)) return { hint: hints.unreadable };
  return { value: numerator / denominator };
}

// `given` is what was typed, or the position of the chosen option. The message is HTML.
function judge(part, given) {
  const { words } = RULES;
  const { value, hint } = readNumber(given);
  if (hint) return { state: "hint", message: part.options ? words["no choice"] : hint };
  // Text that was read as a number holds nothing that HTML would act on.
  const repeated = part.options ? `“${part.options[value]}”` : given.trim();
  const matches = ([center, tolerance]) => Math.abs(value - center) <= tolerance;
  if (matches(part.answer)) return { state: "right", message: `${repeated} ${words.right}` };
  const cause = part.mistakes.find(([wrong]) => matches(wrong))?.[1] ?? words["unknown cause"];
  return { state: "wrong", message: `${repeated} ${words.wrong} ${cause}` };
}

// `selected` says which lines of the rubric the learner has awarded to their own answer.
function judgeWritten(part, selected) {
  const total = (lines) => lines.reduce((sum, [points]) => sum + points, 0);
  const [earned, points] = [total(part.rubric.filter((_, n) => selected[n])), total(part.rubric)];
  if (earned === points) return { state: "right", message: RULES.words["all points"] };
  const message = RULES.words["some points"].replace("{earned}", earned).replace("{points}", points);
  return { state: "wrong", message };
}

{
  const element = (name) => document.getElementById(`practice-${name}`);
  const form = element("problem");
  const boxes = [...element("lessons").querySelectorAll("input")];
  const unseen = new Map(); // For each kind, the draws that have not been shown yet.
  const repeated = new Set(); // The kinds that are coming back after a miss.
  let kinds = [], waiting = [], kind, problem, outcome;

  // The tab keeps the score and the problem, since a phone reloads a page that was out of sight for a while.
  const storage = (action) => {
    try {
      return action(sessionStorage);
    } catch {
      return null; // The reader has forbidden storage. Practice works without it.
    }
  };
  const saved = storage((store) => JSON.parse(store.getItem(location.pathname))) ?? {};
  let { tried = 0, solved = 0 } = saved;

  const save = () => {
    const state = { tried, solved, outcome, title: kind.title, draw: kind.draws.indexOf(problem) };
    storage((store) => store.setItem(location.pathname, JSON.stringify(state)));
  };

  const showScore = () => {
    if (tried) element("score").textContent = `Right at the first try: ${solved} of ${tried}`;
  };

  // What a button has just shown may be above or below the screen. A long text is read from its top.
  const bringIntoView = (place) =>
    place.scrollIntoView({ block: place.offsetHeight > innerHeight / 2 ? "start" : "nearest" });

  const shuffled = (items) =>
    items.map((item) => [Math.random(), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);

  let typesetting = Promise.resolve(); // Until it is done, the page's heights may change.
  const fill = (place, html) => {
    window.MathJax?.typesetClear?.([place]);
    place.innerHTML = html;
    typesetting = typesetting
      .then(() => window.MathJax?.startup?.promise)
      .then(() => window.MathJax?.typesetPromise?.([place]))
      .catch(reportError);
  };

  const partAsHtml = (part, index) => {
    const name = `part${index}`;
    if (part.rubric) {
      const hint = `<p class="verdict" role="status">${RULES.words.write}</p>`;
      return `<div>${part.question}</div><div id="${name}-marking" class="marking"></div>${hint}`;
    }
    const option = (text, n) => `<label><input type="radio" name="${name}" value="${n}"> ${text}</label>`;
    // A phone's keypad for numbers has no minus sign and no slash, so the box asks for text.
    const field = part.options
      ? `<div role="radiogroup" aria-labelledby="${name}-question">${part.options.map(option).join("")}</div>`
      : `<input type="text" name="${name}" aria-labelledby="${name}-question" placeholder="Your answer">`;
    return `<div id="${name}-question">${part.question}</div>${field}<p class="verdict" role="status"></p>`;
  };

  const showProblem = () => {
    fill(element("text"), `<h2>${kind.title}</h2>${problem.statement}${problem.parts.map(partAsHtml).join("")}`);
    fill(element("solution"), "");
    form.hidden = false;
    showScore();
    save();
  };

  const showNext = () => {
    while (waiting.length <= RULES.returnsAfter) {
      const round = shuffled(kinds);
      if (round[0] === waiting.at(-1)) round.reverse();
      waiting.push(...round);
    }
    kind = waiting.shift();
    if (!unseen.get(kind)?.length) unseen.set(kind, shuffled(kind.draws));
    problem = unseen.get(kind).pop();
    outcome = "open";
    showProblem();
  };

  // After a reload. The saved problem may belong to lessons that are not marked now.
  const showSavedOrNext = () => {
    kind = kinds.find(({ title }) => title === saved.title);
    problem = kind?.draws[saved.draw];
    if (!problem) return showNext();
    unseen.set(kind, shuffled(kind.draws.filter((draw) => draw !== problem)));
    outcome = saved.outcome;
    showProblem();
  };

  // Only the first outcome of a problem counts.
  const settle = (result) => {
    if (outcome !== "open") return;
    outcome = result;
    tried += 1;
    if (result === "solved") solved += 1;
    showScore();
    save();
  };

  // The first check of a written part shows the model answer and the rubric, and the next counts the points.
  const checkWritten = (part, index) => {
    const place = document.getElementById(`part${index}-marking`);
    const ticks = [...place.querySelectorAll("input")];
    if (ticks.length) return judgeWritten(part, ticks.map((tick) => tick.checked));
    const lines = part.rubric.map(([, text]) => `<label><input type="checkbox"> <span>${text}</span></label>`);
    fill(place, `<div class="model">${part.model}</div>${lines.join("")}`);
    return { state: "hint", message: RULES.words.mark };
  };

  const checkPart = (part, index) => {
    const { state, message } = part.rubric
      ? checkWritten(part, index)
      : judge(part, form.elements[`part${index}`].value);
    const place = form.querySelectorAll(".verdict")[index];
    place.className = `verdict ${state}`;
    fill(place, message);
    return state;
  };

  // Enter in a box asks about that part. The button asks about the first part that is not yet right.
  const partToLookAt = (states) => {
    const typedIn = states.findIndex((_, index) => document.activeElement.matches(`[type=text][name=part${index}]`));
    if (typedIn >= 0) return typedIn;
    const unfinished = states.findIndex((state) => state !== "right");
    return unfinished >= 0 ? unfinished : states.length - 1;
  };

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const states = problem.parts.map(checkPart);
    if (states.includes("wrong")) settle("missed");
    else if (!states.includes("hint")) settle("solved");
    const index = partToLookAt(states);
    const hasNewRubric = problem.parts[index].rubric && states[index] === "hint";
    const feedback = hasNewRubric ? form.querySelector(`#part${index}-marking`) : form.querySelectorAll(".verdict")[index];
    await typesetting;
    bringIntoView(feedback);
  });

  element("solve").addEventListener("click", async () => {
    settle("missed");
    problem.parts.forEach((part, index) => {
      if (part.rubric && !document.getElementById(`part${index}-marking`).innerHTML) checkPart(part, index);
    });
    // A new tab, since leaving the page would lose the problem.
    const link = `<p>Read more in <a href="${kind.link}" target="_blank">${kind.section}</a>.</p>`;
    fill(element("solution"), problem.solution + link);
    // A problem with only written parts has its solutions below those parts.
    const solution = problem.solution ? element("solution") : form.querySelector(".marking");
    await typesetting;
    bringIntoView(solution);
  });

  element("another").addEventListener("click", async () => {
    if (repeated.has(kind)) {
      repeated.delete(kind); // Only once in a row, or three hard kinds would keep out all others.
    } else if (outcome === "missed" && !waiting.slice(0, RULES.returnsAfter + 1).includes(kind)) {
      waiting.splice(RULES.returnsAfter, 0, kind);
      repeated.add(kind);
    }
    showNext();
    element("text").focus({ preventScroll: true });
    await typesetting;
    element("text").scrollIntoView();
  });

  const load = (lesson) =>
    new Promise((resolve, reject) => {
      if (PROBLEMS[lesson]) return resolve();
      const script = { src: `_static/problems/${lesson}.js`, onload: resolve, onerror: reject };
      document.head.append(Object.assign(document.createElement("script"), script));
    });

  const marked = () => boxes.filter((box) => box.checked).map((box) => box.value);

  const start = async (showFirst) => {
    const lessons = marked();
    const summary = element("lessons").querySelector("span");
    summary.textContent = lessons.join(", ") || "none yet";
    history.replaceState(null, "", `?lessons=${lessons.join(",")}`);
    form.hidden = true;
    try {
      await Promise.all(lessons.map(load));
    } catch {
      summary.textContent += ". The problems could not be loaded; please reload the page.";
      return;
    }
    if (!lessons.length || String(lessons) !== String(marked())) return; // None, or others by now.
    kinds = lessons.flatMap((lesson) => PROBLEMS[lesson]);
    waiting = [];
    showFirst();
  };

  const asked = new URLSearchParams(location.search).get("lessons")?.split(",") ?? [];
  for (const box of boxes) {
    box.checked = asked.includes(box.value);
    box.addEventListener("change", () => start(showNext));
  }
  element("lessons").open = !marked().length;
  addEventListener("load", () => start(showSavedOrNext)); // MathJax is there by then.
}
