import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { InputError } from '../../base/errors';
import { type Edit, MAX_POLYGON_POINTS } from './types';

const number = z.number().check(z.gte(-1e30), z.lte(1e30));
const size = z.number().check(z.gte(1e-30), z.lte(1e30));
const byte = z.int().check(z.gte(0), z.lte(255));
const position = z.tuple([number, number, number]);
const color = z.tuple([byte, byte, byte]);
const box = { min: position, max: position };
const frame = z.optional(z.strictObject({ voxelSize: z.tuple([size, size, size]), origin: position }));
const plane = z.optional(number);
const blend = z.optional(number.check(z.gte(0)));

const within = z.optional(z.strictObject({ point: position, normal: position }));

const sweep = {
  within,
  shape: z.enum(['sphere', 'cube']),
  radius: number.check(z.gte(0)),
  path: z.array(position).check(z.minLength(1)),
  jumps: z.optional(z.array(z.int().check(z.gte(0)))),
  mirror: z.optional(z.strictObject({ x: plane, y: plane, z: plane })),
  frame,
};

const region = z.discriminatedUnion('shape', [
  z.strictObject({
    shape: z.literal('polygon'),
    viewProjection: z.array(number).check(z.length(16)),
    points: z.array(z.tuple([number, number])).check(z.minLength(3), z.maxLength(MAX_POLYGON_POINTS)),
    within,
  }),
  z.strictObject({ shape: z.literal('box'), ...box }),
  z.strictObject({ shape: z.literal('connected'), seed: position, bounds: z.optional(z.strictObject(box)) }),
]);

const selection = z.array(
  z.discriminatedUnion('mode', [
    z.strictObject({ mode: z.enum(['add', 'subtract']), region, frame }),
    z.strictObject({ mode: z.literal('invert') }),
  ]),
);

const schema: z.ZodMiniType<Edit> = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('erase'), blend, ...sweep }),
  z.strictObject({ kind: z.literal('add'), color, blend, ...sweep }),
  z.strictObject({ kind: z.literal('paint'), color, ...sweep }),
  z.strictObject({ kind: z.literal('smooth'), ...sweep }),
  z.strictObject({ kind: z.enum(['delete', 'keep']), selection }),
  z.strictObject({ kind: z.literal('fill'), selection, color }),
  z.strictObject({ kind: z.literal('move'), selection, offset: position }),
  z
    .strictObject({ kind: z.literal('crop'), ...box, frame })
    .check(z.refine(({ min, max }) => min.every((low, axis) => low <= max[axis]), 'min must not be above max')),
]);

const { localeError } = en();

/** Throws unless the value is an edit. */
export function checkEdit(value: unknown): Edit {
  const { data, error } = schema.safeParse(value, { error: localeError });
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new InputError(`${['edit', ...path].join('.')}: ${message}.`);
}
