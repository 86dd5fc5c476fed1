/** Three numbers for each line. Faces count their corners from zero, within their own mesh. */
export type ObjTask =
  | { readonly kind: 'v'; readonly bytes: { readonly triples: Float32Array; readonly colors?: Uint32Array } }
  | { readonly kind: 'vn'; readonly bytes: { readonly triples: Float32Array } }
  | {
      readonly kind: 'f';
      readonly bytes: { readonly triples: Uint32Array };
      readonly firstVertex: number;
      /** Absent for a mesh without normals. */
      readonly firstNormal?: number;
    };

const LEVELS = Array.from({ length: 256 }, (_, byte) => ` ${Number((byte / 255).toFixed(4))}`);

const tint = (color: number) => LEVELS[color & 255] + LEVELS[(color >> 8) & 255] + LEVELS[(color >> 16) & 255];

function wordWriter(task: ObjTask): (value: number) => string | number {
  // Nine digits give any float32 back.
  if (task.kind === 'v') return (value) => Number(value.toPrecision(9));
  if (task.kind === 'vn') return (value) => Math.round(value * 1e4) / 1e4;
  const { firstVertex, firstNormal } = task;
  return (corner) => `${firstVertex + corner}${firstNormal ? `//${firstNormal + corner}` : ''}`;
}

export function formatObjRows(task: ObjTask): Uint8Array {
  const { triples } = task.bytes;
  const [word, colors] = [wordWriter(task), task.kind === 'v' && task.bytes.colors];
  let text = '';
  for (let at = 0; at < triples.length; at += 3) {
    text += `${task.kind} ${word(triples[at])} ${word(triples[at + 1])} ${word(triples[at + 2])}`;
    text += colors ? `${tint(colors[at / 3])}\n` : '\n';
  }
  return new TextEncoder().encode(text);
}
