import { useEffect, useState } from 'react';
import { formatBytes, formatCount } from '../../base/format';
import type { MemoryUse } from '../../engine/session/session';
import { Row } from '../controls/layout';
import { Select } from '../controls/select';
import { useBusy } from '../state/busy';
import { useConnection } from '../state/connection';
import { useMemoryBudget } from '../state/memory-budget';
import { activeSummaryOf, useEditor } from '../state/store';
import { Fact, Facts } from './facts';
import { useUnhurried } from './use-unhurried';

const BUDGETS = [0.5, 1, 2, 4, 8, 16, 32, 64, 128].map((gibibytes) => gibibytes * 2 ** 30);

/** Memory changes with all work, so it is read whenever the page comes to rest. */
function useMemory(): MemoryUse {
  const session = useConnection((connection) => connection.session);
  const [memory, setMemory] = useState({ liveBytes: 0, liveBuffers: 0, peakBytes: 0, capacityBytes: 0 });
  useEffect(() => {
    const read = () => void session?.memory().then(setMemory);
    read();
    return useBusy.subscribe((count) => count === 0 && useEditor.getState().history.gesture === undefined && read());
  }, [session]);
  return memory;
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

function Budget({ capacityBytes }: { capacityBytes: number }) {
  const { bytes } = useMemoryBudget();
  const automatic = bytes === undefined ? `Automatic, ${formatBytes(capacityBytes)}` : 'Automatic';
  const options = BUDGETS.map((budget) => ({ value: String(budget), label: formatBytes(budget) }));
  return (
    <Row
      label="Budget"
      help="The most GPU memory to use. A cloud that needs over half of it is read again for each build"
    >
      <Select
        label="Memory budget"
        value={String(bytes ?? '')}
        options={[{ value: '', label: automatic }, ...options]}
        onChange={(value) => useMemoryBudget.setState({ bytes: value ? Number(value) : undefined })}
      />
    </Row>
  );
}

export function Memory() {
  const { liveBytes: live, liveBuffers: buffers, peakBytes: peak, capacityBytes } = useMemory();
  const scratch = useUnhurried((state) => activeSummaryOf(state)?.scratchBytes ?? 0);
  return (
    <>
      <Facts>
        <Bytes label="Live" help="Points, grids and the results kept for undo" bytes={live} />
        <Bytes label="Peak" help="The most since the page was opened" bytes={peak} />
        <Bytes label="Scratch" help="What the last build took beyond its result" bytes={scratch} />
        <Fact label="Live buffers">{formatCount(buffers)}</Fact>
      </Facts>
      <Budget capacityBytes={capacityBytes} />
    </>
  );
}
