import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { EngineWorker } from '../worker/engine-worker';
import { started } from '../worker/start';
import { createQueryClient } from './inspector/use-query';
import { Builder } from './session/building';
import { followStore } from './session/connection';
import { Opener } from './session/opening';
import { openServedFiles } from './session/served-files';
import { type Workbench, WorkbenchContext } from './session/workbench';
import { App } from './shell/app';
import { NoGpu } from './shell/no-gpu';
import { bindShortcuts } from './shell/shortcuts';
import { busyDuring } from './state/busy';
import { messageOf, reportError } from './state/messages';
import { useEditor } from './state/store';
import { followTheme } from './state/theme';
import './styles/index.css';
import { ToolQueue } from './tools/queue';

function startWorkbench(): Workbench {
  const worker = started.then((port) => new EngineWorker(port));
  worker.catch((error: unknown) => useEditor.setState({ loadFailure: messageOf(error) }));
  const builder = new Builder();
  const autosaver = busyDuring(import('./storage/autosave').then(({ Autosaver }) => Autosaver.start(worker)));
  const workbench = { worker, builder, opener: new Opener(builder, worker), queue: new ToolQueue(builder), autosaver };
  busyDuring(autosaver.then(() => openServedFiles(workbench.opener))).catch(reportError);
  followStore(builder);
  bindShortcuts(workbench);
  return workbench;
}

followTheme();
createRoot(document.getElementById('app') as HTMLElement).render(
  'gpu' in navigator ? (
    <WorkbenchContext value={startWorkbench()}>
      <QueryClientProvider client={createQueryClient()}>
        <App />
      </QueryClientProvider>
    </WorkbenchContext>
  ) : (
    <NoGpu reason="The browser has no WebGPU, or has it switched off." />
  ),
);
