import { Download, Info, TriangleAlert } from 'lucide-react';
import { formatBytes, formatCount } from '../../base/format';
import { EXPORT_CHOICES, type ExportSettings } from '../../engine/export/settings';
import { writesMesh, writesPointGrid } from '../../engine/plain';
import { Dialog } from '../controls/dialog';
import { Row } from '../controls/layout';
import { Select } from '../controls/select';
import { formatVector } from '../format';
import { Fact, Facts } from '../inspector/facts';
import { useQuery } from '../inspector/use-query';
import { useWorkbench } from '../session/workbench';
import { changeExport } from '../state/changes';
import { recipeOf, showDialog, useEditor } from '../state/store';
import { MeshOptions } from './mesh-options';
import { EXPORT_PREVIEW } from './preview';
import { exportFile } from './saving';
import { SourceUp } from './source-up';
import { settingsFor, targetOf, TARGETS } from './targets';

const WORDS: Partial<Record<string, string>> = {
  index: 'Index (OnIndex)',
  mask: 'Mask',
  density: 'Density',
  color: 'Colour (Vec3f)',
  rgba8: 'Colour (RGBA8)',
  udf: 'Unsigned distance',
  sdf: 'Level set',
  zip: 'ZIP',
  blosc: 'BLOSC',
  fp4: '4 bits',
  fp8: '8 bits',
  fp16: '16 bits',
  fpn: 'As few bits as each leaf needs',
  id: 'id: record numbers',
  compatible: 'Compatible: every NanoVDB',
  current: 'Current: 32.6 and later',
  none: 'None',
  partial: 'Partial',
  full: 'Full',
  keep: 'As the source',
  y: 'Y',
  z: 'Z',
  surviving: 'Source points in a voxel',
  centres: 'One at each voxel centre',
  nearest: 'The source point nearest each voxel’s mean',
  mean: 'The mean of each voxel’s points',
};

/** `auto` means something else for each setting. */
const AUTOMATIC: Partial<Record<string, string>> = { type: 'Automatic', encoding: 'Lossless' };

function Choice({
  name,
  label,
  without = [],
}: {
  name: keyof typeof EXPORT_CHOICES;
  label: string;
  without?: string[];
}) {
  const value = useEditor((state) => recipeOf(state).export[name]);
  const choices: readonly string[] = EXPORT_CHOICES[name];
  const options = choices
    .filter((choice) => choice === value || !without.includes(choice))
    .map((choice) => ({ value: choice, label: (choice === 'auto' ? AUTOMATIC[name] : WORDS[choice]) ?? choice }));
  return (
    <Row label={label}>
      <Select {...{ label, value, options }} onChange={(choice) => changeExport({ [name]: choice })} />
    </Row>
  );
}

function Options({ settings }: { settings: ExportSettings }) {
  const { format, preset, type } = settings;
  const isVolume = format === 'nvdb' || format === 'vdb';
  const mayHoldFloats =
    preset === 'renderer' || (preset === 'none' && !['index', 'mask', 'points', 'rgba8'].includes(type));
  return (
    <>
      {writesPointGrid(settings) ? (
        <Choice name="encoding" label="Encoding" />
      ) : (
        isVolume &&
        preset === 'none' && (
          <Choice name="type" label="Type" without={format === 'vdb' ? ['index', 'points', 'rgba8'] : ['points']} />
        )
      )}
      {format === 'vdb' && preset === 'none' && <Choice name="up" label="Up axis" />}
      <MeshOptions settings={settings} />
      <SourceUp settings={settings} />
      {(format === 'las' || format === 'laz' || format === 'ply') && !writesMesh(settings) && (
        <Choice name="points" label="Points" />
      )}
      {format === 'nvdb' && <Choice name="magic" label="Magic" />}
      {format === 'nvdb' && <Choice name="checksum" label="Checksum" />}
      {isVolume && (mayHoldFloats || settings.quantise !== 'none') && (
        <Choice name="quantise" label="Quantise" without={format === 'vdb' ? ['fp4', 'fp8', 'fpn'] : []} />
      )}
      {isVolume && <Choice name="codec" label="Compression" />}
    </>
  );
}

function Outcome({ settings }: { settings: ExportSettings }) {
  const { value, failure, pending } = useQuery(EXPORT_PREVIEW);
  const { queue } = useWorkbench();
  const isCompressed = settings.format === 'laz' || (settings.codec !== 'none' && value?.gridTypes);
  const estimate = `${isCompressed ? 'under' : 'about'} ${formatBytes(value?.estimatedSize ?? 0)}`;
  const size = value?.size === undefined ? estimate : formatBytes(value.size);

  function save() {
    showDialog(null);
    queue.afterEdits(() => exportFile(settings));
  }

  return (
    <>
      <div className="outcome stack" data-pending={pending}>
        {failure ? (
          <p className="hint warning" role="alert">
            <TriangleAlert size={14} aria-hidden />
            {failure}
          </p>
        ) : (
          <Facts>
            <Fact label="Size">{value ? size : '…'}</Fact>
            {value?.pointCount !== undefined && <Fact label="Points">{formatCount(value.pointCount)}</Fact>}
            {value?.gridTypes && (
              <Fact label="Grids">{value.gridTypes.map(({ name, type }) => `${name} (${type})`).join(', ')}</Fact>
            )}
            <Fact label="Origin shift" help="Add this to the file's coordinates to get those of the source">
              {value?.originShift.some(Boolean) ? formatVector(value.originShift) : value ? 'none' : '…'}
            </Fact>
            {value?.quantisationError !== undefined && (
              <Fact label="Quantisation error" help="The farthest that a point moves along an axis, in world units">
                {value.quantisationError ? value.quantisationError.toPrecision(2) : 'none'}
              </Fact>
            )}
          </Facts>
        )}
        {value?.losses.map((text) => (
          <p key={text} className="hint warning">
            <TriangleAlert size={14} aria-hidden />
            {text}
          </p>
        ))}
        {value?.notices.map((text) => (
          <p key={text} className="hint">
            <Info size={14} aria-hidden />
            {text}
          </p>
        ))}
      </div>
      <button type="button" className="button primary" disabled={failure !== undefined && !pending} onClick={save}>
        <Download size={14} aria-hidden />
        Export .{settings.format}
      </button>
    </>
  );
}

export default function ExportDialog() {
  const settings = useEditor((state) => recipeOf(state).export);
  const chosen = targetOf(settings);
  return (
    <Dialog title="Export" className="export">
      <div className="export-body">
        <fieldset className="targets">
          <legend>What is the file for?</legend>
          {TARGETS.map((target) => (
            <label key={target.label}>
              <input
                type="radio"
                name="target"
                aria-label={target.label}
                checked={target === chosen}
                onChange={() => changeExport(settingsFor(target, settings))}
              />
              {target.label}
              <small>.{target.settings.format}</small>
            </label>
          ))}
        </fieldset>
        <div className="export-options stack">
          <h3>{chosen.label}</h3>
          <p className="help">{chosen.help}</p>
          <Options settings={settings} />
          <Outcome settings={settings} />
        </div>
      </div>
    </Dialog>
  );
}
