// The stretch of the fabric that is in view.

/** @import { Range } from "./scene.d.ts" */

const FLIGHT_MS = 450;

export class Camera {
  /** @type {Range} */
  range = [0, 1];
  /** The least stretch that is worth showing. */
  narrowest = 1;
  #flight = 0;
  #onMove;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
  }

  get width() {
    return this.range[1] - this.range[0];
  }

  /**
   * @param {number} factor Above 1 it comes closer.
   * @param {number} [about] The point that stays, as a share of the view.
   */
  zoom(factor, about = 0.5) {
    const width = this.#allowed(this.width / factor);
    this.jump(this.#fitted(this.range[0] + about * (this.width - width), width));
  }

  /** @param {number} views How far to the right. */
  pan(views) {
    this.jump(this.#fitted(this.range[0] + views * this.width, this.width));
  }

  /** @param {Range} range */
  jump(range) {
    cancelAnimationFrame(this.#flight);
    this.range = range;
    this.#onMove();
  }

  /**
   * Draws back on the way, as far as it takes to keep both places in mind.
   * @param {Range} range
   */
  fly([left, right]) {
    const width = this.#allowed(right - left);
    const goal = this.#fitted((left + right - width) / 2, width);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.jump(goal);

    const [start, from, to, first] = [performance.now(), middle(this.range), middle(goal), this.width];
    const height = Math.max(0, Math.abs(to - from) - Math.max(first, width));
    const step = () => {
      const time = (performance.now() - start) / FLIGHT_MS;
      if (time >= 1) return this.jump(goal);
      const eased = time * time * (3 - 2 * time);
      const scaled = first * (width / first) ** eased;
      // Moving in step with the width keeps the place that it closes in on still.
      const gone = height > 0 || Math.abs(width / first - 1) < 0.01 ? eased : (scaled - first) / (width - first);
      const now = this.#allowed(scaled + 4 * eased * (1 - eased) * height);
      this.jump(this.#fitted(from + (to - from) * gone - now / 2, now));
      this.#flight = requestAnimationFrame(step);
    };
    step();
  }

  /** @param {number} width */
  #allowed(width) {
    return Math.min(1, Math.max(this.narrowest, width));
  }

  /**
   * @param {number} left
   * @param {number} width
   * @returns {Range}
   */
  #fitted(left, width) {
    const start = Math.max(0, Math.min(1 - width, left));
    return [start, start + width];
  }
}

/** @param {Range} range */
function middle([left, right]) {
  return (left + right) / 2;
}
