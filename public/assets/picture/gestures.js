// Moving the camera by mouse, touch and keyboard.

/** @import { Camera } from "./camera.js" */

/** A press that has moved further than this, in pixels, is a drag. */
const SLOP = 4;
/** The turn of a wheel that doubles the scale. A pinch on a touchpad comes as a wheel with Ctrl, in finer steps. */
const DOUBLING = 200;
const FINEST_STEP = 40;

/**
 * @typedef {object} Listener
 * @property {() => number} gutter The width at the left that does not move.
 * @property {(point: [number, number], isTouch: boolean) => void} onTap
 * @property {(point: [number, number] | null) => void} onHover
 * @property {() => void} onEscape
 */

/**
 * @param {HTMLElement} view
 * @param {Camera} camera
 * @param {Listener} listener
 */
export function follow(view, camera, { gutter, onTap, onHover, onEscape }) {
  /** @type {Map<number, number>} Where each pointer that is down was last, across the picture. */
  const pressed = new Map();
  let moved = 0;
  const room = () => view.clientWidth - gutter();
  const share = (/** @type {number} */ x) => (x - gutter()) / room();
  /** @type {(event: MouseEvent) => [number, number]} */
  const point = (event) => {
    const { left, top } = view.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  view.onpointerdown = (event) => {
    if (event.button !== 0) return;
    moved = pressed.size > 0 ? Infinity : 0;
    pressed.set(event.pointerId, point(event)[0]);
    view.setPointerCapture(event.pointerId);
  };
  view.onpointermove = (event) => {
    const [[x], before] = [point(event), pressed.get(event.pointerId)];
    if (before === undefined) return onHover(point(event));
    pressed.set(event.pointerId, x);
    moved += Math.abs(x - before);
    if (moved <= SLOP) return;
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other === undefined) camera.pan((before - x) / room());
    else camera.zoom(Math.max(Math.abs(x - other), 30) / Math.max(Math.abs(before - other), 30), share(other));
  };
  view.onpointerup = (event) => {
    if (pressed.delete(event.pointerId) && moved <= SLOP) onTap(point(event), event.pointerType !== "mouse");
  };
  view.onpointercancel = (event) => pressed.delete(event.pointerId);
  view.onpointerleave = () => onHover(null);

  /** A plain wheel scrolls the page, unless the reader has chosen the picture. @param {WheelEvent} event */
  const turn = (event) => {
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : FINEST_STEP;
    const isPinch = event.ctrlKey || event.metaKey;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      camera.pan((event.deltaX * pixels) / room());
    } else if (isPinch || (document.activeElement === view && (event.deltaY < 0 || camera.width < 1))) {
      const gain = isPinch && Math.abs(event.deltaY * pixels) < FINEST_STEP ? 4 : 1;
      camera.zoom(2 ** ((-event.deltaY * pixels * gain) / DOUBLING), share(point(event)[0]));
    } else {
      return;
    }
    event.preventDefault();
  };
  view.addEventListener("wheel", turn, { passive: false });

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => camera.pan(-0.15),
    ArrowRight: () => camera.pan(0.15),
    "+": () => camera.zoom(1.5),
    "=": () => camera.zoom(1.5),
    "-": () => camera.zoom(1 / 1.5),
    0: () => camera.fly([0, 1]),
    Escape: onEscape,
  };
  view.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in keys)) return;
    event.preventDefault();
    keys[event.key]();
  };
}
