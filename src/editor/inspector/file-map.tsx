import { dequal } from 'dequal/lite';
import { Lightbulb } from 'lucide-react';
import { useState } from 'react';
import { DEFAULT_EXPORT, type ExportSettings } from '../../engine/export/settings';
import { writesPointGrid } from '../../engine/plain';
import type { GridSummary } from '../../engine/session/summary';
import { Segmented } from '../controls/segmented';
import { DOWNLOAD_PREVIEW, EXPORT_PREVIEW } from '../export/preview';
import { formatShare } from '../format';
import { activeSummaryOf, recipeOf, useEditor } from '../state/store';
import { indexLayout, placeInFile } from './layouts';
import { SectionBar, SectionTable } from './section-table';
import { useDownload } from './use-download';
import { useQuery } from './use-query';
import { useUnhurried } from './use-unhurried';
import { Validation } from './validation';

/** Below this, the size of internal nodes is of no concern. */
const HINT_BYTES = 2 ** 22;
const MAX_TABLES = 4;

interface MapProps {
  /** Those of the file whose start the offsets count from. Without them, they count from the grid's. */
  readonly file?: ExportSettings;
}

function IndexMap({ grid, file }: MapProps & { readonly grid: GridSummary }) {
  const shown = useUnhurried(({ summary }) => summary?.grids)?.filter(({ isShown }) => isShown) ?? [];
  const index = shown.findIndex(({ id }) => id === grid.id);
  const layouts = shown.map(({ name, result }, at) => ({
    name,
    layout: indexLayout(name, at === index ? grid.result : result),
  }));
  // The sizes of the grids before it tell where it starts.
  const isKnown = index >= 0 && shown.slice(0, index).every(({ result }) => result.isLeavesOnly);
  const place = file && isKnown ? placeInFile(layouts, index, file) : undefined;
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

function ExportMap({ file, preview }: MapProps & { readonly preview: typeof EXPORT_PREVIEW }) {
  const { value, failure } = useQuery(preview);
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

const STARTS = [
  { value: true, label: 'File offsets' },
  { value: false, label: 'Grid offsets' },
];

export function FileMap() {
  const settings = useEditor((state) => recipeOf(state).export);
  const [choice, setChoice] = useState<string>();
  const [isInFile, setIsInFile] = useState(true);
  const grid = useDownload(useUnhurried(activeSummaryOf));
  if (!grid) return null;
  const isNvdb = settings.format === 'nvdb';
  const isUsual =
    settings.preset === 'none' && (settings.type === 'auto' || (settings.type === 'index' && grid.isBare));
  const hasIndex = grid.isIndexed && !grid.result.schemas.some(({ isOwn }) => isOwn);
  // Any but an index grid is prepared anew after every change, so a painted cloud's file is mapped only on request.
  const options = [
    ...(hasIndex ? [{ value: 'index', label: 'Index grid' }] : []),
    ...(hasIndex && grid.isBare ? [] : [{ value: 'download', label: 'Download' }]),
    ...(isNvdb && !(isUsual && (grid.isBare || dequal(settings, DEFAULT_EXPORT)))
      ? [{ value: 'export', label: 'Export settings' }]
      : []),
  ];
  const wanted = choice ?? (writesPointGrid(settings) ? 'export' : undefined);
  const { value: shown } = options.find(({ value }) => value === wanted) ?? options[0];
  const mapped = shown === 'export' || (isNvdb && options.length === 1) ? settings : DEFAULT_EXPORT;
  const isPlain = mapped.codec === 'none';
  const file = isPlain && isInFile ? mapped : undefined;
  return (
    <>
      {options.length > 1 && <Segmented label="File to map" value={shown} options={options} onChange={setChoice} />}
      {shown === 'index' ? (
        <IndexMap grid={grid} file={file} />
      ) : (
        <ExportMap file={file} preview={shown === 'export' ? EXPORT_PREVIEW : DOWNLOAD_PREVIEW} />
      )}
      {isPlain && <Segmented label="Offsets" value={isInFile} options={STARTS} onChange={setIsInFile} />}
      <Validation settings={mapped} />
    </>
  );
}
