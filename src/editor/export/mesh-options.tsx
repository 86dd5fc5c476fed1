import type { ExportSettings } from '../../engine/export/settings';
import { writesMesh } from '../../engine/plain';
import { Checkbox } from '../controls/checkbox';
import { Row } from '../controls/layout';
import { NumberField } from '../controls/number-field';
import { Select } from '../controls/select';
import { changeExport } from '../state/changes';

const FIRST_BUDGET = 100_000;
const UP_AXES = [
  { value: 'keep', label: 'As the source' },
  { value: 'y', label: 'Y' },
  { value: 'z', label: 'Z' },
] as const;

/** The settings of a format that can hold a mesh. A PLY holds points until a mesh is chosen. */
export function MeshOptions({ settings }: { settings: ExportSettings }) {
  const { format, mesh, iso, triangles, up } = settings;
  const isMesh = writesMesh(settings);
  if (!isMesh && format !== 'ply') return null;
  const kinds = [
    { value: 'auto', label: format === 'ply' ? 'None: points' : 'Automatic' },
    { value: 'smooth', label: 'Smooth' },
    { value: 'cubes', label: 'Cubes' },
  ] as const;

  function choose(kind: ExportSettings['mesh']) {
    const isPoints = format === 'ply' && kind === 'auto';
    changeExport({
      mesh: kind,
      iso: isPoints ? null : iso,
      triangles: isPoints || kind === 'cubes' ? null : triangles,
    });
  }

  return (
    <>
      <Row label="Mesh" help="Automatic is smooth for a level set, and cubes for anything else">
        <Select label="Mesh" value={mesh} options={kinds} onChange={choose} />
      </Row>
      {isMesh && format !== 'glb' && (
        <Row label="Up axis">
          <Select label="Up axis" value={up} options={UP_AXES} onChange={(axis) => changeExport({ up: axis })} />
        </Row>
      )}
      {isMesh && (
        <Checkbox
          label="Cut at a value"
          help="The surface lies where a fog or a distance passes this value"
          checked={iso !== null}
          onChange={(on) => changeExport({ iso: on ? 0 : null })}
        />
      )}
      {isMesh && iso !== null && (
        <Row label="Iso value">
          <NumberField label="Iso value" value={iso} onChange={(value) => changeExport({ iso: value })} />
        </Row>
      )}
      {isMesh && mesh !== 'cubes' && (
        <Checkbox
          label="Simplify"
          help="A smooth mesh with no more than a number of triangles"
          checked={triangles !== null}
          onChange={(on) => changeExport({ triangles: on ? FIRST_BUDGET : null })}
        />
      )}
      {isMesh && triangles !== null && (
        <Row label="Triangles">
          <NumberField
            label="Triangles"
            integer
            min={4}
            value={triangles}
            onChange={(value) => changeExport({ triangles: value })}
          />
        </Row>
      )}
    </>
  );
}
