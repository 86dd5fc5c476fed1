import { Cpu, HardDrive } from 'lucide-react';
import { useConnection } from '../state/connection';
import { AUTOSAVE_LABELS, statusOf, useSaving } from '../storage/status';

export function StatusBar() {
  const device = useConnection(({ session }) => session?.deviceName);
  const autosave = useSaving(statusOf);
  return (
    <footer className="status-bar">
      <span className={autosave === 'failed' ? 'bad' : undefined}>
        <HardDrive size={12} aria-hidden />
        {AUTOSAVE_LABELS[autosave]}
      </span>
      <span className="spacer">Drop a point cloud, mesh or grid anywhere. Your files never leave this computer.</span>
      <span>
        <Cpu size={12} aria-hidden />
        {device ?? 'Starting the GPU…'}
      </span>
    </footer>
  );
}
