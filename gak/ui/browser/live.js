// Range inputs that report during the drag. A move waits until the one before it is answered, or
// has taken too long, so a slow server is not flooded.
const ROW = '<label><span></span><output></output><input type="range"></label>';

export default function (component) {
  const root = component.parentElement.querySelector(".sliders");
  const outbox = Outbox.of(root, component);
  const next = (root.next ??= { move: null, timer: null });

  function postNext() {
    clearTimeout(next.timer);
    next.timer = null;
    if (next.move && root.isConnected) outbox.post(next.move);
    next.move = null;
  }

  function report(move) {
    next.move = move;
    if (outbox.isEmpty) postNext();
    else next.timer ??= setTimeout(postNext, PATIENCE_MS);
  }

  function draw(slider, row) {
    const [title, output, input] = row.children;

    function showValue() {
      output.textContent = slider.words[input.value];
      input.setAttribute("aria-valuetext", output.textContent);
    }
    function moved(dragging) {
      input.isHeld = dragging;
      showValue();
      report({ name: slider.name, value: slider.stops[input.value], dragging });
    }

    title.textContent = slider.label;
    input.setAttribute("aria-label", slider.label);
    input.max = slider.stops.length - 1;
    if (!input.isHeld && outbox.isEmpty) input.value = slider.position;
    showValue();
    input.oninput = () => moved(true);
    input.onchange = () => moved(false);
    // No change event follows a drag that ends where it began.
    input.onpointerup = () => {
      if (input.isHeld) moved(false);
    };
  }

  if (outbox.isEmpty) postNext();
  component.data.sliders.forEach((slider, position) => {
    if (!root.children[position]) root.insertAdjacentHTML("beforeend", ROW);
    draw(slider, root.children[position]);
  });
}
