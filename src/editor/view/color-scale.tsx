import { useShallow } from 'zustand/react/shallow';
import { componentName } from '../../viewer/looks';
import { type ColorMap, RAMPS } from '../../viewer/palette';
import { channelOf } from '../../viewer/types';
import { Checkbox } from '../controls/checkbox';
import { Row } from '../controls/layout';
import { NumberField } from '../controls/number-field';
import { Select } from '../controls/select';
import { formatNumber } from '../format';
import { changeView, type EditorState, useEditor } from '../state/store';
import { useLegends } from './use-viewport-value';

const COLORINGS = [
  { value: 'auto', label: 'Auto colour' },
  { value: 'solid', label: 'Solid' },
  { value: 'height', label: 'Height' },
  { value: 'leaf', label: 'Leaf' },
] as const;

const COLOR_MAPS = [
  { value: 'auto', label: 'Auto' } as const,
  ...(Object.keys(RAMPS) as ColorMap[]).map((value) => ({ value, label: value[0].toUpperCase() + value.slice(1) })),
];

function schemasOf({ summary }: EditorState) {
  const all = summary?.grids.flatMap(({ base, result }) => [...base.schemas, ...result.schemas]) ?? [];
  return all.filter(({ semantic }) => semantic !== 'exact');
}

export function ColorChoice() {
  const colorBy = useEditor(({ view }) => view.colorBy);
  // A drag leaves channels out for a moment, and the choice must stay.
  const names = useEditor(
    useShallow((state) => [
      ...new Set(
        schemasOf(state)
          .map(({ name }) => name)
          .concat(channelOf(colorBy) ?? []),
      ),
    ]),
  );
  const options = [...COLORINGS, ...names.map((name) => ({ value: `channel:${name}` as const, label: name }))];
  return (
    <Select
      label="Colour by"
      value={colorBy}
      options={options}
      onChange={(colorBy) => changeView({ colorBy, component: null, range: null })}
    />
  );
}

function ComponentChoice() {
  const { colorBy, component } = useEditor(({ view }) => view);
  const schema = useEditor((state) =>
    schemasOf(state).find(({ name, isOwn }) => (colorBy === 'auto' ? isOwn : name === channelOf(colorBy))),
  );
  if (!schema || schema.components === 1) return null;
  const options = [
    { value: 'all', label: schema.semantic === 'color' ? 'Colour' : 'Length' },
    ...Array.from({ length: schema.components }, (_, at) => ({ value: `${at}`, label: componentName(schema, at) })),
  ];
  return (
    <Row label="Component">
      <Select
        label="Component"
        value={`${component ?? 'all'}`}
        options={options}
        onChange={(value) => changeView({ component: value === 'all' ? null : Number(value), range: null })}
      />
    </Row>
  );
}

/** How values become colours. */
export function ColorScale() {
  const { colorMap, range } = useEditor(({ view }) => view);
  const ramp = useLegends().find((legend) => legend.kind === 'ramp');
  const [min, max] = range ?? [ramp?.min ?? 0, ramp?.max ?? 1].map((value) => Number(formatNumber(value)));
  return (
    <>
      <ComponentChoice />
      <Row label="Colour map">
        <Select
          label="Colour map"
          value={colorMap ?? 'auto'}
          options={COLOR_MAPS}
          onChange={(value) => changeView({ colorMap: value === 'auto' ? null : value })}
        />
      </Row>
      <Row label="Range">
        <NumberField label="Range min" value={min} onChange={(value) => changeView({ range: [value, max] })} />
        <NumberField label="Range max" value={max} onChange={(value) => changeView({ range: [min, value] })} />
      </Row>
      <Checkbox
        label="Range follows the data"
        checked={range === null}
        onChange={(follows) => changeView({ range: follows ? null : [min, max] })}
      />
    </>
  );
}
