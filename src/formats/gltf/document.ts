import { type Document, GLB_BUFFER, type GLTF, type JSONDocument, Logger, PlatformIO } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { truncated } from '../bytes/read';
import type { OpenedInput } from '../definition';
import { findSibling, type MeshReadOptions } from '../mesh/siblings';
import { padded } from './padding';

const EXTENSIONS = [
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
  KHRTextureTransform,
];
/** Extensions that have no bearing on where triangles are. */
const APPEARANCE = /^(KHR|EXT|MSFT)_(materials|texture|lights|techniques|animation)/;
const MAX_FILE_BYTES = 2 ** 31 - 1;
/** Accessors may share or decompress their bytes, but not without end. */
const MAX_EXPANSION = 256;
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
const COMPONENTS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

interface OlderMaterial {
  readonly diffuseFactor?: number[];
  readonly diffuseTexture?: GLTF.ITextureInfo;
}

/** Parses one file, and opens nothing that it refers to. */
class OneFileIO extends PlatformIO {
  readonly references = new Set<string>();

  constructor(private readonly content: Uint8Array<ArrayBuffer>) {
    super();
  }

  protected readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected readURI(uri: string, type: 'text'): Promise<string>;
  protected async readURI(uri: string): Promise<Uint8Array | string> {
    this.references.add(uri);
    return uri === '' ? this.content : new Uint8Array();
  }

  protected resolve(_: string, path: string): string {
    return path;
  }

  protected dirname(): string {
    return '';
  }
}

async function wholeOf(source: OpenedInput['bytes']): Promise<Uint8Array<ArrayBuffer>> {
  if (source.size > MAX_FILE_BYTES) throw new InputError('is larger than the 2 GiB that a glTF file may be');
  return (await source.read(0, source.size)) as Uint8Array<ArrayBuffer>;
}

/** The materials with their base colours alone, and the pictures that those use. */
function baseColorsOf(json: GLTF.IGLTF): Pick<GLTF.IGLTF, 'materials' | 'textures' | 'images'> {
  const numbers = new Map<GLTF.IImage, number>();
  const textures: GLTF.ITexture[] = [];
  const materials = json.materials?.map(({ pbrMetallicRoughness: pbr, extensions }) => {
    // Older models keep their colour in an extension.
    const older = extensions?.KHR_materials_pbrSpecularGlossiness as OlderMaterial | undefined;
    const info = pbr?.baseColorTexture ?? older?.diffuseTexture;
    const texture = info && json.textures?.[info.index];
    // One in a format that an extension adds is kept too, so that the user is told of it.
    const sources = [texture, ...Object.values(texture?.extensions ?? {})] as (GLTF.ITexture | undefined)[];
    const image = json.images?.[sources.find((each) => each?.source !== undefined)?.source ?? -1];
    const baseColorFactor = pbr?.baseColorFactor ?? older?.diffuseFactor;
    if (!image) return { pbrMetallicRoughness: { baseColorFactor } };
    if (!numbers.has(image)) numbers.set(image, numbers.size);
    const index = textures.push({ source: numbers.get(image), sampler: texture?.sampler }) - 1;
    return { pbrMetallicRoughness: { baseColorFactor, baseColorTexture: { ...info, index } } };
  });
  return { materials, textures, images: [...numbers.keys()] };
}

/** Only what places and colours triangles. */
function geometryOf(json: GLTF.IGLTF): GLTF.IGLTF {
  const isKnown = (name: string) => EXTENSIONS.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name);
  const unknown = json.extensionsRequired?.find((name) => !isKnown(name) && !APPEARANCE.test(name));
  if (unknown) throw new InputError(`needs the glTF extension ${quote(unknown)}, which Voxleaf does not read`);
  const { animations, extensionsRequired, extensionsUsed, ...rest } = json;
  return {
    ...rest,
    ...baseColorsOf(json),
    extensionsRequired: extensionsRequired?.filter(isKnown),
    extensionsUsed: extensionsUsed?.filter(isKnown),
  };
}

/** The library trusts every count and offset. */
function checkSizes({ json, resources }: JSONDocument): void {
  const { buffers = [], bufferViews = [], accessors = [] } = json;
  let budget = Object.values(resources).reduce((total, { length }) => total + length, 2 ** 16) * MAX_EXPANSION;
  const spend = (bytes: number) => {
    if (!(bytes >= 0 && (budget -= bytes) >= 0)) throw truncated('the data that it declares');
  };
  const viewSizes = bufferViews.map((view) => {
    const packed = view.extensions?.EXT_meshopt_compression as (GLTF.IBufferView & { count: number }) | undefined;
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    const { length } = resources[buffers[buffer].uri ?? GLB_BUFFER] ?? [];
    if (!(byteOffset >= 0 && byteOffset + byteLength <= length)) throw truncated('a buffer');
    const size = packed ? packed.count * (packed.byteStride ?? 0) : byteLength;
    if (packed) spend(size);
    return size;
  });
  for (const { bufferView, byteOffset = 0, count, componentType, type, sparse } of accessors) {
    const itemBytes = COMPONENT_BYTES[componentType] * COMPONENTS[type];
    spend((count + (sparse?.count ?? 0)) * itemBytes);
    if (bufferView === undefined) continue;
    const end = byteOffset + (count - 1) * (bufferViews[bufferView].byteStride ?? itemBytes) + itemBytes;
    if (!(byteOffset >= 0 && end <= viewSizes[bufferView])) throw truncated('an accessor');
  }
}

/** The library would loop for ever on nodes that contain themselves. */
function checkHierarchy({ nodes = [] }: GLTF.IGLTF): void {
  const children = nodes.flatMap((node) => node.children ?? []);
  const hasParent = new Set(children);
  const reached = [...nodes.keys()].filter((node) => !hasParent.has(node));
  if (hasParent.size === children.length) {
    for (const node of reached) for (const child of nodes[node].children ?? []) reached.push(child);
    if (reached.length === nodes.length) return;
  }
  throw new InputError('has nodes that do not form a tree');
}

/** The file's JSON, and the buffers and pictures that are files of their own. */
async function parse(opened: OpenedInput) {
  const content = await wholeOf(opened.bytes);
  const hasBom = content[0] === 0xef;
  const io = new OneFileIO(hasBom ? content.slice(3) : (padded(content) as typeof content)).setLogger(
    new Logger(Logger.Verbosity.SILENT),
  );
  const { json: whole, resources } = await io.readAsJSON('');
  const json = geometryOf(whole);
  const filesOf = (items: { uri?: string }[] = [], isNeeded: boolean) =>
    items.flatMap(({ uri }) =>
      uri && io.references.has(uri) ? { uri, isNeeded, path: uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent) } : [],
    );
  const external = [...filesOf(json.buffers, true), ...filesOf(json.images, false)];
  return { io, json, resources, external };
}

/** The library fails on a damaged file wherever it first trips, with a message about its own variables. */
export function explained(error: unknown): InputError {
  return error instanceof InputError ? error : new InputError('is damaged, or is not glTF 2.0', { cause: error });
}

/** The paths of the buffers and pictures that the file names. */
export async function gltfReferences(opened: OpenedInput): Promise<string[]> {
  const { external } = await parse(opened).catch((error: unknown) => Promise.reject(explained(error)));
  return external.map(({ path }) => path);
}

export async function readDocument(opened: OpenedInput, options: MeshReadOptions): Promise<Document> {
  const { io, json, resources, external } = await parse(opened);
  for (const { uri, path, isNeeded } of external) {
    const source = await findSibling(opened, path, options);
    if (source) resources[uri] = await wholeOf(source);
    else if (isNeeded) throw new InputError(`needs the file ${quote(uri)}; give it too, or export as .glb`);
  }
  checkSizes({ json, resources });
  checkHierarchy(json);
  if (json.extensionsUsed?.includes(EXTMeshoptCompression.EXTENSION_NAME)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    io.registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  }
  if (json.extensionsUsed?.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    const { createDracoDecoder } = await import('#draco');
    io.registerDependencies({ 'draco3d.decoder': await createDracoDecoder() });
  }
  return io.registerExtensions(EXTENSIONS).readJSON({ json, resources });
}
