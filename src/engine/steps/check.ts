import * as z from 'zod/mini';
import { InputError } from '../../base/errors';
import { checkEdit } from '../../ops/edit/check';
import type { Parameter } from '../../ops/parameters';
import { definitionOf, type Step } from './step';

const triple = (item: z.ZodMiniType) => z.tuple([item, item, item]);

/** What a parameter takes, as a schema and in words. */
function demandOf(parameter: Parameter): [z.ZodMiniType, string] {
  const { min, max } = 'min' in parameter ? parameter : { min: 0, max: 0 };
  const inRange = (base: z.ZodMiniNumber<number>) => base.check(z.gte(min), z.lte(max));
  const range = `from ${min} to ${max}`;
  switch (parameter.kind) {
    case 'integer':
      return [inRange(z.int()), `a whole number ${range}`];
    case 'perAxis':
      return [z.union([inRange(z.int()), triple(inRange(z.int()))]), `a whole number ${range}, or one for each axis`];
    case 'integers':
      return [z.array(inRange(z.int())), `whole numbers ${range}`];
    case 'number':
      return [inRange(z.number()), `a number ${range}`];
    case 'position':
      return [triple(z.number()), 'three numbers'];
    case 'choice':
      return [z.literal(parameter.options), `one of ${parameter.options.join(', ')}`];
    case 'flag':
      return [z.boolean(), 'on or off'];
    case 'condition':
      return [z.string(), 'text'];
    case 'grid':
      return [z.string().check(z.minLength(1)), 'another grid'];
    case 'data':
      return [z.object({}), 'an object'];
  }
}

/** Throws unless the step has exactly its parameters, each within its limits. */
export function checkStep({ op, params }: Pick<Step, 'op' | 'params'>): void {
  const { parameters } = definitionOf(op);
  const unknown = Object.keys(params).find((name) => !Object.hasOwn(parameters, name));
  if (unknown !== undefined) throw new InputError(`${op} has no parameter ${JSON.stringify(unknown)}.`);
  for (const [name, parameter] of Object.entries(parameters)) {
    const [schema, demand] = demandOf(parameter);
    if (schema.safeParse(params[name]).success) continue;
    const given = JSON.stringify(params[name])?.slice(0, 40) ?? 'missing';
    throw new InputError(`${op}: ${parameter.label.toLowerCase()} must be ${demand}, not ${given}.`);
  }
  definitionOf(op).check?.(params);
  if (op === 'edit') checkEdit(params.edit);
}
