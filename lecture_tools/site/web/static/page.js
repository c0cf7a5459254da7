// Paper is white and cannot be clicked, so the folded answers open for it. Folded drawing code stays out.
{
  const page = document.documentElement.dataset;
  let opened = [];
  let themeOnScreen;
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll("article details:not([open], .tag_hide-input > *)")];
    opened.forEach((fold) => (fold.open = true));
    themeOnScreen = page.theme;
    page.theme = "light";
  });
  addEventListener("afterprint", () => {
    opened.forEach((fold) => (fold.open = false));
    page.theme = themeOnScreen;
  });
}

// On a phone the contents cover the page, and the theme leaves them open after a link within the page.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("dialog a[href^='#']");
  if (!link) return;
  const contents = link.closest("dialog");
  // On closing, the theme moves the focus to its button, which would interrupt the scrolling.
  const section = document.getElementById(decodeURIComponent(link.hash.slice(1)));
  contents.addEventListener("close", () => section?.scrollIntoView({ behavior: "instant" }), { once: true });
  contents.close();
});

// On a phone, a figure is either whole, or large enough to read and scrolls sideways. See site.css.
addEventListener("DOMContentLoaded", () => {
  const WIDEST_SINGLE_PANEL = 720; // pixels
  const WIDEST_READABLE_WHOLE = 520; // Enlarging it would change nothing.
  for (const plot of document.querySelectorAll("article .plot")) {
    const width = parseFloat(plot.style.getPropertyValue("--width"));
    if (width <= WIDEST_READABLE_WHOLE) continue;
    const button = Object.assign(document.createElement("button"), { className: "plot-size" });
    const enlarge = (isLarge) => {
      plot.classList.toggle("enlarged", isLarge);
      button.textContent = isLarge ? "Swipe the figure sideways, or tap here to see all of it" : "Enlarge the figure";
    };
    // A slider's picture begins whole, since the part that changes could be out of sight.
    enlarge(width > WIDEST_SINGLE_PANEL && !plot.matches(".sliders + .plot"));
    button.addEventListener("click", () => enlarge(!plot.classList.contains("enlarged")));
    plot.after(button);
  }
});

// A formula shrinks to fit the screen, but only while it can be read. Then it scrolls sideways: see site.css.
addEventListener("DOMContentLoaded", () => {
  const SMALLEST_SCALE = 0.75;
  const LONG = 28; // in ex: a phone's line may be too short for it
  const limitShrinking = () => {
    for (const formula of article.querySelectorAll("mjx-container > svg[width$='ex']")) {
      const width = parseFloat(formula.getAttribute("width"));
      formula.style.minWidth = `${SMALLEST_SCALE * width}ex`;
      formula.parentElement.classList.toggle("long", width > LONG);
    }
  };
  const article = document.querySelector("article") ?? document.body;
  limitShrinking();
  // MathJax works later, and again for each problem and each search.
  new MutationObserver(limitShrinking).observe(article, { childList: true, subtree: true });
});

// The label of folded code is its first comment, which quotes names in backticks. myst-nb takes only plain text.
addEventListener("DOMContentLoaded", () => {
  for (const label of document.querySelectorAll(".tag_hide-input summary :is(.collapsed, .expanded)")) {
    const pieces = label.textContent.split(/`([^`]+)`/); // Every second piece is a name.
    const asCode = (name) => Object.assign(document.createElement("code"), { className: "literal", textContent: name });
    label.replaceChildren(...pieces.map((piece, index) => (index % 2 ? asCode(piece) : piece)));
  }
});

// myst-nb gives all its folds one name, which a screen reader would say instead of their labels.
addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("article summary[aria-label]").forEach((label) => label.removeAttribute("aria-label"));
});
