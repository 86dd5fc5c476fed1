import { InputError } from '../../base/errors';
import type { Parameter } from '../../ops/parameters';
import { checkStep } from './check';
import { createStep, definitionOf, type Step, STEP_NAMES, type StepName } from './step';

export function kebab(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** Text that is not a number stays text, so that the message can show it. */
function numberIn(word: string): number | string {
  return word !== '' && Number.isFinite(Number(word)) ? Number(word) + 0 : word;
}

function placeholder(name: string, parameter: Parameter): string {
  if (parameter.kind === 'flag') return kebab(name);
  if (parameter.kind === 'choice') return parameter.options.join('|');
  if (parameter.kind === 'grid') return 'FILE';
  if (parameter.kind === 'data') return 'JSON';
  const upper = name.toUpperCase();
  if (parameter.kind === 'position') return `X${upper},Y${upper},Z${upper}`;
  return parameter.kind === 'integers' ? `${upper}...` : upper;
}

/** Such as `dilate[:6|18|26[,STEPS]]`. */
export function stepUsage(op: StepName): string {
  const parameters = Object.entries(definitionOf(op).parameters);
  if (parameters.length > 0 && parameters.every(([, { kind }]) => kind === 'flag'))
    return `${kebab(op)}[:${parameters.map(([name]) => kebab(name)).join('|')}]`;
  const values = parameters.reduceRight((rest, [name, parameter], index) => {
    const text = `${index === 0 ? ':' : ','}${placeholder(name, parameter)}${rest}`;
    return parameter.required ? text : `[${text}]`;
  }, '');
  return kebab(op) + values;
}

function jsonIn(op: StepName, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(`${kebab(op)} takes JSON, not ${text.slice(0, 40)}.`);
  }
}

function parseAs(op: StepName, text: string): Step {
  const parameters = Object.entries(definitionOf(op).parameters);
  const words = text === '' ? [] : text.split(/\s*,\s*|\s+/);
  const spellsOutAxes = words.length > parameters.length;
  const misuse = () => new InputError(`${kebab(op)} is written ${stepUsage(op)}.`);
  const values: Record<string, unknown> = {};
  for (const [name, { kind, required }] of parameters) {
    if (words.length === 0) {
      if (required) throw misuse();
    } else if (kind === 'grid' || kind === 'data' || kind === 'condition') {
      // They may hold commas, so each is a step's only parameter.
      values[name] = kind === 'data' ? jsonIn(op, text) : text;
      words.length = 0;
    } else if (kind === 'flag') {
      if (words[0] === kebab(name)) values[name] = Boolean(words.shift());
    } else if (kind === 'integers') {
      values[name] = words.splice(0).map(numberIn);
    } else if (kind === 'position' || (kind === 'perAxis' && spellsOutAxes)) {
      if (words.length < 3) throw misuse();
      values[name] = words.splice(0, 3).map(numberIn);
    } else {
      [values[name]] = words.splice(0, 1).map(numberIn);
    }
  }
  if (words.length > 0) throw misuse();
  const step = createStep(op, values);
  checkStep(step);
  return step;
}

/** Reads a step such as `pad:-1,1` or `dual:exclude-border`. */
export function parseStep(text: string): Step {
  const [, name, values] = /^([^:\s=]*)[:\s=]*(.*)$/s.exec(text.trim()) ?? [];
  const candidates = [
    ...STEP_NAMES.filter((op) => kebab(op) === name),
    ...STEP_NAMES.filter((op) => definitionOf(op).alias === name),
  ];
  const errors: unknown[] = [];
  for (const op of candidates) {
    try {
      return parseAs(op, values);
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0] ?? new InputError(`There is no step "${name}". The steps are ${STEP_NAMES.map(kebab).join(', ')}.`);
}
