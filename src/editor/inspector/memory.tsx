import { useSyncExternalStore } from 'react';
import { formatBytes, formatCount } from '../../base/format';
import { useBusy } from '../state/busy';
import { runtime } from '../state/runtime';
import { activeSummaryOf, useEditor } from '../state/store';
import { Fact, Facts } from './facts';

/** Memory changes with all work, so it is read whenever the page comes to rest. */
function subscribe(update: () => void) {
  return useBusy.subscribe((count) => count === 0 && update());
}

function Bytes({ label, help, bytes }: { label: string; help: string; bytes: number }) {
  return (
    <Fact label={label} help={help}>
      <data value={bytes} title={`${formatCount(bytes)} bytes`}>
        {formatBytes(bytes)}
      </data>
    </Fact>
  );
}

export function Memory() {
  const live = useSyncExternalStore(subscribe, () => runtime.device?.memory.liveBytes ?? 0);
  const buffers = useSyncExternalStore(subscribe, () => runtime.device?.memory.liveBuffers ?? 0);
  const peak = useSyncExternalStore(subscribe, () => runtime.device?.memory.peakBytes ?? 0);
  const scratch = useEditor((state) => activeSummaryOf(state)?.scratchBytes ?? 0);
  return (
    <Facts>
      <Bytes label="Live" help="Points, grids and the results kept for undo" bytes={live} />
      <Bytes label="Peak" help="The most since the page was opened" bytes={peak} />
      <Bytes label="Scratch" help="What the last build took beyond its result" bytes={scratch} />
      <Fact label="Live buffers">{formatCount(buffers)}</Fact>
    </Facts>
  );
}
