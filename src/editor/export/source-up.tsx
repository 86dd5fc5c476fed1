import type { ExportSettings } from '../../engine/export/settings';
import { Row } from '../controls/layout';
import { Segmented } from '../controls/segmented';
import { change } from '../state/changes';
import { recipeOf, useEditor } from '../state/store';

const AXES = [
  { value: 'y', label: 'Y' },
  { value: 'z', label: 'Z' },
] as const;

/** Which way is up in the data, where that decides how a file is turned. Many formats do not say. */
export function SourceUp({ settings }: { settings: ExportSettings }) {
  const chosen = useEditor((state) => recipeOf(state).up);
  const stated = useEditor(({ summary }) => summary?.sources.find(({ up }) => up)?.up);
  if (settings.up === 'keep' || settings.format === 'nvdb') return null;
  return (
    <>
      <Row label="Up in the source">
        <Segmented
          label="Up in the source"
          value={chosen ?? stated ?? 'z'}
          options={AXES}
          onChange={(up) => change((recipe) => ({ ...recipe, up }), 'Up axis')}
        />
      </Row>
      {!chosen && !stated && <p className="help">The source does not say which axis points up, so Z is assumed.</p>}
    </>
  );
}
