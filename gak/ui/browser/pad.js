// A pad that reports the pen's track, and shows the lines that the server sends. It runs from 0 to 1, and y is up.
export default function ({ data, parentElement, setStateValue }) {
  const pad = parentElement.querySelector("svg");
  const [shown, ink] = pad.children;
  const hint = parentElement.querySelector("figcaption");
  const pen = (pad.pen ??= { pointer: null, track: [], unanswered: [] });
  const path = (points) => "M" + points.map(([x, y]) => `${x} ${1 - y}`).join("L") + "h0";

  pad.parentElement.style.cssText = data.style;
  pad.setAttribute("aria-label", data.label);
  pen.unanswered = pen.unanswered.filter(({ number }) => number > data.answered);
  function rest() {
    if (pen.pointer !== null || pen.unanswered.length) return;
    ink.removeAttribute("d");
    hint.textContent = data.hint;
    shown.replaceChildren(...data.lines.map(({ pieces, colour, width }) => {
      const line = ink.cloneNode();
      line.setAttribute("d", pieces.map(path).join(""));
      line.style.cssText = `stroke: ${colour}; stroke-width: ${width}px`;
      return line;
    }));
  }
  ink.style.stroke = data.ink;
  rest();

  function send() {
    // All that the server has not answered go again, as it keeps only the last value of a widget.
    setStateValue("strokes", [...pen.unanswered]);
    watch();
  }
  function watch() {
    // A stroke drawn while the server is away is dropped. One that it is working on must not be interrupted.
    clearTimeout(pen.timer);
    pen.timer = setTimeout(() => {
      if (!pad.isConnected || !pen.unanswered.length) return;
      document.querySelector("[data-test-script-state=running]") ? watch() : send();
    }, 1500);
  }
  function follow(event) {
    if (event.pointerId !== pen.pointer || pen.track.length > data.most) return;
    const box = pad.getBoundingClientRect();
    const place = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    pen.track.push([...place.map((share) => +Math.min(1, Math.max(0, share)).toFixed(4)), Math.round(event.timeStamp)]);
    ink.setAttribute("d", path(pen.track));
  }
  pad.onpointerdown = (event) => {
    if (pen.pointer !== null || event.button) return;
    [pen.pointer, pen.track, hint.textContent] = [event.pointerId, [], ""];
    pad.setPointerCapture(event.pointerId);
    shown.replaceChildren();
    follow(event);
  };
  pad.onpointermove = follow;
  pad.onpointerup = (event) => {
    if (event.pointerId !== pen.pointer) return;
    follow(event);
    pen.pointer = null;
    pen.unanswered.push({ number: Date.now(), track: pen.track });
    send();
  };
  pad.onpointercancel = (event) => {
    if (event.pointerId === pen.pointer) pen.pointer = null;
    rest();
  };
}
