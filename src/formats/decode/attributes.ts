import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { PackedRole, PointAttribute } from '../../model/point-attribute';
import type { ByRole } from '../../model/point-batch';
import { vectorTypeOf } from '../volume/vector-types';
import { plainName } from './fields';
import type { Column } from './scalars';

/** A column of a file. What a reader says of its meaning overrules what its name and type suggest. */
export type DeclaredField = Pick<PointAttribute, 'name' | 'type'> & Partial<PointAttribute> & Pick<Column, 'meaning'>;

const PACKED_ROLES: readonly PackedRole[] = ['red', 'green', 'blue', 'intensity', 'classification'];
const LABEL_NAME = /(class|classification|labels?|semantic|instance|segment|cluster|index|ring)$|^(scalar)?id$/;
/** The vectors that turn with their points, and what comes before x, y and z in the names of their columns. */
const VECTOR_PREFIXES = { normal: 'n|normals?|nornormal', velocity: 'v|vel|velocity' };

/** Whole numbers are taken as labels, because the mean of two identifiers would be neither. */
function isLabel({ name, type, meaning }: DeclaredField, role: PackedRole | undefined): boolean {
  if (role) return role === 'classification';
  if (meaning && meaning.scale !== 1) return false;
  return !type.startsWith('f') || LABEL_NAME.test(plainName(name)) || /[_ ]id$/i.test(name);
}

/** The name of the vector that each field is part of, by its reader's word or else by the names of all three. */
function vectorNames(fields: readonly DeclaredField[]): (string | undefined)[] {
  const triples = Object.entries(VECTOR_PREFIXES).map(([vector, prefixes]) => {
    const patterns = ['x', 'y', 'z'].map((axis) => new RegExp(`^(scalar)?(${prefixes})${axis}$`));
    return { vector, parts: patterns.map((pattern) => fields.find(({ name }) => pattern.test(plainName(name)))) };
  });
  return fields.map(
    (field) => field.partOf ?? triples.find(({ parts }) => parts.every(Boolean) && parts.includes(field))?.vector,
  );
}

function uniqueNames(fields: readonly DeclaredField[]): string[] {
  const taken = new Set<string>();
  return fields.map((field, position) => {
    const given = field.name || `column${position + 1}`;
    let name = given;
    for (let copy = 2; taken.has(name); copy++) name = `${given}_${copy}`;
    taken.add(name);
    return name;
  });
}

/** What a file's columns offer besides the coordinates. */
export interface AttributeTable<Field> {
  /** For `PointInfo.attributes`. */
  readonly attributes: PointAttribute[];
  /** The fields behind the attributes that a read asks for, in its order. */
  pick(names?: readonly string[]): Field[];
}

/** @param roles Its values are among `fields`. */
export function attributeTable<Field extends DeclaredField>(
  fields: readonly Field[],
  roles: ByRole<Field>,
): AttributeTable<Field> {
  const names = uniqueNames(fields);
  const vectors = vectorNames(fields);
  const byName = new Map<string, Field>();
  const attributes = fields.flatMap((field, position): PointAttribute[] => {
    if (field === roles.x || field === roles.y || field === roles.z) return [];
    const role = PACKED_ROLES.find((candidate) => roles[candidate] === field);
    const partOf = vectors[position];
    const vectorType = partOf && vectors.filter((other) => other === partOf).length === 3 && vectorTypeOf(partOf);
    const turning = vectorType && vectorType !== 'invariant' && { vectorType };
    const { semantic = turning ? 'vector' : !partOf && isLabel(field, role) ? 'label' : 'plain' } = field;
    const { reduction = semantic === 'label' ? 'mode' : 'mean' } = field;
    const type = field.meaning ? 'f64' : field.type;
    byName.set(names[position], field);
    return [
      {
        name: names[position],
        type,
        semantic,
        reduction,
        ...(role && { role }),
        ...(partOf && { partOf }),
        ...turning,
      },
    ];
  });
  const fieldNamed = (name: string) => {
    const field = byName.get(name);
    if (!field) throw new InputError(`has no attribute ${quote(name)}`);
    return field;
  };
  return { attributes, pick: (wanted = []) => wanted.map(fieldNamed) };
}
