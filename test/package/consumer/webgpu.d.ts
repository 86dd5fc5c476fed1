// TypeScript's own WebGPU types lack these, and @webgpu/types clashes with them unless libraries go unchecked.
declare const GPUBufferUsage: Record<'STORAGE' | 'UNIFORM' | 'COPY_SRC' | 'COPY_DST' | 'MAP_READ', number>;
declare const GPUMapMode: Record<'READ', number>;
