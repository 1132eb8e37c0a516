// Keeps the visitor's secret, holds back a download until what was just typed has taken effect, and lets a
// question's Look button scroll to the picture.
export default function ({ data }) {
  const path = location.pathname.replace(/[^/]*$/, "");
  document.cookie = `${data.cookie}; path=${path}; SameSite=Lax${location.protocol === "https:" ? "; Secure" : ""}`;
  if (window.gakListens) return;
  window.gakListens = true;

  const isRunning = () => !document.querySelector("[data-test-script-state=notRunning]");
  const pause = () => new Promise((done) => setTimeout(done, 50));
  let typed = null;
  let settling = null;

  async function settle() {
    for (let wait = 0; wait < 20 && !isRunning(); wait++) await pause();
    while (isRunning()) await pause();
    await pause();
    settling = null;
  }
  document.addEventListener("input", ({ target }) => (typed = target), true);
  document.addEventListener("focusout", ({ target }) => {
    if (target === typed) [typed, settling] = [null, settle()];
  }, true);
  document.addEventListener("click", async (event) => {
    const holder = event.target.closest?.("[data-testid=stDownloadButton]")?.closest("[class*=st-key-]");
    if (holder) typed?.blur();
    if (!holder || !settling) return;
    event.stopPropagation();
    const key = [...holder.classList].find((name) => name.startsWith("st-key-"));
    await settling;
    [...document.querySelectorAll(`.${key} button`)].find((button) => button.offsetParent)?.click();
  }, true);
  document.addEventListener("click", ({ target }) => {
    if (target.closest?.("[class*=st-key-look_] button")) {
      document.querySelector(".st-key-view").scrollIntoView({ behavior: "smooth" });
    }
  });
}
