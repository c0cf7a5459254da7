// Deals the problems to as few pages as possible, about equally full, each with a line for the name.
// Only the browser knows how high a problem is. It measures anew each time, so a paper may be edited.
addEventListener("load", () => {
  // In pixels. Letter, which is lower than A4, has 252 mm within its margins, but WebKit prints it 3% larger.
  const PAGE_HEIGHT = (244 / 25.4) * 96;
  const nameLine = document.querySelector(".student");
  const blocks = [...document.querySelectorAll("header, .problem")];

  const height = (block) => block.offsetHeight + parseFloat(getComputedStyle(block).marginBottom);
  document.body.style.width = "176mm"; // as on paper, also in a narrow window
  const room = PAGE_HEIGHT - height(nameLine);
  const heights = blocks.map(height);
  document.body.style.width = "";

  // best[n] is the best way to lay out the first n blocks. Each page costs more than any empty space.
  const best = [{ cost: 0, pages: [] }];
  for (let end = 1; end <= blocks.length; end++) {
    best[end] = { cost: Infinity };
    let used = 0;
    for (let start = end - 1; start >= 0; start--) {
      used += heights[start];
      if (used > room && start < end - 1) break;
      const cost = best[start].cost + blocks.length + (1 - used / room) ** 2;
      if (cost < best[end].cost) best[end] = { cost, pages: [...best[start].pages, blocks.slice(start, end)] };
    }
  }

  nameLine.remove();
  const { pages } = best.at(-1);
  for (const [index, content] of pages.entries()) {
    const page = Object.assign(document.createElement("div"), { className: "page" });
    page.append(nameLine.cloneNode(true), ...content);
    // Only Chromium can print a page's number in its margin.
    page.querySelector(".student small").append(document.createElement("br"), `page ${index + 1} of ${pages.length}`);
    document.body.append(page);
  }
});
