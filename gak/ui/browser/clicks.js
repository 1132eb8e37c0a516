// Streamlit passes on no click from a heat map, so listen to plotly itself.
export default function ({ data, parentElement, setTriggerValue }) {
  function report({ points }) {
    const [{ x, y, customdata }] = points;
    setTriggerValue("cell", customdata === undefined ? [x, y].map(Math.round) : [customdata]);
  }

  // The chart may have been drawn anew, so it is looked for as each click begins.
  function attach(event) {
    const plot = event.target.closest?.(`.st-key-${data.chart} .js-plotly-plot`);
    if (!plot) return;
    if (plot.report) plot.removeListener("plotly_click", plot.report);
    plot.report = report;
    plot.on("plotly_click", report);
  }

  function stop() {
    document.removeEventListener("pointerdown", parentElement.attach, true);
  }

  stop();
  parentElement.attach = attach;
  document.addEventListener("pointerdown", attach, true);
  return stop;
}
