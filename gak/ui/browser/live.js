// Range inputs that report during the drag. One move is under way at a time, so a slow server is not flooded.
export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".sliders");
  const link = (root.link ??= { session: data.session, sent: data.answered, last: null, waiting: null, timer: null });

  function send() {
    clearTimeout(link.timer);
    link.timer = null;
    if (link.waiting) {
      setStateValue("move", { ...link.waiting, number: (link.sent = Date.now()) });
      [link.last, link.waiting] = [link.waiting, null];
    }
    if (link.last) link.timer = setTimeout(retry, 1500);
  }
  function retry() {
    if (!root.isConnected) return;
    // A move made while the server is away is dropped. One that it is working on must not be interrupted.
    if (!document.querySelector("[data-test-script-state=running]")) link.waiting ??= link.last;
    send();
  }
  if (data.answered === link.sent) {
    link.last = null;
    send();
  } else if (data.session !== link.session) {
    link.waiting ??= link.last; // the server has restarted, and never heard it
    send();
  }
  link.session = data.session;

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
