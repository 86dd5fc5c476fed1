import { X } from 'lucide-react';
import { useState } from 'react';
import { parseChannel } from '../../engine/plain';
import type { Reduction } from '../../model/channel';
import { IconButton } from '../controls/icon-button';
import { Disclosure, Row } from '../controls/layout';
import { Select } from '../controls/select';
import { setOnActiveGrid } from '../state/grid-changes';
import { activeGridOf, activeSummaryOf, useEditor } from '../state/store';

const REDUCTION_LABELS: Record<Reduction, string> = {
  mean: 'Mean',
  min: 'Least',
  max: 'Greatest',
  sum: 'Sum',
  deviation: 'Deviation',
  mode: 'Commonest',
};

/** Which attributes of the points become channels, and how a voxel's points make one value. */
export function Channels() {
  const [isOpen, setOpen] = useState(false);
  const attributes = useEditor((state) => activeSummaryOf(state)?.attributes) ?? [];
  const channels = useEditor((state) => activeGridOf(state)?.channels) ?? [];
  if (attributes.length + channels.length === 0) return null;
  const set = (chosen: readonly string[]) => setOnActiveGrid({ channels: [...new Set(chosen)] }, 'Channels');
  const named = (name: string) => attributes.find((attribute) => attribute.name === name);

  function add(name: string) {
    const others = Object.keys(REDUCTION_LABELS).filter((reduction) => reduction !== named(name)?.reduction);
    const unused = [name, ...others.map((reduction) => `${name}:${reduction}`)].find(
      (text) => !channels.includes(text),
    );
    if (unused) set([...channels, unused]);
  }

  function row(text: string, index: number) {
    const { name, attribute, reduction = named(attribute)?.reduction ?? 'mean' } = parseChannel(text);
    const options = Object.entries(REDUCTION_LABELS).map(([value, label]) => ({ value, label }));
    return (
      <Row key={index} label={attribute} help={`The channel ${name}`}>
        <Select
          label={`Reduction of ${attribute}`}
          value={reduction as string}
          options={options}
          onChange={(chosen) => set(channels.with(index, `${attribute}:${chosen}`))}
        />
        <IconButton icon={X} label={`Remove channel ${name}`} onClick={() => set(channels.toSpliced(index, 1))} />
      </Row>
    );
  }

  const choices = [
    { value: '', label: 'Add an attribute…', disabled: true },
    ...attributes.map(({ name }) => ({ value: name, label: name })),
  ];
  return (
    <>
      <Disclosure label="Channels from attributes" open={isOpen} onToggle={setOpen} />
      {isOpen && channels.map(row)}
      {isOpen && <Select label="New channel" value="" options={choices} onChange={add} />}
    </>
  );
}
