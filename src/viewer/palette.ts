import { LABEL_HASH, PALETTE_COLORS } from '../../shaders/viewer/color.wgsl';
import type { Vec3 } from '../base/vec3';
import type { ChannelSchema } from '../model/channel';

/** What each layer is drawn in, for the swatches beside their switches. */
export const LAYER_COLORS = {
  voxels: '#b2bac9',
  points: '#ffd9a0',
  leaves: '#2fb6f0',
  lowers: '#f5a524',
  uppers: '#e255c8',
  added: '#38d9a0',
  removed: '#ff5470',
  // Unlike any colour of the height ramp, which is what most grids start in.
  selection: '#f23df0',
  highlight: '#ffe14d',
  section: '#ff7a59',
  cut: '#fff4e2',
} as const;

export const AXIS_COLORS = ['#f2555a', '#5bc85f', '#4d8dff'] as const;

export const THEMES = {
  dark: { skyCentre: '#2b303b', skyEdge: '#14161c', line: '#8d99b3', lineOpacity: 0.3, shadow: 0.62, gizmo: '#ffffff' },
  light: { skyCentre: '#f7f8fa', skyEdge: '#d9dee7', line: '#5a6680', lineOpacity: 0.3, shadow: 0.4, gizmo: '#1c2333' },
} as const;

/** Eight stops each, none so dark that shading could not show on it. */
export const RAMPS = {
  terrain: ['#4a56b8', '#3585cf', '#2fb0c0', '#5fcc9c', '#b5dc78', '#f7d964', '#f9a651', '#f06c5b'],
  sunset: ['#4b3a9c', '#7a3fae', '#aa46a5', '#d4548c', '#f0736c', '#fb9d58', '#fdc960', '#f8f09a'],
  ocean: ['#46327e', '#3d4f8d', '#2f6f8e', '#238c8d', '#24a884', '#55c267', '#a3d93c', '#fae72a'],
  fire: ['#3a3033', '#6e2a22', '#a8301a', '#dc4a16', '#f67c1c', '#fdb23a', '#ffe27a', '#fffbe0'],
  diverging: ['#2f5fc4', '#5c8be0', '#97b7f0', '#d2def3', '#f4d9cf', '#f0a58b', '#dd6a55', '#b82e35'],
  grey: ['#383838', '#545454', '#707070', '#8c8c8c', '#a8a8a8', '#c4c4c4', '#e0e0e0', '#fcfcfc'],
} as const;

export type ColorMap = keyof typeof RAMPS;

/** The standard classes of LAS 1.4, by number. */
const LAS_CLASSES: readonly (readonly [string, string])[] = [
  ['Never classified', '#9aa1ad'],
  ['Unclassified', '#c4c9d2'],
  ['Ground', '#b98d5f'],
  ['Low vegetation', '#b4dc78'],
  ['Medium vegetation', '#6fc25e'],
  ['High vegetation', '#35994f'],
  ['Building', '#ee7656'],
  ['Low noise', '#e255c8'],
  ['Key point', '#f5d742'],
  ['Water', '#4796ec'],
  ['Rail', '#9a6fc4'],
  ['Road surface', '#737a88'],
  ['Overlap', '#e9dfa4'],
  ['Wire guard', '#ffe98a'],
  ['Wire conductor', '#ffc933'],
  ['Transmission tower', '#d9534f'],
  ['Wire connector', '#ff9d5c'],
  ['Bridge deck', '#7fc8d8'],
  ['High noise', '#ff4f9a'],
];

/** As `labelColor` of shaders/viewer/color.wgsl gives it. */
function hashedColor(label: number): string {
  const mixed = Math.imul(label, LABEL_HASH);
  const bytes = Math.imul(mixed ^ (mixed >>> 15), LABEL_HASH);
  const levels = [8, 16, 24].map((shift) => Math.round(((bytes >>> shift) & 255) * 0.7 + 0.3 * 255));
  return `#${levels.map((level) => level.toString(16)).join('')}`;
}

export function describeClass(value: number): { label: string; color: string } {
  if (value < 0 || value >= PALETTE_COLORS) return { label: `${value}`, color: hashedColor(value) };
  const spare = [...RAMPS.terrain, ...RAMPS.sunset];
  const [name, color = spare[(value * 5) % spare.length]] = LAS_CLASSES.at(value) ?? [];
  return { label: name ? `${value} ${name}` : `${value}`, color };
}

/** A label by its own text, or as a class of LAS where the channel could hold those. */
export function describeLabel(schema: ChannelSchema | undefined, value: number): { label: string; color: string } {
  const { label, color } = describeClass(value);
  const mayBeLas = schema?.type === 'u32' && !schema.labels && !schema.isOwn && !schema.isChosen;
  return { color, label: mayBeLas ? label : (schema?.labels?.[value] ?? `${value}`) };
}

/** sRGB from 0 to 1. */
export function rgbOf(hex: string): Vec3 {
  const value = Number.parseInt(hex.slice(1), 16);
  return [(value >> 16) / 255, ((value >> 8) & 255) / 255, (value & 255) / 255];
}
