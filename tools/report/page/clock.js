// The time that a replay and its plots share.

class Clock {
  time = NaN; // [s]; NaN while no replay keeps it
  #listeners = new Set();
  seek = () => {}; // a replay replaces this, to hear of clicks on plots

  set(time) {
    this.time = time;
    for (const listener of this.#listeners) listener();
  }

  listen(listener, signal) {
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }
}
