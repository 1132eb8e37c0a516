// Streamlit passes on no click from a heat map, so listen to plotly itself.
export default function ({ data, parentElement, setTriggerValue }) {
  const listen = (event) => {
    const plot = event.target.closest?.(`.st-key-${data.chart} .js-plotly-plot`);
    if (!plot) return;
    if (plot.report) plot.removeListener("plotly_click", plot.report);
    plot.report = ({ points }) => {
      const [{ x, y, customdata }] = points;
      setTriggerValue("cell", customdata === undefined ? [x, y].map(Math.round) : [customdata]);
    };
    plot.on("plotly_click", plot.report);
  };
  const stop = () => document.removeEventListener("pointerdown", parentElement.listen, true);
  stop();
  document.addEventListener("pointerdown", (parentElement.listen = listen), true);
  return stop;
}
