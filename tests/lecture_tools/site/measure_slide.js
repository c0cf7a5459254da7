// What the present step of a deck shows, and what is wrong with its slide.
() => {
  const SMALLEST = 22; // pixels, on a screen of 1280×720
  const slide = Reveal.getCurrentSlide(), content = slide.querySelector(".content");
  const all = (selector) => [...content.querySelectorAll(selector)];
  const room = content.getBoundingClientRect(), frame = content.parentNode.getBoundingClientRect();
  const problems = [];

  const parts = all(".cell > :not(.side-by-side .plot), label, mjx-container > svg, code");
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const tall = Math.max(...boxes.map((box) => Math.max(box.bottom - frame.bottom, frame.top - box.top)));
  const wide = Math.max(...boxes.map((box) => Math.max(box.right - room.right, room.left - box.left)));
  if (tall > 1) problems.push(`${Math.round(tall)} px too tall`);
  if (wide > 1) problems.push(`${Math.round(wide)} px too wide`);

  for (const picture of all(".side-by-side .plot")) {
    const box = picture.getBoundingClientRect();
    if (box.left < room.right || box.right > frame.right) problems.push("a picture too wide for its side");
  }

  const hasText = (part) => [...part.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const sizes = all(":not(mjx-container *, style, sub, sup)").filter(hasText).map((part) => getComputedStyle(part).fontSize);
  const smallest = Math.min(...sizes.map(parseFloat));
  if (smallest < SMALLEST) problems.push(`text of ${smallest} px`);

  for (const formula of all(".math.inline")) {
    const after = formula.nextSibling, mark = new Range();
    if (!/^[.,;:?!)]/.test(after?.data ?? "")) continue;
    mark.setStart(after, 0);
    mark.setEnd(after, 1);
    if (mark.getBoundingClientRect().left < formula.getBoundingClientRect().left) problems.push("a line starts with punctuation");
  }

  // A figure has its title. A formula, a table and code need words.
  const isSentence = (part) => [...part.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /\w{2}/.test(node.data));
  const words = all("p, li").some(isSentence), headed = slide.querySelector("h1, h2:not(.running)");
  if (!slide.querySelector("h1, h2").textContent.trim()) problems.push("no heading");
  if (!words && all("mjx-container[display]").length) problems.push("a formula with no sentence");
  else if (!words && !headed && !all(".plot").length) problems.push("a table or code with no sentence");

  const visible = all(".cell > *").filter((part) => part.checkVisibility({ visibilityProperty: true }) && part.offsetHeight);
  return {
    number: Reveal.getIndices().h + 1,
    cells: [...new Set(all(".cell").map((cell) => Number(cell.dataset.cell)))],
    shown: visible.map((part) => ({ cell: Number(part.parentNode.dataset.cell), code: part.matches(".code") })),
    problems,
  };
}
