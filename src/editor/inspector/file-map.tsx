import { Lightbulb } from 'lucide-react';
import { useState } from 'react';
import { DEFAULT_EXPORT, type ExportSettings } from '../../engine/export/settings';
import { writesPointGrid } from '../../engine/plain';
import type { GridSummary } from '../../engine/session/summary';
import { Segmented } from '../controls/segmented';
import { EXPORT_PREVIEW } from '../export/preview';
import { formatShare } from '../format';
import { activeSummaryOf, recipeOf, useEditor } from '../state/store';
import { indexLayout, placeInFile } from './layouts';
import { SectionBar, SectionTable } from './section-table';
import { useQuery } from './use-query';
import { Validation } from './validation';

/** Below this, the size of internal nodes is of no concern. */
const HINT_BYTES = 2 ** 22;
const MAX_TABLES = 4;

interface MapProps {
  /** Those of the file whose start the offsets count from. Without them, they count from the grid's. */
  readonly file?: ExportSettings;
}

/** An index grid turns tiles into voxels, so the counts of leaves and nodes do not give its layout. */
const hasTiles = (grid?: GridSummary) => grid !== undefined && grid.result.tiles > 0;

function IndexMap({ file }: MapProps) {
  const grid = useEditor(activeSummaryOf);
  const written = useEditor(({ summary }) => summary?.grids)?.filter(({ isShown }) => isShown) ?? [];
  if (!grid) return null;
  if (hasTiles(grid))
    return <p className="empty">A grid with tiles has a map only under Export settings, for a .nvdb.</p>;
  const layouts = written.map(({ name, result }) => ({ name, layout: indexLayout(name, result) }));
  const place = file && grid.isShown ? placeInFile(layouts, written.indexOf(grid), file) : undefined;
  const result = { label: 'Result', layout: indexLayout(grid.name, grid.result), isShown: true, place };
  const source = { label: 'Source', layout: indexLayout(grid.name, grid.base) };
  const maps = grid.steps.length > 0 ? [source, result] : [{ ...result, label: 'Index grid' }];
  const fullSize = Math.max(...maps.map(({ layout }) => layout.size));
  const { size, upper, leaf } = result.layout;
  const internalShare = (leaf - upper) / size;
  return (
    <>
      {maps.map((map) => (
        <SectionBar key={map.label} {...map} fullSize={fullSize} />
      ))}
      {maps.toReversed().map((map) => (
        <SectionTable key={map.label} {...map} />
      ))}
      {internalShare > 0.5 && size > HINT_BYTES && (
        <p className="hint">
          <Lightbulb size={14} aria-hidden />
          Internal nodes are {formatShare(internalShare)} of this file: each takes its full size however few leaves it
          has. A larger voxel size, removing stray islands or ZIP shrinks it.
        </p>
      )}
    </>
  );
}

function ExportMap({ file }: MapProps) {
  const { value, failure } = useQuery(EXPORT_PREVIEW);
  const grids = value?.grids.slice(0, MAX_TABLES) ?? [];
  const fullSize = Math.max(...grids.map(({ layout }) => layout.size));
  if (failure) return <p className="empty">{failure}</p>;
  return grids.map(({ label, layout }, index) => (
    <div key={index} className="stack">
      <SectionBar {...{ label, layout, fullSize }} isShown />
      <SectionTable
        label="Section"
        layout={layout}
        place={file && value && placeInFile(value.grids, index, file)}
        isShown
      />
    </div>
  ));
}

const CHOICES = [
  { value: false, label: 'Index grid' },
  { value: true, label: 'Export settings' },
];

const STARTS = [
  { value: true, label: 'File offsets' },
  { value: false, label: 'Grid offsets' },
];

export function FileMap() {
  const settings = useEditor((state) => recipeOf(state).export);
  const [choice, setChoice] = useState<boolean>();
  const [isInFile, setIsInFile] = useState(true);
  // Mapping an export prepares it after every change, which only a point grid's blind data is worth unasked.
  const wantsExport = choice ?? writesPointGrid(settings);
  const hasValues = useEditor((state) => activeSummaryOf(state)?.result.schemas.some(({ isOwn }) => isOwn));
  const isIndex = settings.type === 'index' || (settings.type === 'auto' && !hasValues);
  const isTiled = useEditor((state) => hasTiles(activeSummaryOf(state)));
  const differs = settings.format === 'nvdb' && (settings.preset !== 'none' || !isIndex || isTiled);
  const hasGrid = useEditor((state) => activeSummaryOf(state) !== undefined);
  if (!hasGrid) return null;
  const showsExport = differs && wantsExport;
  const mapped = settings.format === 'nvdb' && (showsExport || !differs) ? settings : DEFAULT_EXPORT;
  const isPlain = mapped.codec === 'none';
  const file = isPlain && isInFile ? mapped : undefined;
  return (
    <>
      {differs && <Segmented label="File to map" value={wantsExport} options={CHOICES} onChange={setChoice} />}
      {showsExport ? <ExportMap file={file} /> : <IndexMap file={file} />}
      {isPlain && <Segmented label="Offsets" value={isInFile} options={STARTS} onChange={setIsInFile} />}
      <Validation settings={mapped} />
    </>
  );
}
