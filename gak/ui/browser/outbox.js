// Numbered messages to the server, each sent until the server has answered it.
// This file is put before live.js and pad.js, and `_listen` in __init__.py is its other end.
const PATIENCE_MS = 1500;

class Outbox {
  // The element's own outbox, brought up to what the server has just drawn.
  static of(element, { data, setStateValue }) {
    const outbox = (element.outbox ??= new Outbox(element));
    outbox.setStateValue = setStateValue;
    outbox.messages = outbox.messages.filter(({ number }) => number > data.answered);
    return outbox;
  }

  constructor(element) {
    this.element = element;
    this.messages = [];
    this.stamp = 0;
    this.timer = null;
  }

  get isEmpty() {
    return this.messages.length === 0;
  }

  post(content) {
    this.messages.push({ number: this.nextStamp(), content });
    this.send();
  }

  // Stamps come from the clock, so that they still rise when the element is made anew.
  nextStamp() {
    this.stamp = Math.max(this.stamp + 1, Date.now());
    return this.stamp;
  }

  // All unanswered messages go, as the server keeps only a widget's last value. The stamp makes
  // that value new, or the server would not notice it.
  send() {
    this.setStateValue("outbox", { messages: [...this.messages], stamp: this.nextStamp() });
    this.awaitAnswer();
  }

  // What is sent while the server is away is lost. But a server at work must not be interrupted.
  awaitAnswer() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.isEmpty || !this.element.isConnected) return;
      if (document.querySelector("[data-test-script-state=running]")) this.awaitAnswer();
      else this.send();
    }, PATIENCE_MS);
  }
}
