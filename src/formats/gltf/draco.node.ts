import draco from 'draco3dgltf';

export const createDracoDecoder = (): Promise<unknown> => draco.createDecoderModule();
