import { existsSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { isVec3, toVec3, type Vec3 } from '../base/vec3';

/** PowerShell passes `1,1,2` on as `1 1 2`. */
function numbersIn(text: string): number[] {
  return text
    .trim()
    .split(/\s*,\s*|\s+/)
    .map((word) => (word === '' ? NaN : Number(word) + 0));
}

/** A parser of one number, which must be `demand`. */
function single(demand: string, accepts: (value: number) => boolean): (text: string) => number {
  return (text) => {
    const [value, ...rest] = numbersIn(text);
    if (rest.length === 0 && Number.isFinite(value) && accepts(value)) return value;
    throw new InvalidArgumentError(`It must be ${demand}.`);
  };
}

export const finite = single('a number', () => true);
export const positive = single('a positive number', (value) => value > 0);
export const countOrZero = single('a whole number, zero or more', (value) => Number.isInteger(value) && value >= 0);
export const count = single('a whole number above zero', (value) => Number.isInteger(value) && value > 0);
export const port = single('a whole number from 0 to 65535', (value) => value === (value & 0xffff));

export function voxelSize(text: string): Vec3 {
  const sizes = numbersIn(text);
  const [x, y, z] = sizes;
  if (!sizes.every((size) => size > 0 && size < Infinity) || (sizes.length !== 1 && sizes.length !== 3)) {
    throw new InvalidArgumentError('The voxel size must be one positive number or three, as in 0.05 or 0.1,0.1,0.2.');
  }
  return sizes.length === 1 ? toVec3(x) : [x, y, z];
}

export function position(text: string): Vec3 {
  const values = numbersIn(text);
  if (isVec3(values)) return values;
  throw new InvalidArgumentError('It must be three numbers, as in 0,0,-1.5.');
}

export function byteCount(text: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([KMGT])(?:i?B)?$/i.exec(text) ?? [];
  if (!Number(amount)) throw new InvalidArgumentError('It must be a size such as 512M or 8G.');
  return Number(amount) * 1024 ** ('KMGT'.indexOf(unit.toUpperCase()) + 1);
}

/** Commas may have become spaces on their way through PowerShell. */
export function names(text: string): string[] {
  return text.split(text.includes(',') ? ',' : ' ').map((name) => name.trim());
}

export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

const TAKES_LIST = /^--(voxel-size|origin|op)(=|$)/;

/** Joins the numbers of a list that a shell made into several words to the option that they follow. */
export function withListsJoined(args: readonly string[]): string[] {
  const joined: string[] = [];
  let listAt = -1;
  for (const word of args) {
    const continues = listAt === joined.length - 1 && numbersIn(word).every(Number.isFinite) && !existsSync(word);
    if (continues && listAt >= 0) joined[listAt] += `,${word}`;
    else joined.push(word);
    const option = TAKES_LIST.exec(word);
    if (option) listAt = joined.length - (option[2] ? 1 : 0);
  }
  return joined;
}
