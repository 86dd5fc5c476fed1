/** Plain JavaScript has no compiler to catch a misspelt option, which a method would pass over in silence. */
import * as z from 'zod/mini';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';

/** The outline of an argument of type `Value`. The method itself checks numbers against their limits. */
export type Argument<Value> = z.ZodMiniType & { readonly of?: (value: Value) => Value };

/** One `Argument` for each of the method's parameters. */
export type Signature<Method> = Method extends (...given: infer Given) => unknown
  ? { readonly [Place in keyof Given]-?: Argument<NonNullable<Given[Place]>> }
  : never;

type NamesIn<Options> = Options extends unknown ? keyof Options : never;

export const ANY = z.optional(z.unknown());
export const NEEDED = z.custom((value) => value !== undefined, 'given');
export const FLAG = z.optional(z.boolean('true or false'));

export const listOf = (item: z.ZodMiniType, what: string) =>
  z.custom((value) => z.array(item).safeParse(value).success, what);
export const LIST = listOf(z.unknown(), 'a list');

export const FILE = z.union(
  [z.string(), z.instanceof(Blob), z.object({ bytes: NEEDED })],
  'a path, a File or { name, bytes }',
);
export const TABLES = { columns: ANY, askColumns: ANY, joinSystems: FLAG };

/** These go with any call, so that one object can serve a whole job. */
const EVERYWHERE = { signal: ANY, onProgress: ANY };

/**
 * The compiler holds the names to those of `Options`.
 * @param unused Names that come along in an object that serves as the options.
 */
export function options<Options>(
  shape: NoInfer<Record<Exclude<NamesIn<Options>, keyof typeof EVERYWHERE>, z.ZodMiniType>>,
  unused: z.core.$ZodShape = {},
): Argument<Options> {
  const names = Object.keys(shape).join(', ') || 'only a signal';
  const error = (issue: z.core.$ZodRawIssue) =>
    issue.code === 'unrecognized_keys' ? `It takes ${names}` : `an object of options (${names})`;
  return z.prefault(z.strictObject<z.core.$ZodShape>({ ...unused, ...shape, ...EVERYWHERE }, { error }), {});
}

const ORDINALS = ['first', 'second', 'third', 'fourth'];

export function checkArguments(method: string, signature: readonly z.ZodMiniType[], given: readonly unknown[]): void {
  signature.forEach((argument, place) => {
    const issues = argument.safeParse(given[place]).error?.issues;
    if (!issues) return;
    // A misspelt name also leaves the right one missing.
    const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
    if (unknown) throw new InputError(`${method} has no parameter ${quote(unknown.keys[0])}. ${unknown.message}.`);
    const [{ path, message }] = issues;
    const what = path.find((key) => typeof key === 'string') ?? `the ${ORDINALS[place]} argument`;
    throw new InputError(`${method}: ${what} must be ${message}.`);
  });
}
