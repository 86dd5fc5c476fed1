import shader, { LABEL_SLOTS } from '../../shaders/viewer/survey.wgsl';
import type { Allocation } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import { bindValues, type ShownField } from './fields';

const SAMPLES = 4096;

export interface Survey {
  /** Without the lowest and highest hundredth of the values. */
  readonly low: number;
  readonly high: number;
  readonly mean: number;
  /** How many voxels or points the mean is of. */
  readonly weight: number;
  /** Beyond several hundred, some are missing. */
  readonly labels: readonly number[];
}

async function measure(gpu: Gpu, field: ShownField): Promise<Survey> {
  const { count, channel } = field;
  const params = { count, samples: Math.min(count, SAMPLES) };
  using samples = gpu.allocate(params.samples * 4);
  using labels = gpu.zeroed((LABEL_SLOTS + 1) * 4);
  const resources = { params, ...bindValues('surveyed', field, samples), samples, labels };
  gpu.forEach(shader, 'sampleValues', params.samples, resources);
  if (channel.semantic === 'label') gpu.forEach(shader, 'findLabels', count, resources);
  const bytes = await gpu.read(labels, samples);
  const table = new (channel.type === 'u32' ? Uint32Array : Int32Array)(bytes, 0, LABEL_SLOTS + 1);
  const sorted = new Float32Array(bytes, labels.size).sort();
  const outliers = Math.floor(sorted.length / 100);
  const skip = sorted[outliers] < sorted[sorted.length - 1 - outliers] ? outliers : 0;
  return {
    low: sorted[skip],
    high: sorted[sorted.length - 1 - skip],
    mean: sorted.reduce((total, value) => total + value, 0) / sorted.length,
    weight: count * field.weight,
    labels: [...table].flatMap((word, slot) => (word === 0 ? [] : slot < LABEL_SLOTS ? word : 0)),
  };
}

export function joinSurveys(a: Survey, b: Survey): Survey {
  const weight = a.weight + b.weight;
  return {
    low: Math.min(a.low, b.low),
    high: Math.max(a.high, b.high),
    mean: (a.mean * a.weight + b.mean * b.weight) / weight,
    weight,
    labels: [...new Set([...a.labels, ...b.labels])],
  };
}

/** A chunk of points grows in place while its file loads. */
function keyOf({ channel, firstComponent, count }: ShownField): string {
  return [channel.semantic, firstComponent, count].join();
}

/** Remembers the survey of each field. */
export class Surveys {
  private readonly surveys = new WeakMap<Allocation, Map<string, Survey>>();

  constructor(private readonly gpu: Gpu) {}

  /** If the field has been surveyed. */
  known(field: ShownField): Survey | undefined {
    return this.surveys.get(field.channel.values.allocation)?.get(keyOf(field));
  }

  async measure(field: ShownField): Promise<Survey> {
    const { allocation } = field.channel.values;
    const survey = await measure(this.gpu, field);
    this.surveys.set(allocation, new Map(this.surveys.get(allocation)).set(keyOf(field), survey));
    return survey;
  }
}
