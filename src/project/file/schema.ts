import { z } from 'zod';
import { InputError } from '../../base/errors';
import { EXPORT_CHOICES, DEFAULT_EXPORT, type ExportSettings } from '../export/settings';
import { BUILD_MODES, type BuildMode, GRID_DEFAULTS, type Recipe } from '../recipe';
import { checkStep, createStep, STEP_NAMES } from '../steps/step';

const FORMAT = 'voxleaf';
const VERSION = 1;

const id = z.string().min(1);
const vec3 = (component: z.ZodNumber) => z.tuple([component, component, component]).readonly();
const positive = z.number().positive();

const source = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('file'),
    id,
    name: z.string(),
    fileName: z.string(),
    size: z.int().nonnegative(),
    companions: z.array(id).optional(),
  }),
  z.strictObject({ kind: z.literal('sample'), id, name: z.string(), seed: z.int() }),
]);

const resolution = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('auto') }),
  z.strictObject({ kind: z.literal('size'), voxelSize: vec3(positive) }),
  z.strictObject({
    kind: z.literal('density'),
    pointsPerVoxel: z.int().positive(),
    tolerance: z.int().nonnegative(),
    iterations: z.int().positive(),
  }),
]);

const step = z
  .strictObject({
    id,
    op: z.enum(STEP_NAMES),
    enabled: z.boolean().default(true),
    params: z.record(z.string(), z.unknown()).default({}),
  })
  .transform((given, context) => {
    const complete = { ...given, params: createStep(given.op, given.params).params };
    try {
      checkStep(complete);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue(error.message);
    }
    return complete;
  });

const uniquelyNamed = <Item extends z.ZodType<{ id: string }>>(item: Item) =>
  z.array(item).refine((items) => new Set(items.map((each) => each.id)).size === items.length, 'Two have the same id');

const grid = z.strictObject({
  id,
  name: z.string().default(GRID_DEFAULTS.name),
  visible: z.boolean().default(GRID_DEFAULTS.visible),
  inputs: z.array(z.strictObject({ source: id, grid: z.int().nonnegative().optional() })).min(1),
  resolution: resolution.default(GRID_DEFAULTS.resolution),
  origin: vec3(z.number()).nullable().default(GRID_DEFAULTS.origin),
  mode: z.enum(Object.keys(BUILD_MODES) as BuildMode[]).default(GRID_DEFAULTS.mode),
  band: positive.default(GRID_DEFAULTS.band),
  radius: positive.nullable().default(GRID_DEFAULTS.radius),
  steps: uniquelyNamed(step).default([]),
});

const exportSettings = z
  .strictObject(
    Object.fromEntries(Object.entries(EXPORT_CHOICES).map(([name, choices]) => [name, z.enum(choices).optional()])),
  )
  .transform((given): ExportSettings => ({ ...DEFAULT_EXPORT, ...given }));

const envelope = z.object({ format: z.literal(FORMAT), version: z.int().positive() });

const project = z.strictObject({
  ...envelope.shape,
  sources: uniquelyNamed(source),
  grids: uniquelyNamed(grid),
  up: z.enum(['y', 'z']).nullable().default(null),
  export: exportSettings.default(DEFAULT_EXPORT),
});

export function recipeToJson(recipe: Recipe): string {
  return JSON.stringify({ format: FORMAT, version: VERSION, ...recipe });
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The messages state a cause, for the caller to put a file's name before. */
export function recipeFromJson(text: string): Recipe {
  const json = jsonIn(text);
  const { data: header } = envelope.safeParse(json);
  if (!header) throw new InputError('is not a Voxleaf project, or is cut short');
  if (header.version > VERSION) {
    throw new InputError(
      `was saved by a newer Voxleaf, in format ${header.version}, and this one reads format ${VERSION}. Update Voxleaf.`,
    );
  }
  const { data, error } = project.safeParse(json);
  if (error)
    throw new InputError(
      `is damaged at ${z.core.toDotPath(error.issues[0].path) || 'its top'}: ${error.issues[0].message}`,
    );
  return { sources: data.sources, grids: data.grids, up: data.up, export: data.export };
}
