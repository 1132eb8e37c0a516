// Range inputs that report during the drag. One move is under way at a time, so a slow server is not flooded.
export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".sliders");
  const link = (root.link ??= { sent: data.answered, waiting: null, timer: null });

  function send() {
    clearTimeout(link.timer);
    link.timer = null;
    if (!link.waiting) return;
    setStateValue("move", { ...link.waiting, number: (link.sent = Date.now()) });
    link.waiting = null;
    link.timer = setTimeout(send, 1500); // in case no answer comes
  }
  if (data.answered === link.sent) send();

  data.sliders.forEach((slider, position) => {
    if (!root.children[position]) {
      root.insertAdjacentHTML("beforeend", '<label><span></span><output></output><input type="range"></label>');
    }
    const [title, output, input] = root.children[position].children;
    const show = () => input.setAttribute("aria-valuetext", (output.textContent = slider.words[input.value]));
    title.textContent = slider.label;
    input.setAttribute("aria-label", slider.label);
    input.max = slider.stops.length - 1;
    if (!input.held && !link.timer) input.value = slider.position;
    show();
    input.oninput = input.onchange = (event) => {
      input.held = event.type === "input";
      link.waiting = { name: slider.name, value: slider.stops[input.value], dragging: input.held };
      show();
      if (!link.timer) send();
    };
    // No change event follows a drag that ends where it began.
    input.onpointerup = () => input.held && input.onchange({ type: "change" });
  });
}
