import { toVec3 } from '../../base/vec3';
import { loadPoints } from '../../engine/library/loading';
import type { Edit, Input, Selection, Smoothing, Stroke } from '../../engine/plain';
import type { GridRecipe, Recipe } from '../../engine/recipe';
import { OUTPUT_FORMATS } from '../../engine/registry/formats';
import { BUILD_MODES, type BuildMode, isMeshMode } from '../../engine/registry/modes';
import { createStep, definitionOf, type Step, STEP_NAMES, type StepName } from '../../engine/steps/step';
import { OUTPUT_CHOICES } from '../../formats/settings';
import { binnedCloud } from '../../ops/points/binned';
import { DEFAULT_OPTIONS } from '../../viewer/types';
import { PROPS, SCATTERED_CLOUDS } from './props';
import { type Rehearsal, TWIN } from './rehearsal';

export type Act = (rehearsal: Rehearsal) => Promise<unknown>;

type Subject = readonly [input: Input, settings: Partial<GridRecipe>];

const COARSE = { resolution: { kind: 'size', voxelSize: toVec3(1) } } as const;
const SCAN: Subject = [PROPS.scan, COARSE];
/** Fine enough to have tiles inside. */
const SOLID: Subject = [PROPS.mesh, { resolution: { kind: 'size', voxelSize: toVec3(0.125) }, mode: 'sdf' }];

const frame = { voxelSize: toVec3(1), origin: toVec3(0) };
const SWEEP = { shape: 'sphere', radius: 1.5, path: [toVec3(14), toVec3(13)], frame } as const;
const color = [200, 0, 0] as const;
const STROKES: readonly Stroke[] = [
  { kind: 'erase', ...SWEEP },
  { kind: 'add', color, ...SWEEP },
  { kind: 'paint', color, ...SWEEP },
];
const selection: Selection = [{ mode: 'add', region: { shape: 'box', min: toVec3(9), max: toVec3(12) }, frame }];
const EDITS: readonly Edit[] = [
  { kind: 'delete', selection },
  { kind: 'move', selection, offset: toVec3(1) },
  { kind: 'crop', min: toVec3(9), max: toVec3(12), frame },
];

const idOf = ({ grids }: Recipe) => grids[0].id;

function usualStep(name: StepName): Step {
  const operands = Object.entries(definitionOf(name).parameters).filter(([, { kind }]) => kind === 'grid');
  return createStep(name, Object.fromEntries(operands.map(([parameter]) => [parameter, TWIN])));
}

function opening(input: Input, settings: Partial<GridRecipe> = {}): Act {
  return (rehearsal) => rehearsal.show(input, settings);
}

function stepping([input, settings]: Subject, step: Step): Act {
  return opening(input, { ...settings, steps: [step] });
}

function brushing(subject: Subject, stroke: Stroke | Smoothing): Act {
  const lift = stepping(subject, createStep('edit', { edit: stroke }));
  return async (rehearsal) => {
    const { session } = rehearsal;
    session.beginStroke(idOf(await rehearsal.show(...subject)));
    await session.showStroke(stroke);
    await rehearsal.draw();
    await session.endStroke();
    await lift(rehearsal);
  };
}

/** Then opens what it has written, which is how a file of each format comes by. */
function writing(subject: Subject, settings: Partial<Recipe['export']>): Act {
  let written: Input | undefined;
  return async (rehearsal) => {
    written ??= await rehearsal.write(await rehearsal.show(...subject), settings);
    await rehearsal.show(written);
  };
}

async function inspecting(rehearsal: Rehearsal): Promise<void> {
  const { session } = rehearsal;
  const id = idOf(await rehearsal.show(...SCAN));
  await session.probe(id, toVec3(10));
  await session.select(id, selection);
  await session.classes(id);
  const layers = { ...DEFAULT_OPTIONS.layers, points: true, leaves: true };
  await rehearsal.draw({ layers });
  await rehearsal.draw({ style: 'volume' });
}

function openingLarge(input: Input): Act {
  return async (rehearsal) => {
    const { gpu } = rehearsal.session;
    using cloud = await loadPoints(gpu, input);
    using binned = await binnedCloud(gpu, cloud, { minRecords: 0 });
    await rehearsal.show(input, COARSE);
  };
}

/** What people do, the likeliest first. All steps, modes and formats come from their registries. */
export function repertoire(): Act[] {
  const modes = Object.keys(BUILD_MODES) as BuildMode[];
  return [
    stepping(SCAN, createStep('dual')),
    ...[1, 2, 4, 8].map((max) => stepping(SCAN, createStep('pad', { min: 0, max }))),
    writing(SCAN, { format: 'nvdb' }),
    opening(PROPS.fineMesh, COARSE),
    ...STROKES.map((stroke) => brushing(SCAN, stroke)),
    // At another size than the stroke's, it takes points and not voxels.
    brushing([PROPS.scan, { resolution: { kind: 'size', voxelSize: toVec3(1.5) } }], STROKES[0]),
    ...[PROPS.scan, PROPS.cloud, PROPS.bareCloud, PROPS.survey].map((input) => brushing([input, {}], STROKES[0])),
    ...SCATTERED_CLOUDS.map(openingLarge),
    opening(PROPS.paintedMesh, COARSE),
    inspecting,
    ...STEP_NAMES.map((name) => stepping(SCAN, usualStep(name))),
    ...OUTPUT_FORMATS.map((format) => writing(SCAN, { format })),
    ...OUTPUT_CHOICES.preset.map((preset) => writing(SCAN, { preset })),
    ...EDITS.map((edit) => stepping(SCAN, createStep('edit', { edit }))),
    ...modes.map((mode) => opening(isMeshMode(mode) ? PROPS.mesh : PROPS.scan, { ...COARSE, mode })),
    ...[...STROKES, { kind: 'smooth', ...SWEEP } as const].map((stroke) => brushing(SOLID, stroke)),
    ...STEP_NAMES.map((name) => stepping(SOLID, usualStep(name))),
    ...OUTPUT_FORMATS.map((format) => writing(SOLID, { format })),
  ];
}
