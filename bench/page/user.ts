export interface Frame {
  readonly ms: number;
  readonly width: number;
  readonly height: number;
}

/** What the page did since the last look. */
export interface Watched {
  /** The first picture of each change. */
  readonly frames: readonly Frame[];
  readonly longestTaskMs: number;
  /** The pipelines that were not compiled ahead. */
  readonly compiled: readonly string[];
}

/** A place in the viewport, from 0 to 1. */
type Spot = readonly [number, number];

export type User = ReturnType<typeof createUser>;

/**
 * Acts from inside the page, so that the times hold no automation delays. It is sent there as text, and may use nothing
 * from outside itself. Each action gives the milliseconds until the page no longer says that it is busy.
 */
export function createUser() {
  let frames: Frame[] = [];
  let longestTaskMs = 0;
  let compiled: string[] = [];
  const observer = new PerformanceObserver((list) => note(list.getEntries()));
  observer.observe({ entryTypes: ['longtask'] });
  function note(entries: PerformanceEntry[]): void {
    longestTaskMs = Math.max(longestTaskMs, ...entries.map(({ duration }) => duration));
  }
  let onFrame: (() => void) | undefined;
  new BroadcastChannel('benchmark').onmessage = ({ data }) => {
    if (!data.frame) return void compiled.push(data.compiled);
    frames.push(data.frame);
    onFrame?.();
  };

  const find = <Found extends Element>(selector: string) => document.querySelector(selector) as Found;
  const nextTask = () => new Promise((resolve) => setTimeout(resolve));
  function until(isDone: () => boolean): Promise<number> {
    return new Promise((resolve) => {
      const check = () => {
        if (!isDone()) return;
        changes.disconnect();
        resolve(performance.now());
      };
      const changes = new MutationObserver(check);
      changes.observe(document, { subtree: true, childList: true, attributeFilter: ['aria-busy'] });
      check();
    });
  }
  const settled = () => until(() => document.querySelector('main')?.ariaBusy === 'false');
  const ready = settled();
  const chosen = () => new Promise<Event>((resolve) => addEventListener('change', resolve, true));

  async function timed(act: () => void): Promise<number> {
    await nextTask();
    const start = performance.now();
    act();
    return (await settled()) - start;
  }

  function point(type: string, [x, y]: Spot): void {
    const canvas = find('[aria-label="Viewport"] canvas');
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const place = { clientX: left + x * width, clientY: top + y * height };
    canvas.dispatchEvent(new PointerEvent(type, { ...place, pointerId: 1, pointerType: 'mouse', bubbles: true }));
  }

  return {
    /** From the start of navigation to the first picture. */
    ready: () => ready,
    settled,

    look(): Watched {
      note(observer.takeRecords());
      const watched = { frames, longestTaskMs, compiled };
      [frames, longestTaskMs, compiled] = [[], 0, []];
      return watched;
    },

    /** From the moment that files are chosen. */
    async opening(): Promise<number> {
      const { timeStamp } = await chosen();
      await nextTask();
      return (await settled()) - timeStamp;
    },

    async firstPicture(): Promise<number> {
      const { timeStamp } = await chosen();
      await new Promise<void>((resolve) => (onFrame = resolve));
      return performance.now() - timeStamp;
    },

    click: (control: HTMLElement) => timed(() => control.click()),

    async slide(label: string, values: readonly number[]): Promise<number[]> {
      const slider = find<HTMLInputElement>(`input[aria-label="${label} slider"]`);
      const send = (type: string) => slider.dispatchEvent(new Event(type, { bubbles: true }));
      const times = [];
      for (const value of values) times.push(await timed(() => ((slider.valueAsNumber = value), send('input'))));
      await timed(() => send('change'));
      return times;
    },

    async orbit(moves: number): Promise<number[]> {
      const times = [];
      point('pointerdown', [0.5, 0.5]);
      for (let move = 1; move <= moves; move++) {
        const start = performance.now();
        await new Promise<void>((resolve) => {
          onFrame = resolve;
          point('pointermove', [0.5 + (0.6 * move) / moves, 0.5]);
        });
        times.push(performance.now() - start);
      }
      point('pointerup', [1.1, 0.5]);
      return times;
    },

    /** The times of the press and of each move. */
    async stroke(path: readonly Spot[]): Promise<number[]> {
      const times = [];
      for (const spot of path) times.push(await timed(() => point(times.length ? 'pointermove' : 'pointerdown', spot)));
      await timed(() => point('pointerup', path[path.length - 1]));
      return times;
    },
  };
}
