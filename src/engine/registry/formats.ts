import type { FormatDefinition, OutputDefinition } from '../../formats/definition';
import { csvFormat } from '../../formats/csv/definition';
import { e57Format } from '../../formats/e57/definition';
import { esriFormat } from '../../formats/esri/definition';
import { glbFormat, gltfFormat } from '../../formats/gltf/definition';
import { kittiFormat } from '../../formats/kitti/definition';
import { lasFormat } from '../../formats/las/definition';
import { npyFormat } from '../../formats/npy/definition';
import { npzFormat } from '../../formats/npz/definition';
import { nvdbFormat } from '../../formats/nvdb/definition';
import { objFormat } from '../../formats/obj/definition';
import { pcdFormat } from '../../formats/pcd/definition';
import { plyFormat } from '../../formats/ply/definition';
import { splatFormat } from '../../formats/splat/definition';
import { spzFormat } from '../../formats/spz/definition';
import { stlFormat } from '../../formats/stl/definition';
import { ptxFormat, textFormat } from '../../formats/text/definition';
import { vdbFormat } from '../../formats/vdb/definition';
import { voxFormat } from '../../formats/vox/definition';

/** Every format. Opening files, the output's extension, the page's file chooser and the library's writers read this. */
export const FORMATS = [
  nvdbFormat,
  vdbFormat,
  lasFormat,
  plyFormat,
  e57Format,
  npyFormat,
  npzFormat,
  pcdFormat,
  ptxFormat,
  kittiFormat,
  splatFormat,
  spzFormat,
  esriFormat,
  textFormat,
  csvFormat,
  glbFormat,
  gltfFormat,
  objFormat,
  stlFormat,
  voxFormat,
] as const;

type OutputsOf<Format> = Format extends FormatDefinition<infer Output> ? Output : never;
export type OutputFormat = OutputsOf<(typeof FORMATS)[number]>;

export const OUTPUTS: Record<OutputFormat, OutputDefinition> = Object.assign(
  {},
  ...FORMATS.map(({ outputs }) => outputs),
);
export const OUTPUT_FORMATS = Object.keys(OUTPUTS) as OutputFormat[];
export const INPUT_EXTENSIONS = [...FORMATS.flatMap((format) => format.extensions), 'gz'];
