import type { ExportSettings } from '../../engine/export/settings';
import { DEFAULT_OUTPUT } from '../../engine/plain';

export interface Target {
  readonly label: string;
  readonly help: string;
  readonly settings: Pick<ExportSettings, 'format'> & Partial<ExportSettings>;
}

const PLAIN = { format: 'nvdb', preset: 'none' } as const;

/** What a file can be for. The first whose settings all hold is the chosen one, so the most general comes last. */
export const TARGETS: readonly Target[] = [
  {
    label: 'Renderer',
    help: 'A density fog volume with colour, for pbrt, Unity and nanovdb_convert.',
    settings: { format: 'nvdb', preset: 'renderer' },
  },
  {
    label: 'fVDB',
    help: 'An index grid with one row of features for each voxel, for load_nanovdb.',
    settings: { format: 'nvdb', preset: 'fvdb' },
  },
  {
    label: 'Warp, with channels',
    help: 'An index grid with each channel attached, for NVIDIA Warp, nanovdb-editor and OpenVDB 13.',
    settings: { format: 'nvdb', preset: 'channels' },
  },
  {
    label: 'Point grid',
    help: "The points themselves, sorted into their voxels, as NanoVDB's PointsToGrid writes them.",
    settings: { ...PLAIN, type: 'points' },
  },
  {
    label: 'Plain grid',
    help: 'Volumes as they are, with distances and paint, and otherwise an index grid. Or choose a type.',
    settings: PLAIN,
  },
  {
    label: 'Blender',
    help: 'An OpenVDB volume with Z up. Add it with Add, Volume, Import OpenVDB.',
    settings: { format: 'vdb', preset: 'renderer', up: 'z' },
  },
  {
    label: 'Houdini',
    help: 'An OpenVDB volume with Y up, for a File node.',
    settings: { format: 'vdb', preset: 'renderer', up: 'y' },
  },
  {
    label: 'OpenVDB grid',
    help: 'Volumes as they are, with distances and paint, and otherwise density and colour. Or choose a type.',
    settings: { format: 'vdb' },
  },
  { label: 'LAS', help: 'Points, with their coordinate system, for lidar tools.', settings: { format: 'las' } },
  { label: 'LAZ', help: 'LAS, compressed without loss to about a fifth.', settings: { format: 'laz' } },
  { label: 'PLY', help: 'Points or a mesh, for CloudCompare, MeshLab and Open3D.', settings: { format: 'ply' } },
  {
    label: 'GLB',
    help: 'A watertight, coloured mesh, for any glTF viewer.',
    settings: { format: 'glb' },
  },
  { label: 'OBJ', help: 'A watertight mesh with vertex colours, for modelling tools.', settings: { format: 'obj' } },
  { label: 'STL', help: 'A watertight mesh without colours, for 3D printing and CAD.', settings: { format: 'stl' } },
  {
    label: 'MagicaVoxel',
    help: 'Voxels with a palette of 255 colours, for voxel editors and games.',
    settings: { format: 'vox' },
  },
  {
    label: 'NumPy arrays',
    help: "Each voxel's indices and channels, and each point's voxel, for numpy.load.",
    settings: { format: 'npz' },
  },
  {
    label: 'Dense NumPy array',
    help: "The grid's box as one array: its values, or which voxels are active.",
    settings: { format: 'npy' },
  },
  {
    label: 'CSV',
    help: 'A row for each voxel, with its centre and channels, for pandas and spreadsheets.',
    settings: { format: 'csv' },
  },
];

export function targetOf(settings: ExportSettings): Target {
  const holds = (target: Target) =>
    Object.entries(target.settings).every(([name, value]) => settings[name as keyof ExportSettings] === value);
  return TARGETS.find(holds) ?? TARGETS[0];
}

/** Keeps only the choices that every target shares. */
export function settingsFor(
  target: Target,
  { magic, checksum, codec, encoding, points }: ExportSettings,
): ExportSettings {
  return { ...DEFAULT_OUTPUT, magic, checksum, codec, encoding, points, ...target.settings };
}
