import type { Lens } from './lens';
import { THEMES } from './palette';
import type { Legend, ViewOptions } from './types';

/** In CSS pixels. */
const MARGIN = 12;
const PADDING = 8;
const LINE = 16;
const RAMP_WIDTH = 120;
const SWATCH = 10;

type Pen = OffscreenCanvasRenderingContext2D;

const shortened = (value: number) => String(Number(value.toPrecision(5)));

/** Draws a legend upwards from the pen's origin, and returns its height. */
function drawLegend(pen: Pen, legend: Legend, { gizmo: ink, skyEdge }: (typeof THEMES)[keyof typeof THEMES]): number {
  const isRamp = legend.kind === 'ramp';
  const title = isRamp && legend.logarithmic ? `${legend.title} (log)` : legend.title;
  const labels = isRamp ? [] : legend.entries.map(({ label }) => pen.measureText(label).width + LINE);
  const width = Math.max(RAMP_WIDTH, pen.measureText(title).width, ...labels);
  const height = LINE * (isRamp ? 3 : 1 + labels.length) + 2 * PADDING;
  const middleOf = (line: number) => PADDING - height + LINE * (line + 0.5);
  const write = (text: string, x: number, line: number) => {
    pen.fillStyle = ink;
    pen.fillText(text, PADDING + x, middleOf(line));
  };
  const fill = (style: string | CanvasGradient, length: number, line: number) => {
    pen.fillStyle = style;
    pen.fillRect(PADDING, middleOf(line) - SWATCH / 2, length, SWATCH);
  };

  pen.fillStyle = `${skyEdge}d9`;
  pen.beginPath();
  pen.roundRect(0, -height, width + 2 * PADDING, height, 7);
  pen.fill();
  write(title, 0, 0);
  if (isRamp) {
    const ramp = pen.createLinearGradient(PADDING, 0, PADDING + width, 0);
    legend.colors.forEach((color, index) => ramp.addColorStop(index / (legend.colors.length - 1), color));
    fill(ramp, width, 1);
    write(shortened(legend.min), 0, 2);
    write(shortened(legend.max), width - pen.measureText(shortened(legend.max)).width, 2);
  } else {
    legend.entries.forEach(({ label, color }, index) => {
      fill(color, SWATCH, index + 1);
      write(label, LINE, index + 1);
    });
  }
  return height;
}

interface Notes {
  readonly lens: Lens;
  readonly theme: ViewOptions['theme'];
  readonly legends: readonly Legend[];
  readonly unit: string;
  readonly fontFamily: string;
}

/** A copy of the picture, with the scale bar and the legends in its lower left corner. */
export function annotated(picture: ImageBitmap, notes: Notes) {
  const { lens, legends, unit, fontFamily } = notes;
  const copy = new OffscreenCanvas(picture.width, picture.height);
  const pen = copy.getContext('2d') as Pen;
  const theme = THEMES[notes.theme];
  pen.drawImage(picture, 0, 0);
  pen.scale(picture.width / lens.width, picture.height / lens.height);
  pen.translate(MARGIN, lens.height - MARGIN);
  pen.font = `11px ${fontFamily}`;
  pen.textBaseline = 'middle';

  const { length, pixels } = lens.info.scaleBar;
  pen.fillStyle = theme.gizmo;
  pen.fillRect(0, -2, pixels, 2);
  for (const x of [0, pixels - 1]) pen.fillRect(x, -7, 1, 7);
  pen.fillText(`${shortened(length)} ${unit}`, PADDING, -LINE + 4);
  pen.translate(0, -LINE - MARGIN);
  for (const legend of legends.toReversed()) pen.translate(0, -drawLegend(pen, legend, theme) - 6);
  return copy;
}
