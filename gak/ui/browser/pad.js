// A pad that reports the pen's track, and shows the lines that the server sends.
// It runs from 0 to 1, and y is up.

function pathThrough(points) {
  const corners = points.map(([x, y]) => `${x} ${1 - y}`);
  return `M${corners.join("L")}h0`; // with h0, a single point is a dot
}

function clamped(share) {
  return Number(Math.min(1, Math.max(0, share)).toFixed(4));
}

export default function (component) {
  const { data, parentElement } = component;
  const pad = parentElement.querySelector("svg");
  const hint = parentElement.querySelector("figcaption");
  const [picture, ink] = pad.children;
  const outbox = Outbox.of(pad, component);
  const pen = (pad.pen ??= { pointer: null, track: [] });

  function drawn({ pieces, colour, width }) {
    const line = ink.cloneNode();
    line.setAttribute("d", pieces.map(pathThrough).join(""));
    line.style.cssText = `stroke: ${colour}; stroke-width: ${width}px`;
    return line;
  }

  // The pen's own ink stays until the server has answered it.
  function showAnswer() {
    if (pen.pointer !== null || !outbox.isEmpty) return;
    ink.removeAttribute("d");
    hint.textContent = data.hint;
    picture.replaceChildren(...data.lines.map(drawn));
  }

  function follow(event) {
    if (event.pointerId !== pen.pointer || pen.track.length > data.maxPoints) return;
    const box = pad.getBoundingClientRect();
    const x = clamped((event.clientX - box.left) / box.width);
    const y = clamped((box.bottom - event.clientY) / box.height);
    pen.track.push([x, y, Math.round(event.timeStamp)]);
    ink.setAttribute("d", pathThrough(pen.track));
  }

  pad.parentElement.style.cssText = data.style;
  pad.setAttribute("aria-label", data.label);
  ink.style.stroke = data.ink;
  showAnswer();

  pad.onpointerdown = (event) => {
    if (pen.pointer !== null || event.button) return;
    pen.pointer = event.pointerId;
    pen.track = [];
    pad.setPointerCapture(event.pointerId);
    hint.textContent = "";
    picture.replaceChildren();
    follow(event);
  };
  pad.onpointermove = follow;
  pad.onpointerup = (event) => {
    if (event.pointerId !== pen.pointer) return;
    follow(event);
    pen.pointer = null;
    outbox.post(pen.track);
  };
  pad.onpointercancel = (event) => {
    if (event.pointerId === pen.pointer) pen.pointer = null;
    showAnswer();
  };
}
