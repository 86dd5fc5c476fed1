import { product } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { StructValue } from '../gpu/shader';
import { isLevelSet } from '../model/channel';
import type { PointChunk } from '../ops/points/cloud';
import type { Grid } from '../tree/grid';
import { type Field, gridField, PLAIN_LAYOUT, pointField, type Survey, type Surveys } from './fields';
import type { Lens } from './lens';
import { describeClass, LAYER_COLORS, RAMPS, rgbOf } from './palette';
import type { HeldScene } from './scene';
import { channelOf, type Legend, type ViewOptions } from './types';
import { sizeOf } from './vectors';

/** The constants of shaders/viewer/color.wgsl. */
const MODES = { solid: 0, height: 1, leaf: 2, scalar: 3, class: 4, color: 5 };
type Mode = keyof typeof MODES;
const CLASS_COLORS = Array.from({ length: 32 }, (_, value) => describeClass(value).color);

type Subject = Grid | PointChunk;

function paletteOf(colors: readonly string[]): number[] {
  return colors.map((color) => rgbOf(color).reduce((word, part, at) => word | (Math.round(part * 255) << (8 * at)), 0));
}

/** The slope and offset that take `low` to 0 and `high` to 1. */
function rangeOf(low: number, high: number): number[] {
  return high > low ? [1 / (high - low), -low / (high - low)] : [0, 0.5];
}

function choose(subject: Subject, { colorBy, style }: ViewOptions): { mode: Mode; field?: Field } {
  const isGrid = 'topology' in subject;
  const find = (name: string) => (isGrid ? gridField(subject, name) : pointField(subject, name));
  if (colorBy === 'solid' || (colorBy === 'leaf' && !isGrid)) return { mode: 'solid' };
  if (colorBy === 'height' || colorBy === 'leaf') return { mode: colorBy };
  const own = isGrid
    ? subject.channels.map(({ name }) => find(name)).find((it) => it?.kind === 'color')
    : find('color');
  const chosen = channelOf(colorBy);
  const asked = chosen === undefined ? undefined : find(chosen);
  const field = asked ?? own ?? (style === 'volume' ? (find('value') ?? find('count')) : undefined);
  return { mode: field?.kind ?? 'height', field };
}

/** How everything in a scene is coloured. Fields of the same name share one range, so one legend explains them all. */
export class Coloring {
  private readonly surveys = new Map<string, Survey>();
  private readonly modes = new Map<string, Mode>();
  private readonly unsurveyed: Field[] = [];

  constructor(
    private readonly scene: HeldScene,
    private readonly options: ViewOptions,
    private readonly lens: Lens,
    private readonly surveyor: Surveys,
  ) {
    const subjects: Subject[] = [
      ...(options.layers.voxels ? scene.grids.map(({ grid }) => grid).filter((grid) => grid.voxelCount > 0) : []),
      ...(options.layers.points ? scene.clouds.flatMap((cloud) => cloud.chunks) : []),
    ];
    for (const subject of subjects) {
      const { mode, field } = choose(subject, options);
      this.modes.set(field?.name ?? mode, mode);
      const density = 'topology' in subject ? this.densityField(subject) : undefined;
      for (const used of new Set([field, density])) if (used && used.kind !== 'color') this.unsurveyed.push(used);
    }
  }

  get isReady(): boolean {
    return this.unsurveyed.length === 0;
  }

  /** Finds the ranges of the fields in use. */
  async survey(): Promise<void> {
    for (const field of this.unsurveyed.splice(0)) this.include(field.name, await this.surveyor.of(field));
  }

  get legends(): Legend[] {
    return [...this.modes].flatMap(([title, mode]): Legend[] => {
      const survey = this.surveys.get(title);
      if (mode === 'height') {
        const [min, max] = this.heights;
        return [{ kind: 'ramp', title, min, max, logarithmic: false, colors: RAMPS.height }];
      }
      if (!survey) return [];
      if (mode === 'class') return [{ kind: 'swatches', title, entries: survey.classes.map(describeClass) }];
      const { low: min, high: max } = survey;
      return [{ kind: 'ramp', title, min, max, logarithmic: title === 'count', colors: RAMPS.value }];
    });
  }

  /** What shaders/viewer/color.wgsl needs. `filler` is any read-only buffer, bound where there is no field. */
  bind(subject: Subject, filler: OwnedBuffer) {
    const { mode, field } = choose(subject, this.options);
    const solid = 'topology' in subject ? LAYER_COLORS.voxels : LAYER_COLORS.points;
    const colors = mode === 'solid' ? [solid] : mode === 'class' ? CLASS_COLORS : field ? RAMPS.value : RAMPS.height;
    const logarithmic = field?.name === 'count';
    const { low = 0, high = 1 } = (field && this.surveys.get(field.name)) ?? {};
    const { eye, upAxis, camera } = this.lens;
    const [from, to] = field
      ? [low, high].map((value) => (logarithmic ? Math.log2(Math.max(value, 1)) : value))
      : this.heights.map((height) => (height - eye[upAxis]) / camera.distance);
    return {
      coloring: { mode: MODES[mode], logarithmic, range: rangeOf(from, to), palette: paletteOf(colors) },
      shownField: field?.layout ?? PLAIN_LAYOUT,
      shownValues: field?.values ?? filler,
    };
  }

  /** The rest of what shaders/viewer/fog.wgsl needs. A typical ray through any grid is about equally dimmed. */
  bindFog(grid: Grid): { params: StructValue; densityField: StructValue; densityValues: OwnedBuffer } {
    const field = this.densityField(grid);
    const { low = 0, high = 1, mean = 1 } = (field && this.surveys.get(field.name)) ?? {};
    // A distance field is dense where it is low.
    const isDistance = field !== undefined && isLevelSet(grid.channel(field.name));
    const empty = isDistance ? high : Math.min(low, 0);
    const density = field && mean !== empty ? [1 / (mean - empty), -empty / (mean - empty)] : [0, 1];
    const { bounds } = grid.topology;
    const sides = bounds ? sizeOf(bounds) : ([0, 0, 0] as const);
    const area = product([sides[0] + 1, sides[1] + 1, sides[2] + 1]) / (Math.min(...sides) + 1);
    const extinction = (1.2 * this.options.density) / Math.max(grid.voxelCount / area, 2);
    return {
      params: { extinction, density },
      densityField: field?.layout ?? PLAIN_LAYOUT,
      densityValues: field?.values ?? grid.topology.leaves,
    };
  }

  private densityField(grid: Grid): Field | undefined {
    if (this.options.style !== 'volume') return undefined;
    const candidates = [choose(grid, this.options).field, gridField(grid, 'value'), gridField(grid, 'count')];
    return candidates.find((field) => field?.kind === 'scalar');
  }

  private get heights(): number[] {
    const { bounds } = this.scene;
    return bounds ? [bounds.min[this.lens.upAxis], bounds.max[this.lens.upAxis]] : [0, 1];
  }

  private include(name: string, survey: Survey): void {
    const known = this.surveys.get(name) ?? survey;
    this.surveys.set(name, {
      low: Math.min(known.low, survey.low),
      high: Math.max(known.high, survey.high),
      mean: known.mean,
      classes: [...new Set([...known.classes, ...survey.classes])].sort((a, b) => a - b),
    });
  }
}
