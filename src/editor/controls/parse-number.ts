import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';

export interface NumberRules {
  readonly min?: number;
  readonly max?: number;
  readonly integer?: boolean;
  readonly positive?: boolean;
}

const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;

function demandOf({ min, max, integer, positive }: NumberRules): string {
  const kind = `a ${positive ? 'positive ' : ''}${integer ? 'whole ' : ''}number`;
  if (min === undefined) return max === undefined ? kind : `${kind} up to ${max}`;
  return max === undefined ? `${kind} of at least ${min}` : `${kind} from ${min} to ${max}`;
}

/** Reads a number as people type it, with a decimal point or comma. The error names the field. */
export function parseNumber(label: string, typed: string, rules: NumberRules = {}): number {
  const { min = -Infinity, max = Infinity, integer, positive } = rules;
  const text = typed.trim().replaceAll('−', '-');
  const [isDecimal, isGrouped] = [DECIMAL.test(text), GROUPED.test(text)];
  const [decimal, grouped] = [Number(text.replace(',', '.')), Number(text.replaceAll(',', ''))];
  if (isDecimal && isGrouped && !integer) {
    throw new InputError(`${label}: ${text} could mean ${decimal} or ${grouped}. Type one of those.`);
  }
  const value = isGrouped ? grouped : isDecimal ? decimal : NaN;
  const isInRange = Number.isFinite(value) && value >= min && value <= max && (!positive || value > 0);
  if (!isInRange || (integer && !Number.isInteger(value))) {
    throw new InputError(`${label} must be ${demandOf(rules)}, not ${text === '' ? 'empty' : quote(text)}.`);
  }
  // Adding zero turns -0 into 0.
  return value + 0;
}

/** Reads whole numbers with commas, semicolons or spaces between them. */
export function parseIntegers(label: string, typed: string, rules: NumberRules): number[] {
  const words = typed.split(/[\s,;]+/).filter(Boolean);
  return (words.length > 0 ? words : ['']).map((word) => parseNumber(label, word, { ...rules, integer: true }));
}
