// A sideways drag over a chart, by mouse or by finger. Plotly's own would stop the page scrolling.
const LEAST_PIXELS = 6;

export default function ({ data, parentElement, setTriggerValue }) {
  function begin(down) {
    const plot = down.target.closest?.(`.st-key-${data.chart} .js-plotly-plot`);
    if (!plot || down.button) return;
    const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
    const clamped = (event) => Math.min(area.right, Math.max(area.left, event.clientX));
    const ends = (event) => [clamped(down), clamped(event)].sort((a, b) => a - b);
    const shade = plot.appendChild(document.createElement("div"));
    const drag = new AbortController();
    shade.className = "dragged-span";

    function follow(event) {
      const [left, right] = ends(event);
      shade.style.left = `${left - plot.getBoundingClientRect().left}px`;
      shade.style.width = `${right - left}px`;
    }
    function stop() {
      drag.abort();
      shade.remove();
    }
    function finish(event) {
      const [left, right] = ends(event);
      stop();
      if (right - left < LEAST_PIXELS) return;
      setTriggerValue("span", [left, right].map((x) => (x - area.left) / area.width));
    }

    const listening = { capture: true, signal: drag.signal };
    document.addEventListener("pointermove", follow, listening);
    document.addEventListener("pointerup", finish, listening);
    document.addEventListener("pointercancel", stop, listening);
  }

  parentElement.listening?.abort();
  const listening = (parentElement.listening = new AbortController());
  document.addEventListener("pointerdown", begin, { capture: true, signal: listening.signal });
  return () => listening.abort();
}
