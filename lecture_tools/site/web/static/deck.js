// The browser's own Print makes the PDF, so reveal.js's layout for it is not wanted.
if (location.search.includes("print-pdf")) history.replaceState(null, "", location.pathname + location.hash);

Reveal.initialize({
  width: 1280, height: 720, margin: 0, maxScale: 4, center: false, hash: true,
  hashOneBasedIndex: !location.search.includes("receiver"), // The speaker view counts from 0.
  controls: false, transition: "none", backgroundTransition: "none", scrollActivationWidth: null,
  plugins: [RevealNotes],
});

// A slider's picture is larger beside the text than below it, unless it is wide. See deck.css.
const WIDEST_BESIDE_TEXT = 830; // pixels
for (const plot of document.querySelectorAll("section > .frame .sliders + .plot")) {
  const frame = plot.closest(".frame");
  const width = plot.style.getPropertyValue("--width");
  const wideParts = frame.querySelectorAll(".plot, img:not(.plot img), pre, table, div.math");
  if (parseFloat(width) <= WIDEST_BESIDE_TEXT && wideParts.length === 1) {
    frame.classList.add("side-by-side");
    frame.style.setProperty("--width", width);
  }
}

window.MathJax = {
  startup: {
    // The speaker's window lacks the style that hides a formula's copy for screen readers.
    pageReady: () => MathJax.startup.defaultPageReady().then(() => {
      document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
      return document.fonts.ready.then(shrinkToFit).then(shrinkHandoutPages);
    }),
  },
};

// In a lesson without slide types, nobody has seen to it that each cell fits on a slide.
function shrinkToFit() {
  for (const slide of document.querySelectorAll(".shrink-to-fit section")) {
    const display = slide.style.display;
    slide.style.display = "block"; // A hidden slide has no size.
    const frame = slide.querySelector(".frame");
    const content = slide.querySelector(".content");
    const overflows = () => [frame, content].some((box) => box.scrollHeight > box.clientHeight + 2);
    for (let zoom = 0.95; zoom > 0.2 && overflows(); zoom -= 0.05) content.style.zoom = zoom;
    slide.style.display = display;
  }
}

// On paper, smaller letters are better than an answer whose last lines are on another page.
function shrinkHandoutPages() {
  const SMALLEST = 20; // pixels
  for (const page of document.querySelectorAll(".handout-page")) {
    page.style.display = "block"; // A hidden page has no size.
    const content = page.querySelector(".content");
    let size = parseFloat(getComputedStyle(content).fontSize);
    while (size > SMALLEST && page.offsetHeight > 720) {
      size -= 1;
      content.style.fontSize = `${size}px`;
    }
    page.style.display = "";
  }
}

// A slider keeps the arrow keys only when reached with Tab, and never the keys of a presenter's remote.
const sliders = [...document.querySelectorAll(".sliders input")];
const RELEASING = [" ", "PageDown", "PageUp", "Escape"];
for (const slider of sliders) {
  slider.addEventListener("pointerup", () => setTimeout(() => slider.blur()));
  slider.addEventListener("keydown", (event) => {
    if (!RELEASING.includes(event.key)) return;
    slider.blur();
    event.preventDefault();
    if (event.key === "Escape") event.stopPropagation();
  });
}

// The speaker view shows the deck in two frames. A slider that moves in one place moves in all three.
const isPreview = location.search.includes("receiver");
let speakerWindow = null; // known to the room's deck, once the speaker view has sent it a message
let isFollowing = false; // A move that came as a message is not sent back.

const positionOf = (slider) => ({ slider: sliders.indexOf(slider), value: slider.value });

function tellPreviews(slider, except = null) {
  for (let i = 0; i < (speakerWindow?.length ?? 0); i++) {
    if (speakerWindow[i] !== except) speakerWindow[i].postMessage(positionOf(slider), "*");
  }
}

for (const slider of sliders) {
  slider.addEventListener("input", () => {
    if (isFollowing) return;
    if (isPreview) parent.opener?.postMessage(positionOf(slider), "*");
    else tellPreviews(slider);
  });
}

addEventListener("message", ({ data, source }) => {
  // The speaker view has just opened, or this deck was reloaded while it was open.
  if (source?.top?.opener === window && (data?.previewIsReady || source.top !== speakerWindow)) {
    speakerWindow = source.top;
    sliders.forEach((slider) => tellPreviews(slider));
  }
  const slider = sliders[data?.slider];
  if (!slider || slider.value === data.value) return;
  slider.value = data.value;
  isFollowing = true;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  isFollowing = false;
  tellPreviews(slider, source);
});
if (isPreview) parent.opener?.postMessage({ previewIsReady: true }, "*");
