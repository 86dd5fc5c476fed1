import type { Vec3 } from '../base/vec3';

export const AXIS_NAMES = ['X', 'Y', 'Z'] as const;

export function formatNumber(value: number, digits = 6): string {
  return String(Number(value.toPrecision(digits)));
}

/** With enough decimals to tell apart positions that are `step` apart, however far out they are. */
export function formatPosition(value: number, step: number): string {
  const decimals = Math.min(Math.max(Math.ceil(-Math.log10(step)) + 1, 0), 20);
  return String(Number(value.toFixed(decimals)));
}

export function formatVector(vector: Vec3): string {
  return vector.map((value) => formatNumber(value, 12)).join(', ');
}

export function formatMilliseconds(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;
}

export function formatShare(share: number): string {
  return `${(share * 100).toFixed(share < 0.995 ? 1 : 0)}%`;
}

const UNIT_SYMBOLS: Partial<Record<string, string>> = { metre: 'm', foot: 'ft', 'US survey foot': 'ftUS', degree: '°' };

export function unitSymbol(name = ''): string {
  return UNIT_SYMBOLS[name] ?? name;
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** Such as `1.25M`. */
export function formatCompact(count: number): string {
  return compact.format(count);
}
