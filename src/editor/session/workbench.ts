import { createContext, use } from 'react';
import type { EngineWorker } from '../../worker/engine-worker';
import type { Autosaver } from '../storage/autosave';
import type { ToolQueue } from '../tools/queue';
import type { Builder } from './building';
import type { Opener } from './opening';

/** The parts of the editor that have work under way. main.tsx makes one of each. */
export interface Workbench {
  readonly worker: Promise<EngineWorker>;
  readonly builder: Builder;
  readonly opener: Opener;
  readonly queue: ToolQueue;
  /** Its code loads beside the page's. */
  readonly autosaver: Promise<Autosaver>;
}

export const WorkbenchContext = createContext<Workbench | undefined>(undefined);

export function useWorkbench(): Workbench {
  const workbench = use(WorkbenchContext);
  if (!workbench) throw new Error('There is no workbench above this component');
  return workbench;
}
