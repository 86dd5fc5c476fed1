import type { Workbench } from '../session/workbench';

export interface Shortcut {
  /** In the notation of tinykeys, such as `e` or `$mod+Shift+z`. The help shows the first. */
  readonly keys: readonly string[];
  readonly label: string;
  /** The heading that the help lists it under. */
  readonly group: string;
  /** It changes nothing but the tool, so it may follow a value straight from its field. */
  readonly isHarmless?: boolean;
  run(workbench: Workbench): void;
}
