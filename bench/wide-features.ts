import { INPUT_EXTENSIONS, OUTPUT_FORMATS, type OutputFormat } from '../src/engine/registry/formats';
import { BUILD_MODES } from '../src/engine/registry/modes';
import { createStep, definitionOf, STEP_NAMES, type StepName } from '../src/engine/steps/step';
import { kebab } from '../src/engine/steps/text';
import { actsOnPoints } from '../src/ops/definition';
import { type Inputs, MESH_RESOLUTION, PLAIN_CLOUDS, TILE_VOXEL_SIZE } from './wide-inputs';

/** The numbers that `counted` finds in what the command prints must add up to between `least` and `most`. */
export type Feature = [name: string, command: string, counted: RegExp, least: number, most?: number];

const BUILT = /: ([\d,]+) voxels? in /g;
const VOXELS = /^ +voxels +([\d,]+)$/gm;
const POINTS = /^ +points +([\d,]+)$/gm;
const TRIANGLES = /^ +triangles +([\d,]+)$/gm;
const PASSED = /^ +ok +checksum/gm;
const FILES = /^Wrote /gm;

const SOME = [1, Infinity] as const;
/** With coplanar faces merged. It varies with the size of the torus. */
const TRIANGLES_PER_FACE = [2.5, 3.6] as const;

const fromCloud = ({ voxelSize }: Inputs, file = 'cloud.ply') => `build ${file} --voxel-size ${voxelSize}`;

function jobFeatures(inputs: Inputs): Feature[] {
  const { points, voxels, tiles, voxelsOfTiles, strokes, meshes, meshArea } = inputs;
  const cloud = fromCloud(inputs);
  const fog = `${cloud} --type density`;
  const mesh = `--voxel-size ${inputs.meshVoxelSize}`;
  const folder = `build tiles --voxel-size ${TILE_VOXEL_SIZE}`;
  // A surface that faces every way touches 1.5 voxels for each face of its area.
  const around = (perFace: number) => [0.9 * perFace * meshArea, 1.1 * perFace * meshArea] as const;
  const [fewestTriangles, mostTriangles] = TRIANGLES_PER_FACE.map((perFace) => perFace * meshArea);
  const erased = [voxels - 100 * strokes, voxels - strokes] as const;
  return [
    ['PLY to index grid', `${cloud} -o index.nvdb`, BUILT, voxels],
    ['OBJ to signed distance', `build torus.obj ${mesh} --type sdf -o sdf.nvdb`, BUILT, ...around(6)],
    ['PLY to point grid', `${cloud} --type points --checksum full -o points.nvdb`, BUILT, voxels],
    ['validate', 'validate points.nvdb', PASSED, 1],
    ['PLY to LAS', `${cloud} -o cloud.las`, BUILT, voxels],
    ['inspect LAS', 'inspect cloud.las', POINTS, points],
    ['PLY to fog', `${fog} -o fog.vdb`, BUILT, voxels],
    ['.vdb to PLY', 'build fog.vdb --points centres -o centres.ply', BUILT, voxels],
    ['inspect PLY', 'inspect centres.ply', POINTS, voxels],
    ['write .vdb, zip', `${fog} --codec zip -o zip.vdb`, BUILT, voxels],
    ['inspect .vdb, zip', 'inspect zip.vdb', VOXELS, voxels],
    ['write .nvdb, zip', `${fog} --codec zip -o zip.nvdb`, BUILT, voxels],
    ['merge, unzip, checksum', 'merge index.nvdb zip.nvdb --checksum full -o both.nvdb', FILES, 1],
    ['two grids as masks', 'build both.nvdb --batch --type mask -o masks.nvdb', BUILT, 2 * voxels],
    ['STL to GLB', `build torus.stl ${mesh} -o surface.glb`, BUILT, ...around(1.5)],
    ['inspect GLB', 'inspect surface.glb', TRIANGLES, fewestTriangles, mostTriangles],
    ['project of strokes', 'run strokes.voxleaf -o erased.nvdb', BUILT, ...erased],
    ['strokes to LAS', 'run strokes.voxleaf -o erased.las', BUILT, ...erased],
    ['many files', `${folder} -o joined.nvdb`, BUILT, voxelsOfTiles.joined],
    ['batch', `${folder} --batch -o batch.nvdb`, BUILT, voxelsOfTiles.apart],
    ['split', 'split batch.nvdb -o parts', FILES, tiles],
    ['each mesh', `build meshes --each --resolution ${MESH_RESOLUTION} -o arrays/{name}.npy`, FILES, meshes],
  ];
}

/** The values of the steps that have no defaults. A new step of that kind stops the run until it is here. */
function valuesOfSteps({ voxelSize, meshVoxelSize }: Inputs): Partial<Record<StepName, string>> {
  const other = 'index.nvdb';
  // prettier-ignore
  return {
    pad: '-1,1', erode: '0,1', offset: `${2 * meshVoxelSize}`, resample: `${1.3 * voxelSize}`,
    keepClasses: '0', dropClasses: '7', keepPoints: 'z>0', dropPoints: 'z>0', leastPoints: '2', removeIslands: '5',
    clip: '0,-2,-2,2,2,2', union: other, intersection: other, difference: other,
    sphere: '0.5', box: '1,1,1', cylinder: '0.5,1', torus: '0.5,0.2', translate: '1,2,3', rotate: 'z,30', scale: '2',
    edit: JSON.stringify({ kind: 'erase', shape: 'sphere', radius: 0.3, path: [[1, 0, 0]] }),
  };
}

function stepFeatures(inputs: Inputs): Feature[] {
  const [{ voxels }, values] = [inputs, valuesOfSteps(inputs)];
  return STEP_NAMES.map((op): Feature => {
    const definition = definitionOf(op);
    const [name, step] = [`step ${kebab(op)}`, `--op ${kebab(op)}${values[op] ? `:${values[op]}` : ''} -o step.nvdb`];
    if (['surface', 'primitive'].includes(definition.group)) return [name, `build sdf.nvdb ${step}`, BUILT, ...SOME];
    const effect = op === 'edit' ? undefined : definition.effect?.(createStep(op).params);
    const [least, most] = effect === 'places' ? [1, 1] : effect || op === 'pad' ? [1 / 8, 27] : [0, 1];
    const command = `${fromCloud(inputs, actsOnPoints(definition) ? 'cloud.las' : undefined)} ${step}`;
    // LAS rounds the points, which moves some into other voxels.
    return [name, command, BUILT, least * voxels, (actsOnPoints(definition) ? 1.1 : most) * voxels];
  });
}

function modeFeatures(inputs: Inputs): Feature[] {
  return Object.entries(BUILD_MODES).flatMap(([mode, { fromPoints, takesIndices }]): Feature[] => {
    if (mode === 'auto') return [];
    const source = takesIndices ? 'build indices.xyz' : fromCloud(inputs);
    const command = fromPoints ? source : `build torus.stl --voxel-size ${inputs.meshVoxelSize}`;
    return [[`as ${mode}`, `${command} --as ${mode === 'surface' ? 'mesh' : mode} -o mode.nvdb`, BUILT, ...SOME]];
  });
}

function formatFeatures(inputs: Inputs): Feature[] {
  // A dense array grows with the cube of its side.
  const dense = `build cloud.ply --resolution ${Math.round(Math.cbrt(20 * inputs.points))}`;
  const write = (format: OutputFormat): Feature =>
    format === 'npy'
      ? ['write .npy', `${dense} -o out.npy`, BUILT, ...SOME]
      : [`write .${format}`, `${fromCloud(inputs)} -o out.${format}`, BUILT, inputs.voxels];
  const read = (extension: string): Feature => {
    const isGrid = /^(n?vdb|vox|npy)$/.test(extension);
    const command = isGrid ? `build out.${extension}` : fromCloud(inputs, `out.${extension}`);
    return [`read .${extension}`, `${command} -o read.nvdb`, BUILT, ...SOME];
  };
  return [...OUTPUT_FORMATS.map(write), ...INPUT_EXTENSIONS.filter(hasSample).map(read)];
}

/** Whether Voxleaf or the benchmark can write such a file, to time reading it. */
export function hasSample(extension: string): boolean {
  return [...OUTPUT_FORMATS, ...Object.keys(PLAIN_CLOUDS)].includes(extension);
}

/** In order: a command may read what an earlier one wrote. */
export function featuresOf(inputs: Inputs): Feature[] {
  return [jobFeatures, stepFeatures, modeFeatures, formatFeatures].flatMap((features) => features(inputs));
}
