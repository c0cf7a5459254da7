"""What the browser does for `practice` because no widget can: it scrolls, and it answers the Enter key."""

import html

import ipywidgets

EMPTY_PICTURE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"
# The kernel hears of Enter before it gets the new text, so it cannot know whether new text will follow.
# The browser can wait until it has sent the text, and then press the button.
ENTER_PRESSES_CHECK = """widget.addEventListener("keypress", (event) => {
    if (event.key === "Enter" && event.target.type === "text") {
        setTimeout(() => widget.querySelector(".lecture-check").click());
    }
}, {capture: true});"""


def run_in_browser(script: str) -> str:
    """HTML that runs a script when it is shown. In the script, `widget` is the element of `practice`.

    An HTML widget never runs a <script>, but it does run the `onload` of a picture.
    """
    script = f'const widget = this.closest(".lecture-practice"); {script}'
    return f'<img alt="" src="{EMPTY_PICTURE}" onload="{html.escape(script)}">'


class Scroller:
    """Brings a part of `practice` into view. Its `widget` is hidden, and must stand within `practice`."""

    def __init__(self) -> None:
        self.widget = ipywidgets.HTML(layout={"display": "none"})
        self._requests = 0

    def show(self, css_class: str, index: int = 0, block: str = "nearest") -> None:
        """With block="nearest" the page moves as little as it can, and "start" puts the part at the top."""
        self._requests += 1  # Only a value that has changed is sent to the browser.
        part = f'widget.querySelectorAll(".{css_class}")[{index}]'
        script = f'{part}.scrollIntoView({{block: "{block}"}}); // {self._requests}'
        self.widget.value = run_in_browser(script)
