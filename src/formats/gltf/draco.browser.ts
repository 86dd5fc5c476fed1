import binary from 'draco3dgltf/draco_decoder_gltf.wasm?url';
// @ts-expect-error Only the package's main entry has types, and that brings the encoder too.
import createDecoderModule from 'draco3dgltf/draco_decoder_gltf_nodejs.js';

export const createDracoDecoder = async (): Promise<unknown> =>
  createDecoderModule({ wasmBinary: await (await fetch(binary)).arrayBuffer() });
