import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { Gpu } from '../../gpu/gpu';
import { isLevelSet, type Semantic } from '../../model/channel';
import type { StoredForm } from '../../model/leaf-grid';
import { allocateChannel } from '../../tree/channels/channel';
import { Grid } from '../../tree/grid';
import { Topology } from '../../tree/topology';
import type { GridRecipe } from '../recipe';
import { definitionOf, operandsOf, type Step } from '../steps/step';
import type { ChainResult } from './chain';
import type { GridResult } from './evaluation';
import type { GridInputs } from './inputs';

/** A grid of a file, as an input. */
export interface StoredGrid {
  readonly name: string;
  readonly grid: Grid;
  readonly form?: StoredForm;
  /** Which file it is from, and whether that has no other. */
  readonly source: string;
  readonly isAlone: boolean;
}

/** What one field of a grid is built from. */
export interface FieldInputs extends Pick<GridInputs, 'version' | 'points' | 'mesh'> {
  readonly name: string;
  /** Tells the fields of one grid apart. It is the name, unless a file has two of that. */
  readonly key: string;
  readonly grids: readonly Grid[];
  readonly forms?: readonly StoredForm[];
}

/** Masks and level sets are shapes, which join whatever they are called. Any other values join only their namesakes. */
function isShape({ grid: { own }, isAlone }: StoredGrid): boolean {
  return isAlone && (!own || isLevelSet(own));
}

/** Sorts a grid's inputs into fields, so that no two quantities are ever mixed. The first is that of points and meshes. */
export function fieldsOf(recipe: GridRecipe, { version, points, mesh, grids }: GridInputs): FieldInputs[] {
  const shapes = grids.filter(isShape);
  const fields = new Map<string, Omit<FieldInputs, 'key' | 'version'>>();
  const name = points || mesh ? recipe.name : shapes.at(0)?.name;
  if (name !== undefined) fields.set(name, { name, points, mesh, grids: shapes.map(({ grid }) => grid) });
  const taken = new Set<string>();
  let last: { readonly key: string; readonly source: string } | undefined;
  for (const { name, grid, source } of grids.filter((stored) => !isShape(stored))) {
    let key = name;
    const isTaken = () => taken.has(`${source} ${key}`) || (fields.get(key)?.points ?? fields.get(key)?.mesh);
    for (let copy = 2; isTaken(); copy++) key = `${name} (${copy})`;
    // Colours with no values of their own belong to the grid before them in their file.
    if (last?.source === source && grid.colors && grid.channels.length === 1 && !grid.own) key = last.key;
    taken.add(`${source} ${key}`);
    last = { key, source };
    fields.set(key, { name, ...fields.get(key), grids: [...(fields.get(key)?.grids ?? []), grid] });
  }
  if (fields.size === 0) return [{ name: recipe.name, key: recipe.name, version, grids: [] }];
  const formsOf = (members: readonly Grid[]) =>
    grids.flatMap(({ grid, form }) => (members.includes(grid) && form) || []);
  return [...fields].map(([key, field], index) => ({
    ...field,
    key,
    forms: formsOf(field.grids),
    version: `${version} ${index}`,
  }));
}

export interface BuiltField {
  readonly key: string;
  readonly chain: ChainResult;
  readonly result: GridResult;
}

/**
 * The field of another grid that a step combines with one of this grid's: its namesake, or else the other's first where
 * that mixes no two quantities.
 * @param isAlone This grid has no other field.
 */
export function partnerOf(
  step: Step,
  key: string,
  isAlone: boolean,
  others: readonly BuiltField[],
): BuiltField | undefined {
  const [first] = others;
  const isSafe = !takesValues(step) || (others.length === 1 && (isAlone || !first.chain.grid.own));
  return others.find((other) => other.key === key) ?? (isSafe ? first : undefined);
}

/** Whether a step brings in another grid's values, and not only its shape. */
export function takesValues(step: Step): boolean {
  return operandsOf(step).length > 0 && definitionOf(step.op).effect?.(step.params) === 'addsVoxels';
}

/** A field with no voxels yet, for one that only another grid has until a union brings it. */
export function emptyField(gpu: Gpu, { key, result, chain }: BuiltField, owned: DisposableStack): FieldInputs {
  const { lattice, placement, metadata, channels: schemas } = chain.grid;
  const channels = schemas.map((schema) => owned.use(allocateChannel(gpu, schema, 0)));
  const grid = new Grid({ topology: owned.use(Topology.empty(gpu)), lattice, placement, metadata, channels });
  return { key, name: result.name, version: `empty ${chain.node.id}`, grids: [owned.use(grid)] };
}

export function actsOn({ fields }: Step, key: string): boolean {
  return fields?.includes(key) ?? true;
}

const makesSurface = ({ op }: Step) => ['surface', 'primitive'].includes(definitionOf(op).group);

/**
 * Whether a step passes over a field because it would put a level set in place of its values, as of a velocity. Unless
 * it names fields, such a step takes those that are surfaces by then, or else the first fog, or else the first field.
 */
export function spares(step: Step, key: string, fields: readonly FieldInputs[], steps: readonly Step[]): boolean {
  if (fields.length === 1 || step.fields || !makesSurface(step)) return false;
  const holding = (semantic: Semantic) => fields.filter(({ grids }) => grids.at(0)?.own?.semantic === semantic);
  const earlier = steps.slice(0, steps.indexOf(step)).filter((other) => other.enabled && makesSurface(other));
  const surfaces = [
    ...[...holding('distance'), ...fields.filter(({ points, mesh }) => points ?? mesh)].map((field) => field.key),
    ...earlier.flatMap((other) => other.fields ?? []),
  ];
  return surfaces.length > 0 ? !surfaces.includes(key) : key !== (holding('fog').at(0) ?? fields[0]).key;
}

export function checkFieldNames({ name }: GridRecipe, named: readonly string[], fields: readonly FieldInputs[]): void {
  const keys = fields.map(({ key }) => key);
  const unknown = named.find((field) => !keys.includes(field));
  if (unknown !== undefined)
    throw new InputError(
      `A step names the field ${quote(unknown)}, and ${quote(name)} has ${keys.map(quote).join(', ')}.`,
    );
}
