import * as modes from '../../shaders/viewer/color.wgsl';
import type { OwnedBuffer } from '../gpu/buffer';
import { isCount } from '../model/channel';
import type { PointChunk } from '../ops/points/cloud';
import type { Layer } from '../tree/layer';
import { changesLegend } from './comparison';
import { bindValues, layerField, pointField, pointSchemas, type ShownField } from './fields';
import type { Shot } from './frame';
import { chooseDensity, chooseLook, type Look, type Source, styleOf, titleOf } from './looks';
import { describeClass, describeLabel, LAYER_COLORS, RAMPS, rgbOf } from './palette';
import { filledLayers } from './scene';
import { joinSurveys, type Survey, type Surveys } from './surveys';
import type { Legend, SceneGrid } from './types';

const MODES = {
  solid: modes.SOLID,
  height: modes.BY_HEIGHT,
  leaf: modes.BY_LEAF,
  ramp: modes.BY_RAMP,
  label: modes.BY_LABEL,
  color: modes.OWN_COLOR,
};
const LABEL_COLORS = Array.from({ length: modes.PALETTE_COLORS }, (_, value) => describeClass(value).color);
const MAX_LISTED_LABELS = 24;
const SOLID_COLORS = { ...LAYER_COLORS, surface: '#b9a898', fog: '#f2f2f2' };

function paletteOf(colors: readonly string[]): number[] {
  return colors.map((color) => rgbOf(color).reduce((word, part, at) => word | (Math.round(part * 255) << (8 * at)), 0));
}

/** The slope and offset that take `low` to 0 and `high` to 1. */
export function lineThrough(low: number, high: number): [number, number] | undefined {
  return high === low ? undefined : [1 / (high - low), -low / (high - low)];
}

export function fieldOf(layer: Layer, source: Source | undefined): ShownField | undefined {
  return source && layerField(layer, source.schema.name, source.component);
}

/** How everything in a shot is coloured. Fields of the same name share one range, so one legend explains them all. */
export class Coloring {
  private readonly surveys = new Map<string, Survey>();
  private readonly looks = new Map<string, Look>();
  private readonly unsurveyed: (readonly [title: string, field: ShownField])[] = [];

  constructor(
    private readonly shot: Shot,
    private readonly surveyor: Surveys,
  ) {
    const { scene, options } = shot;
    for (const entry of options.layers.voxels ? scene.grids : []) {
      const look = this.lookOf(entry);
      const density = styleOf(entry, options) === 'fog' ? chooseDensity(entry.grid.channels, look) : undefined;
      for (const layer of filledLayers(entry.grid)) {
        this.note(look, fieldOf(layer, look.source));
        const field = fieldOf(layer, density);
        if (density && field && (!look.source || titleOf(density) !== titleOf(look.source)))
          this.need(titleOf(density), field);
      }
    }
    for (const chunk of options.layers.points ? scene.clouds.flatMap(({ cloud }) => cloud.chunks) : []) {
      const { look, field } = this.ofPoints(chunk);
      if (chunk.records > 0) this.note(look, field);
    }
  }

  get isReady(): boolean {
    return this.unsurveyed.length === 0;
  }

  /** Finds the ranges of the fields in use. */
  async survey(): Promise<void> {
    for (const [title, field] of this.unsurveyed.splice(0)) this.include(title, await this.surveyor.measure(field));
  }

  surveyOf(source: Source): Survey | undefined {
    return this.surveys.get(titleOf(source));
  }

  lookOf(entry: SceneGrid): Look {
    return chooseLook(entry.grid.channels, styleOf(entry, this.shot.options), this.shot.options);
  }

  get legends(): Legend[] {
    const ofLooks = [...this.looks].flatMap(([title, look]): Legend[] => {
      if (look.mode === 'height' || look.mode === 'ramp') return [{ kind: 'ramp', title, ...this.rampOf(look) }];
      const labels = look.mode === 'label' && this.surveys.get(title)?.labels.toSorted((a, b) => a - b);
      if (!labels) return [];
      const entries = labels.slice(0, MAX_LISTED_LABELS).map((value) => describeLabel(look.source?.schema, value));
      if (labels.length > entries.length) entries.push({ label: 'and more', color: 'transparent' });
      return [{ kind: 'swatches', title, entries }];
    });
    return [...changesLegend(this.shot), ...ofLooks];
  }

  /** What shaders/viewer/color.wgsl needs. */
  bindLayer(entry: SceneGrid, layer: Layer) {
    const look = this.lookOf(entry);
    const solid = SOLID_COLORS[styleOf(entry, this.shot.options)];
    return this.bind(look, fieldOf(layer, look.source), solid, layer.topology.leaves);
  }

  bindPoints(chunk: PointChunk) {
    const { look, field } = this.ofPoints(chunk);
    return this.bind(look, field, SOLID_COLORS.points, chunk.positions);
  }

  private bind(look: Look, field: ShownField | undefined, solid: string, filler: OwnedBuffer) {
    const { min, max, logarithmic, colors: ramp } = this.rampOf(look);
    const { eye, upAxis, camera } = this.shot.lens;
    const [from, to] = [min, max].map((value) => {
      if (!field) return (value - eye[upAxis]) / camera.distance;
      return logarithmic ? Math.log2(Math.max(value, 1)) : value;
    });
    const colors = look.mode === 'solid' ? [solid] : look.mode === 'label' ? LABEL_COLORS : ramp;
    const range = lineThrough(from, to) ?? [0, 0.5];
    return {
      coloring: { mode: MODES[look.mode], logarithmic, range, palette: paletteOf(colors) },
      ...bindValues('shown', field, filler),
    };
  }

  private rampOf({ source }: Look) {
    const { scene, options, lens } = this.shot;
    const heights = scene.bounds && { low: scene.bounds.min[lens.upAxis], high: scene.bounds.max[lens.upAxis] };
    const { low = 0, high = 1 } = (source ? this.surveyOf(source) : heights) ?? {};
    const [min, max] = options.range ?? [low, high];
    const colors = RAMPS[options.colorMap ?? (source ? 'sunset' : 'terrain')];
    return { min, max, logarithmic: source !== undefined && isCount(source.schema), colors };
  }

  private ofPoints(chunk: PointChunk): { look: Look; field?: ShownField } {
    const look = chooseLook(pointSchemas(chunk), 'points', this.shot.options);
    return { look, field: look.source && pointField(chunk, look.source.schema.name) };
  }

  private note(look: Look, field: ShownField | undefined): void {
    const title = look.source ? titleOf(look.source) : look.mode;
    this.looks.set(title, look);
    if (field && look.mode !== 'color') this.need(title, field);
  }

  private need(title: string, field: ShownField): void {
    const known = this.surveyor.known(field);
    if (known) this.include(title, known);
    else this.unsurveyed.push([title, field]);
  }

  private include(title: string, survey: Survey): void {
    const earlier = this.surveys.get(title);
    this.surveys.set(title, earlier ? joinSurveys(earlier, survey) : survey);
  }
}
