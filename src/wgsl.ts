import accessor from '../shaders/formats/nvdb/accessor.wgsl';

/**
 * WGSL that reads NanoVDB grids of any type: values, indices, trilinear samples and rays. Put it before a shader that
 * declares the buffer as `var<storage, read> nanovdb: array<u32>`.
 */
export const nanovdbWgsl: string = accessor.code;
