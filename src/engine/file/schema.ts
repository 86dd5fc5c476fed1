import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { InputError } from '../../base/errors';
import { DEFAULT_EXPORT, EXPORT_CHOICES, type ExportSettings } from '../export/settings';
import { GRID_DEFAULTS, type Recipe } from '../recipe';
import { BUILD_MODES, type BuildMode } from '../registry/modes';
import { checkStep } from '../steps/check';
import { createStep, STEP_NAMES } from '../steps/step';
import { placeOfValue, syntaxFault } from './json-place';

const FORMAT = 'voxleaf';
/** Format 1 has none of the later fields, whose defaults give its results. */
const VERSION = 2;

const id = z.string().check(z.minLength(1));
const vec3 = (component: z.ZodMiniNumber<number>) => z.readonly(z.tuple([component, component, component]));
const positive = z.number().check(z.positive());
const positiveInteger = z.int().check(z.positive());
const natural = z.int().check(z.nonnegative());

const source = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('file'),
    id,
    name: z.string(),
    fileName: z.string(),
    size: natural,
    companions: z.optional(z.array(id)),
    columns: z.optional(z.array(z.string())),
  }),
  z.strictObject({ kind: z.literal('sample'), id, name: z.string(), seed: z.int() }),
]);

const resolution = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('auto') }),
  z.strictObject({ kind: z.literal('size'), voxelSize: vec3(positive) }),
  z.strictObject({ kind: z.literal('span'), voxels: positiveInteger }),
  z.strictObject({
    kind: z.literal('density'),
    pointsPerVoxel: positiveInteger,
    tolerance: natural,
    iterations: positiveInteger,
  }),
]);

const step = z.pipe(
  z.strictObject({
    id,
    op: z.enum(STEP_NAMES),
    enabled: z._default(z.boolean(), true),
    fields: z.optional(z.array(z.string())),
    params: z._default(z.record(z.string(), z.unknown()), {}),
  }),
  z.transform((given, context) => {
    const complete = { ...given, params: createStep(given.op, given.params).params };
    try {
      checkStep(complete);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.issues.push({ code: 'custom', message: error.message, input: given });
    }
    return complete;
  }),
);

const uniquelyNamed = <Item extends z.ZodMiniType<{ id: string }>>(item: Item) =>
  z
    .array(item)
    .check(z.refine((items) => new Set(items.map((each) => each.id)).size === items.length, 'Two have the same id'));

const grid = z.strictObject({
  id,
  name: z._default(z.string(), GRID_DEFAULTS.name),
  visible: z._default(z.boolean(), GRID_DEFAULTS.visible),
  inputs: z.array(z.strictObject({ source: id, grid: z.optional(natural) })),
  resolution: z._default(resolution, GRID_DEFAULTS.resolution),
  origin: z._default(z.nullable(vec3(z.number())), GRID_DEFAULTS.origin),
  mode: z._default(z.enum(Object.keys(BUILD_MODES) as BuildMode[]), GRID_DEFAULTS.mode),
  band: z._default(positive, GRID_DEFAULTS.band),
  radius: z._default(z.nullable(positive), GRID_DEFAULTS.radius),
  gap: z._default(z.nullable(positive), GRID_DEFAULTS.gap),
  joinSystems: z.optional(z.boolean()),
  steps: z._default(uniquelyNamed(step), []),
  channels: z.optional(z.array(z.string())),
  shownField: z.optional(z.string()),
  chosenFields: z.optional(z.array(z.string())),
});

const exportSettings = z.pipe(
  z.strictObject({
    ...Object.fromEntries(Object.entries(EXPORT_CHOICES).map(([name, choices]) => [name, z.optional(z.enum(choices))])),
    iso: z.optional(z.nullable(z.number())),
    triangles: z.optional(z.nullable(positiveInteger)),
  }),
  z.transform((given): ExportSettings => ({ ...DEFAULT_EXPORT, ...given })),
);

const envelope = z.object({ format: z.literal(FORMAT), version: positiveInteger });

const project = z.strictObject({
  ...envelope.shape,
  sources: uniquelyNamed(source),
  grids: uniquelyNamed(grid),
  up: z._default(z.nullable(z.enum(['y', 'z'])), null),
  export: z._default(exportSettings, DEFAULT_EXPORT),
});

export function recipeToJson(recipe: Recipe): string {
  return JSON.stringify({ format: FORMAT, version: VERSION, ...recipe });
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const fault = syntaxFault(text);
    if (fault) throw new InputError(`is not valid JSON at ${fault}`);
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
  const { data, error } = project.safeParse(json, { error: en().localeError });
  if (error) {
    const [{ path, message }] = error.issues;
    const place = placeOfValue(text, path);
    throw new InputError(
      `is damaged at ${z.core.toDotPath(path) || 'its top'}: ${message}${place ? ` (${place})` : ''}`,
    );
  }
  return { sources: data.sources, grids: data.grids, up: data.up, export: data.export };
}
