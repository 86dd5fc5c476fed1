import type { Box, Vec3 } from '../base/vec3';
import type { Lens } from './lens';
import { orbit, pan, zoom } from './moves';
import type { CameraState, PointerTool, ScreenPoint, ToolPointer } from './types';
import { clamp, dot } from './vectors';

const RADIANS_PER_PIXEL = 0.006;
/** A press that moves fewer CSS pixels than this is a click. */
const CLICK_SLOP = 4;
const KEY_PIXELS = 24;
const ARROWS: Partial<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Partial<Record<string, number>> = { '+': 0.8, '=': 0.8, '-': 1.25, _: 1.25 };

export interface ControlsHost {
  lens(): Lens;
  bounds(): Box | null;
  /** In the order that they are offered a drag. */
  tools(): readonly PointerTool[];
  /** Whether the left button is spoken for, so that the right one orbits. */
  hasTool(): boolean;
  move(camera: CameraState): void;
  surfaceAt(point: ScreenPoint): Promise<Vec3 | undefined>;
  click(pointer: ToolPointer): void;
}

type Drag =
  | { readonly kind: 'tool'; readonly tool: PointerTool }
  | { readonly kind: 'orbit' | 'pan'; readonly start: ScreenPoint; moved: boolean };

/** Turns mouse, touch, trackpad and keys into camera moves about the surface under the pointer, or hands them to a tool. */
export class Controls implements Disposable {
  private readonly listening = new AbortController();
  private readonly pointers = new Map<number, ScreenPoint>();
  private drag: Drag | undefined;
  /** What the gesture turns and zooms about. The surface's position arrives a moment after the gesture starts. */
  private anchor: { readonly point: ScreenPoint; readonly time: number; surface?: Vec3 } | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly host: ControlsHost,
  ) {
    canvas.style.touchAction = 'none';
    if (canvas.tabIndex < 0) canvas.tabIndex = 0;
    const on = <Type extends keyof HTMLElementEventMap>(type: Type, act: (event: HTMLElementEventMap[Type]) => void) =>
      canvas.addEventListener(type, act, { signal: this.listening.signal, passive: false });
    on('pointerdown', (event) => this.press(event));
    on('pointermove', (event) => this.slide(event));
    on('pointerup', (event) => this.lift(event));
    on('pointercancel', (event) => this.lift(event));
    on('pointerleave', () => host.tools().forEach((tool) => tool.hover?.(null)));
    on('wheel', (event) => this.wheel(event));
    on('keydown', (event) => this.key(event));
    on('dblclick', (event) => void this.centreOn(this.pointOf(event)));
    on('contextmenu', (event) => event.preventDefault());
  }

  /** Ends a tool's drag without its taking effect. */
  cancelTool(): void {
    const { drag } = this;
    if (drag?.kind !== 'tool') return;
    this.drag = undefined;
    drag.tool.cancel?.();
  }

  [Symbol.dispose](): void {
    this.cancelTool();
    this.listening.abort();
  }

  private pointOf({ clientX, clientY }: MouseEvent): ScreenPoint {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  private anchorAt(point: ScreenPoint): void {
    const anchor: Controls['anchor'] = { point, time: performance.now() };
    this.anchor = anchor;
    void this.host.surfaceAt(point).then((surface) => (anchor.surface = surface));
  }

  private get surface(): Vec3 | undefined {
    const lens = this.host.lens();
    const surface = this.anchor?.surface;
    return surface && (lens.orthographic || dot(lens.toView(surface), lens.forward) > 1e-6) ? surface : undefined;
  }

  /** The tool that takes this press, if any does. */
  private offer(pointer: ToolPointer): PointerTool | undefined {
    return this.host.tools().find((tool) => tool.down && tool.down(pointer) !== false);
  }

  private press(event: PointerEvent): void {
    const point = this.pointOf(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, point);
    if (this.pointers.size > 1) {
      this.cancelTool();
      this.drag = { kind: 'pan', start: point, moved: true };
      return this.anchorAt(this.pinch().middle);
    }
    const tool = event.button === 0 && !event.altKey ? this.offer({ ...point, event }) : undefined;
    if (tool) {
      this.drag = { kind: 'tool', tool };
      return;
    }
    const pans = event.shiftKey || event.button === 1 || (event.button === 2 && !this.host.hasTool());
    this.drag = { kind: pans ? 'pan' : 'orbit', start: point, moved: false };
    this.anchorAt(point);
  }

  private slide(event: PointerEvent): void {
    const { drag, host } = this;
    const point = this.pointOf(event);
    const last = this.pointers.get(event.pointerId);
    if (!drag || !last) return host.tools().forEach((tool) => tool.hover?.({ ...point, event }));
    if (drag.kind === 'tool') return drag.tool.drag?.({ ...point, event });
    drag.moved ||= Math.hypot(point.x - drag.start.x, point.y - drag.start.y) >= CLICK_SLOP;
    if (!drag.moved) return;
    const before = this.pinch();
    this.pointers.set(event.pointerId, point);
    const { middle, spread } = this.pinch();
    this.dragBy(drag.kind, middle.x - before.middle.x, middle.y - before.middle.y, this.surface);
    if (before.spread > 0 && spread > 0) this.zoomAt(middle, before.spread / spread);
  }

  private lift(event: PointerEvent): void {
    const { drag } = this;
    if (!this.pointers.delete(event.pointerId) || this.pointers.size > 0) return;
    const pointer = { ...this.pointOf(event), event };
    if (event.type === 'pointercancel') this.cancelTool();
    else if (drag?.kind === 'tool') drag.tool.up?.(pointer);
    else if (drag && !drag.moved && event.button === 0) this.host.click(pointer);
    this.drag = this.anchor = undefined;
  }

  private pinch(): { middle: ScreenPoint; spread: number } {
    const [a, b = a] = this.pointers.values();
    return { middle: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }, spread: Math.hypot(a.x - b.x, a.y - b.y) };
  }

  private dragBy(kind: 'orbit' | 'pan', x: number, y: number, pivot?: Vec3): void {
    const lens = this.host.lens();
    const [yaw, pitch] = [-x * RADIANS_PER_PIXEL, y * RADIANS_PER_PIXEL];
    this.host.move(kind === 'pan' ? pan(lens, x, y, pivot) : orbit(lens, yaw, pitch, pivot));
  }

  private zoomAt(point: ScreenPoint, factor: number): void {
    const lens = this.host.lens();
    const depth = this.surface ? dot(lens.toView(this.surface), lens.forward) : 1;
    this.host.move(zoom(lens, factor, this.host.bounds(), lens.unproject(point, depth)));
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32;
    const [x, y] = [event.deltaX * unit, event.deltaY * unit];
    if (event.shiftKey) return this.dragBy('pan', -x, -y);
    // A sideways swipe on a trackpad turns the model.
    if (Math.abs(x) > Math.abs(y)) return this.dragBy('orbit', -x / 2, 0);
    const point = this.pointOf(event);
    const { anchor } = this;
    const isNear = anchor && Math.hypot(anchor.point.x - point.x, anchor.point.y - point.y) < CLICK_SLOP;
    if (!isNear || performance.now() - anchor.time > 1500) this.anchorAt(point);
    // A trackpad reports a pinch as a wheel with Control held, in much smaller steps.
    this.zoomAt(point, Math.exp(clamp(y * (event.ctrlKey ? 0.01 : 0.0015), -0.5, 0.5)));
  }

  private key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    const arrow = ARROWS[event.key];
    const factor = ZOOM_KEYS[event.key];
    // The keyboard's pointer is the middle of the picture.
    const middle = { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2, event };
    if (arrow) this.dragBy(event.shiftKey ? 'pan' : 'orbit', arrow[0] * KEY_PIXELS, arrow[1] * KEY_PIXELS);
    else if (factor) this.host.move(zoom(this.host.lens(), factor, this.host.bounds()));
    else if (event.key === 'Enter' && !this.drag) this.tap(middle);
    else return;
    event.preventDefault();
    if (!this.drag) this.host.tools().forEach((tool) => tool.hover?.(middle));
  }

  private tap(pointer: ToolPointer): void {
    const tool = this.offer(pointer);
    if (tool) tool.up?.(pointer);
    else this.host.click(pointer);
  }

  private async centreOn(point: ScreenPoint): Promise<void> {
    const target = this.host.hasTool() ? undefined : await this.host.surfaceAt(point);
    if (!target) return;
    const lens = this.host.lens();
    const depth = lens.orthographic ? 1 : dot(lens.toView(target), lens.forward);
    if (depth > 0) this.host.move({ ...lens.camera, target, distance: lens.camera.distance * depth * 0.6 });
  }
}
