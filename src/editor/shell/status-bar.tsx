import { Cpu, HardDrive } from 'lucide-react';
import { describeDevice } from '../../gpu/device';
import { runtime } from '../state/runtime';
import { useEditor } from '../state/store';
import { AUTOSAVE_LABELS, useAutosaveStatus } from '../storage/status';

export function StatusBar() {
  const device = useEditor(() => runtime.device?.gpu.device);
  const autosave = useAutosaveStatus();
  return (
    <footer className="status-bar">
      <span className={autosave === 'failed' ? 'bad' : undefined}>
        <HardDrive size={12} aria-hidden />
        {AUTOSAVE_LABELS[autosave]}
      </span>
      <span className="spacer">Drop a point cloud, mesh or grid anywhere. Your files never leave this computer.</span>
      <span>
        <Cpu size={12} aria-hidden />
        {device ? describeDevice(device) : 'Starting the GPU…'}
      </span>
    </footer>
  );
}
