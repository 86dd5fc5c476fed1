import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { ZERO } from '../../base/vec3';
import {
  type BatchShape,
  type ByRole,
  type ColorRange,
  guessColorRange,
  type Role,
  ROLES,
  type Storage,
} from '../../model/point-batch';
import { SCALAR_BYTES, type ScalarType } from './scalars';

const PLACE = '(pos|position|points?|coords?|coordinates?|cartesian|loc|location|vertex|world|global|utm)';
/** Such as `px`, `POINT_X`, `pose.position.x`, `field.x` and `X_coord`. */
const axisNames = (axis: string) => new RegExp(`(^p|^field|${PLACE})${axis}$|^${axis}${PLACE}$`);
const UNIT_SUFFIX = /[_ /]([mck]?m|met(er|re)s?|(us)?ft|feet|deg|degrees)$/;

/** For each role, the names that it goes by, the surest first. Names are compared in lower case, without punctuation. */
const NAMES: Record<Role, readonly RegExp[]> = {
  x: [/^x$/, axisNames('x'), /^(easting|east|rechtswert|ost)$/, /^(longitude|long|lon|lng)$/, /^points0$/, /^e$/],
  y: [/^y$/, axisNames('y'), /^(northing|north|hochwert|nord)$/, /^(latitude|lat)$/, /^points1$/, /^n$/],
  z: [/^z$/, axisNames('z'), /^(elevation|elev)$/, /^(altitude|alt)$/, /^(height|h(ö|oe)?he)$/, /^points2$/, /^h$/],
  red: [/^red$/, /^(diffusered|colou?rred|colou?rr|r|rf)$/, /^(scalar)?(scal)?fdc0$/],
  green: [/^green$/, /^(diffusegreen|colou?rgreen|colou?rg|g|gf)$/, /^(scalar)?(scal)?fdc1$/],
  blue: [/^blue$/, /^(diffuseblue|colou?rblue|colou?rb|b|bf)$/, /^(scalar)?(scal)?fdc2$/],
  intensity: [/^(scalar)?intensity$/, /^(scalar)?(reflectance|reflectivity|remission)$/, /^(scalar)?i$/],
  classification: [/^(scalar)?classification$/, /^(scalar)?(class|label|semantic)$/],
};

/** Drops a unit too: `X (m)` and `x_m` are `x`. */
export function plainName(name: string): string {
  return name
    .toLowerCase()
    .replace(UNIT_SUFFIX, '')
    .replace(/[([][^()[\]]*[)\]]|[^\p{L}\d]/gu, '');
}

export function namesAxis(name: string): boolean {
  return [NAMES.x, NAMES.y, NAMES.z].flat().some((pattern) => pattern.test(plainName(name)));
}

/** Picks the field for each role by its name. Colour needs all three of its fields. */
export function findRoles<Field extends { readonly name: string }>(fields: readonly Field[]): ByRole<Field> {
  const given = fields.map((field) => plainName(field.name));
  // Beside j and k, i is an index.
  const names = given.map((name) => (name === 'i' && given.includes('j') && given.includes('k') ? '' : name));
  const found: ByRole<Field> = {};
  for (const role of ROLES) {
    const index = NAMES[role].map((pattern) => names.findIndex((name) => pattern.test(name))).find((at) => at >= 0);
    if (index !== undefined) found[role] = fields[index];
  }
  const { red, green, blue, ...colorless } = found;
  return red && green && blue ? found : colorless;
}

export function requireRoles<Field extends { readonly name: string }>(fields: readonly Field[]): ByRole<Field> {
  const roles = findRoles(fields);
  const missing = (['x', 'y', 'z'] as const).filter((axis) => !roles[axis]);
  if (missing.length === 0) return roles;
  const names = fields.slice(0, 12).map((field) => quote(field.name));
  throw new InputError(`has no ${missing.join(', ')} among its fields (${names.join(', ') || 'none'})`);
}

export function mapRoles<From, To>(roles: ByRole<From>, map: (field: From) => To): ByRole<To> {
  return Object.fromEntries(Object.entries(roles).map(([role, field]) => [role, map(field)]));
}

export function byRole<Field extends { readonly role: string }>(fields: readonly Field[]): ByRole<Field> {
  return Object.fromEntries(fields.map((field) => [field.role, field]));
}

export function attributesOf(roles: ByRole<unknown>) {
  return {
    hasColor: roles.red !== undefined,
    hasIntensity: roles.intensity !== undefined,
    hasClassification: roles.classification !== undefined,
  };
}

export function hasAttributes(roles: ByRole<unknown>): boolean {
  return Object.values(attributesOf(roles)).includes(true);
}

export interface TypedField {
  readonly name: string;
  readonly type: ScalarType;
}

/** The narrowest storage that holds the coordinates exactly. */
function storageFor(types: readonly ScalarType[]): Storage {
  if (types.every((type) => type === 'i32')) return { format: 'i32', scale: [1, 1, 1], offset: ZERO };
  return { format: types.every((type) => type === 'f32' || SCALAR_BYTES[type] < 4) ? 'f32' : 'f64' };
}

/** A splat's colour is `0.5 + f_dc * Y00`, with the constant spherical harmonic `Y00 = 1 / (2 sqrt(pi))`. */
const SPLAT_COLOR_RANGE = [-Math.sqrt(Math.PI), Math.sqrt(Math.PI)] as const;

/** CloudCompare puts a prefix before the names of a splat's properties. */
export function isSplatColor(field: TypedField | undefined): boolean {
  return field?.name.endsWith('f_dc_0') ?? false;
}

/** Renderers pass over a splat that is fainter than this. */
export const LEAST_OPACITY = 1 / 255;

/** The splats that no renderer shows. A PLY stores the logit of the opacity. */
export function invisibleSplats<Field extends TypedField>(fields: readonly Field[], roles: ByRole<Field>) {
  const column = fields.find(({ name }) => /(^|_)opacity$/.test(name));
  const max = Math.log(LEAST_OPACITY / (1 - LEAST_OPACITY));
  return isSplatColor(roles.red) && column ? { column, min: -Infinity, max } : undefined;
}

/** @param sample Gives some values of the fields; it is asked only where their type leaves the colour range open. */
export async function shapeOf<Field extends TypedField>(
  roles: ByRole<Field>,
  sample: (fields: Field[]) => Promise<number[]>,
): Promise<Omit<BatchShape, 'extras'>> {
  const { x, y, z, red, green, blue } = roles;
  let colorRange: ColorRange | undefined;
  if (red && green && blue) {
    if (isSplatColor(red)) colorRange = SPLAT_COLOR_RANGE;
    else if (red.type.startsWith('f')) colorRange = guessColorRange(await sample([red, green, blue]));
    else colorRange = red.type === 'u8' ? [0, 255] : 'integer';
  }
  const storage = storageFor([x, y, z].map((field) => field?.type ?? 'f64'));
  return { storage, hasAttributes: hasAttributes(roles), colorRange };
}
