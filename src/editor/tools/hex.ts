import type { Rgb } from '../../engine/plain';

export function hexOf(color: Rgb): string {
  return `#${color.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}
