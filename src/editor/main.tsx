import { createRoot } from 'react-dom/client';
import '../base/disposable';
import { followStore } from './session/connection';
import { App } from './shell/app';
import { bindShortcuts } from './shell/shortcuts';
import { busyDuring } from './state/busy';
import { reportError } from './state/messages';
import { useEditor } from './state/store';
import { followTheme } from './state/theme';
import './styles/index.css';

followTheme();
if ('gpu' in navigator) {
  followStore();
  bindShortcuts();
  busyDuring(import('./storage/autosave').then(({ startAutosave }) => startAutosave())).catch(reportError);
} else {
  useEditor.setState({ gpuFailure: 'The browser has no WebGPU, or has it switched off.' });
}
createRoot(document.getElementById('app') as HTMLElement).render(<App />);
