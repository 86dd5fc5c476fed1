import type { Device } from '../../engine/device';
import type { Evaluation, GridResult } from '../../engine/evaluate/evaluation';
import type { LiveProject } from '../../engine/evaluate/live';
import type { Input } from '../../formats/bytes/sources';
import type { Viewport } from '../../viewer/viewport';
import { activeGridOf, useEditor } from './store';

interface Runtime {
  /** These three are replaced when the device is lost, which the store's `connection` counts. */
  device?: Device;
  project?: LiveProject;
  viewport?: Viewport;
  /** Replaced just before the store's `summary` changes and disposed just after, so `share()` what you keep. */
  evaluation?: Evaluation;
  /** By source id. It only grows, so that undo finds every file. */
  readonly files: Map<string, Input>;
}

/** What is not plain data, and so stays out of the store. */
export const runtime: Runtime = { files: new Map() };

export function activeResult(): GridResult | undefined {
  const active = activeGridOf();
  return runtime.evaluation?.grids.find(({ id }) => id === active?.id);
}

export function useViewport(): Viewport | undefined {
  return useEditor(() => runtime.viewport);
}
