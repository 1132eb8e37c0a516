// What every page runs: it keeps the visitor's secret, and helps the buttons.

function keepCookie(cookie) {
  const path = location.pathname.replace(/[^/]*$/, "");
  const secure = location.protocol === "https:" ? "; Secure" : "";
  document.cookie = `${cookie}; path=${path}; SameSite=Lax${secure}`;
}

// Wait for the server to start on the page, for a second at most, and then to finish it.
async function pageRedrawn() {
  const isRunning = () => !document.querySelector("[data-test-script-state=notRunning]");
  const pause = () => new Promise((done) => setTimeout(done, 50));
  for (let pauses = 0; pauses < 20 && !isRunning(); pauses++) await pause();
  while (isRunning()) await pause();
  await pause();
}

// A number that was typed takes effect only when its field is left. A download waits for that.
function holdBackDownloads() {
  let typedField = null;
  let redrawing = null;

  function noteTyping({ target }) {
    typedField = target;
  }
  function noteLeaving({ target }) {
    if (target !== typedField) return;
    typedField = null;
    redrawing = pageRedrawn().then(() => (redrawing = null));
  }
  async function holdBack(event) {
    const download = event.target.closest?.("[data-testid=stDownloadButton]");
    const holder = download?.closest("[class*=st-key-]");
    if (!holder || event.detail > 1) return;
    typedField?.blur();
    if (!redrawing) return;
    event.stopPropagation();
    const key = [...holder.classList].find((name) => name.startsWith("st-key-"));
    await redrawing;
    const buttons = [...document.querySelectorAll(`.${key} button`)];
    buttons.find((button) => button.offsetParent)?.click();
  }

  document.addEventListener("input", noteTyping, true);
  document.addEventListener("focusout", noteLeaving, true);
  document.addEventListener("click", holdBack, true);
}

// A question's Look button, and one for a next step, lead to the top of the view.
function scrollToView() {
  document.addEventListener("click", ({ target }) => {
    const view = document.querySelector(".st-key-view");
    const leadsThere = target.closest?.(":is([class*=st-key-look_], [class*=st-key-step_]) button");
    if (leadsThere && view.getBoundingClientRect().top < 0) {
      view.scrollIntoView({ behavior: "smooth" });
    }
  });
}

// By the second click of a double click, something else may lie under the pointer. A number's
// + and −, and the zoom's buttons, are meant to be clicked quickly.
function ignoreSecondClicks() {
  const QUICK = "[data-testid=stNumberInput], .st-key-zoom";
  function ignore(event) {
    const control = event.target.closest?.("button, a, label, summary, [role=option]");
    if (event.detail < 2 || !control || control.closest(QUICK)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  document.addEventListener("click", ignore, true);
}

// Only the browser can draw a chart, so it also makes the file.
function saveCharts() {
  document.addEventListener("click", ({ target }) => {
    const holder = target.closest?.("[class*=st-key-svg_of_] button")?.closest("[class*=svg_of_]");
    if (!holder) return;
    const [, chart] = holder.className.match(/svg_of_(\S+)/);
    const plot = document.querySelector(`.st-key-${chart} .js-plotly-plot`);
    const size = { width: Math.max(900, plot.clientWidth), height: plot.clientHeight };
    window.Plotly.downloadImage(plot, { format: "svg", filename: chart, ...size });
  });
}

export default function ({ data }) {
  keepCookie(data.cookie);
  if (window.gakListens) return;
  window.gakListens = true;
  ignoreSecondClicks();
  holdBackDownloads();
  scrollToView();
  saveCharts();
}
