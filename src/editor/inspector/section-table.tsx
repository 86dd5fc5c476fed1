import { formatBytes, formatCount } from '../../base/format';
import { ALIGNMENT, FILE_HEADER, type GridLayout, SECTION_NAMES } from '../../engine/plain';
import { LAYER_COLORS } from '../../viewer/palette';
import type { NodeLevel } from '../../viewer/types';
import { activeGridOf, useEditor } from '../state/store';
import type { FilePlace } from './layouts';

const LEVELS: Partial<Record<string, NodeLevel>> = {
  [SECTION_NAMES.upper]: 'upper',
  [SECTION_NAMES.lower]: 'lower',
  [SECTION_NAMES.leaf]: 'leaf',
};
const COLORS = { upper: LAYER_COLORS.uppers, lower: LAYER_COLORS.lowers, leaf: LAYER_COLORS.leaves };
/** Pointing at a section's bar marks this share of its nodes. */
const MARKED_SHARE = 1 / 12;

function colorOf(name: string): string {
  const level = LEVELS[name];
  return level ? COLORS[level] : name.startsWith('blind') ? LAYER_COLORS.added : 'var(--faint)';
}

/** Marks a section's nodes in the viewport: all of them, or those around a share of the way through it. */
function highlight(name?: string, share?: number): void {
  const [level, { summary, highlight: earlier }] = [LEVELS[name ?? ''], useEditor.getState()];
  const grid = summary?.grids.find(({ id }) => id === activeGridOf()?.id);
  if (!level || !grid) return void (earlier && useEditor.setState({ highlight: null }));
  const nodes = { upper: grid.result.uppers, lower: grid.result.lowers, leaf: grid.result.leaves }[level];
  const count = Math.ceil(nodes * MARKED_SHARE);
  const range = share !== undefined && { first: Math.round(share * (nodes - count)), count };
  useEditor.setState({ highlight: { grid: grid.id, level, ...range } });
}

interface LayoutProps {
  readonly label: string;
  readonly layout: GridLayout;
  /** Whether these are the nodes that the viewport shows. */
  readonly isShown?: boolean;
}

export function SectionBar({ label, layout, isShown, fullSize }: LayoutProps & { fullSize: number }) {
  return (
    <div className="file-bar">
      <div className="row spread">
        <span className="label">{label}</span>
        <span title={`${formatCount(layout.size)} bytes`}>{formatBytes(layout.size)}</span>
      </div>
      <div className="bar" style={{ width: `${(100 * layout.size) / fullSize}%` }} onPointerLeave={() => highlight()}>
        {layout.sections.map(({ name, size }) => (
          <i
            key={name}
            title={`${name}: ${formatBytes(size)}`}
            style={{ flexGrow: size, background: colorOf(name) }}
            onPointerMove={({ nativeEvent, currentTarget }) =>
              isShown && highlight(name, Math.min(Math.max(nativeEvent.offsetX / currentTarget.offsetWidth, 0), 1))
            }
          />
        ))}
      </div>
    </div>
  );
}

function FileRow({ name, offset, size }: { name: string; offset: number; size: number }) {
  return (
    <tr onPointerEnter={() => highlight()}>
      <th scope="row">
        <i className="swatch" />
        {name}
      </th>
      <td>{formatCount(offset)}</td>
      <td>{formatCount(size)}</td>
      <td colSpan={2} />
    </tr>
  );
}

/** With a place, offsets count from the start of the file, and otherwise from that of the grid. */
export function SectionTable({ label, layout, isShown, place }: LayoutProps & { place?: FilePlace }) {
  return (
    <table className="figures small sections" aria-label={`${label} sections`} onPointerLeave={() => highlight()}>
      <thead>
        <tr>
          <th>{label}</th>
          <th title={`Bytes from the start of the ${place ? 'file' : 'grid'}`}>{place ? 'In file' : 'In grid'}</th>
          <th>Bytes</th>
          <th title="Padding bytes after the payload">Pad</th>
          <th title={`Starts at a multiple of ${ALIGNMENT} bytes from the start of the grid`}>{ALIGNMENT}</th>
        </tr>
      </thead>
      <tbody>
        {place && <FileRow name="file header" offset={0} size={FILE_HEADER.bytes} />}
        {place && <FileRow name="directory" offset={FILE_HEADER.bytes} size={place.gridsStart - FILE_HEADER.bytes} />}
        {layout.sections.map(({ name, offset, size, padding }) => (
          <tr key={name} onPointerEnter={() => isShown && highlight(name)}>
            <th scope="row" title={name}>
              <i className="swatch" style={{ background: colorOf(name) }} />
              {name.replace(' nodes', '').replace('blind data: ', '')}
            </th>
            <td>{formatCount((place?.start ?? 0) + offset)}</td>
            <td>{formatCount(size)}</td>
            <td>{padding}</td>
            <td className={offset % ALIGNMENT === 0 ? 'good' : 'bad'}>{offset % ALIGNMENT === 0 ? '✓' : '✗'}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
