import survey from '../../shaders/viewer/survey.wgsl';
import type { Allocation, OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import { isColor } from '../model/channel';
import { ATTRIBUTE_WORDS } from '../model/points';
import type { PointChunk } from '../ops/points/cloud';
import type { Grid } from '../tree/grid';

/** The constants of shaders/viewer/field.wgsl. */
const ENCODINGS = { f32: 0, u32: 1, i32: 2, rgba8: 3, pointColor: 4, pointClass: 5 };
const SAMPLES = 4096;
const CLASS_WORDS = 8;

/** A channel of a grid or an attribute of a chunk of points, as shaders/viewer/values.wgsl reads it. */
export interface Field {
  readonly name: string;
  readonly kind: 'color' | 'class' | 'scalar';
  readonly values: OwnedBuffer;
  readonly count: number;
  readonly layout: Readonly<Record<'encoding' | 'components' | 'stride' | 'offset' | 'colorScale', number>>;
}

export interface Survey {
  /** Without the lowest and highest hundredth of the values. */
  readonly low: number;
  readonly high: number;
  readonly mean: number;
  readonly classes: readonly number[];
}

export const PLAIN_LAYOUT = { encoding: 0, components: 1, stride: 1, offset: 0, colorScale: 1 };

export function gridField(grid: Grid, name: string): Field | undefined {
  const channel = grid.channel(name);
  if (!channel || grid.voxelCount === 0) return undefined;
  const { type, components, values } = channel;
  const kind = isColor(channel) ? 'color' : channel.semantic === 'label' ? 'class' : 'scalar';
  const layout = { ...PLAIN_LAYOUT, encoding: ENCODINGS[type], components, stride: components };
  return { name, kind, values, count: grid.voxelCount, layout };
}

export function pointField({ attributes, info, records, colorScale }: PointChunk, name: string): Field | undefined {
  if (!attributes || records === 0) return undefined;
  const field = (kind: Field['kind'], encoding: number, offset: number): Field => {
    const layout = { encoding, offset, colorScale, components: 1, stride: ATTRIBUTE_WORDS };
    return { name, kind, values: attributes, count: records, layout };
  };
  if (name === 'color' && info.hasColor) return field('color', ENCODINGS.pointColor, 0);
  if (name === 'class' && info.hasClassification) return field('class', ENCODINGS.pointClass, 1);
  if (name === 'intensity' && info.hasIntensity) return field('scalar', ENCODINGS.f32, 2);
  return undefined;
}

async function measure(gpu: Gpu, { kind, values, count, layout }: Field): Promise<Survey> {
  const params = { count, samples: Math.min(count, SAMPLES) };
  using samples = gpu.allocate(params.samples * 4);
  using classes = gpu.zeroed(CLASS_WORDS * 4);
  const resources = { params, surveyedField: layout, surveyedValues: values, samples, classes };
  gpu.forEach(survey, 'sampleValues', params.samples, resources);
  if (kind === 'class') gpu.forEach(survey, 'findClasses', count, resources);
  const bytes = await gpu.read(classes, samples);
  const present = new Uint32Array(bytes, 0, CLASS_WORDS);
  const sorted = new Float32Array(bytes, CLASS_WORDS * 4).sort();
  const outliers = Math.floor(sorted.length / 100);
  const skip = sorted[outliers] < sorted[sorted.length - 1 - outliers] ? outliers : 0;
  return {
    low: sorted[skip],
    high: sorted[sorted.length - 1 - skip],
    mean: sorted.reduce((total, value) => total + value, 0) / sorted.length,
    classes: Array.from({ length: 256 }, (_, value) => value).filter((value) => (present[value >> 5] >>> value) & 1),
  };
}

/** Surveys each field once. */
export class Surveys {
  private readonly known = new WeakMap<Allocation, Map<string, Survey>>();

  constructor(private readonly gpu: Gpu) {}

  async of(field: Field): Promise<Survey> {
    const { allocation } = field.values;
    const ofBuffer = this.known.get(allocation) ?? new Map<string, Survey>();
    this.known.set(allocation, ofBuffer);
    // A chunk of points grows in place while its file loads.
    const key = `${field.name} ${field.count}`;
    const result = ofBuffer.get(key) ?? (await measure(this.gpu, field));
    ofBuffer.set(key, result);
    return result;
  }
}
