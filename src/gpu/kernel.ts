import type { Binding, Shader, StructLayout } from './shader';

/** Values for a shader's `override` declarations. Each distinct set compiles a pipeline of its own. */
export type Constants = Readonly<Record<string, number>>;

export type KernelName = readonly [shader: Shader, entry: string, constants: Constants];

/** A binding as a dispatch fills it. */
export interface Slot {
  readonly name: string;
  readonly binding: number;
  /** Of a uniform. */
  readonly struct: StructLayout | undefined;
  /** Of an array that spans several buffers. */
  readonly part: number;
}

const MAX_CACHED_BIND_GROUPS = 256;

function layoutEntry(binding: Binding): GPUBindGroupLayoutEntry {
  const entry = { binding: binding.binding, visibility: GPUShaderStage.COMPUTE };
  switch (binding.kind) {
    case 'uniform':
      return { ...entry, buffer: { type: 'uniform', hasDynamicOffset: true } };
    case 'storage':
      return { ...entry, buffer: { type: binding.writable ? 'storage' : 'read-only-storage' } };
    case 'storageTexture':
      return { ...entry, storageTexture: { format: binding.format as GPUTextureFormat } };
    case 'texture': {
      const sampleType = binding.format === 'u32' ? 'uint' : binding.format === 'i32' ? 'sint' : 'unfilterable-float';
      return { ...entry, texture: { sampleType } };
    }
  }
}

/** Safari refuses a pipeline with a constant that its entry point does not use. */
function constantsUsed({ name: shader, overrides }: Shader, entryPoint: string, constants: Constants): Constants {
  const isUsed = ([name]: [string, number]) => {
    if (!(name in overrides)) throw new Error(`${shader} has no override ${name}`);
    return overrides[name].includes(entryPoint);
  };
  return Object.fromEntries(Object.entries(constants).filter(isUsed));
}

/** One entry point, which is compiled on its first use unless that has been done ahead. */
export class Kernel {
  readonly label: string;
  /** In binding order, which is the order of dynamic offsets. */
  readonly slots: readonly Slot[];
  private readonly descriptor: GPUComputePipelineDescriptor;
  private compiled: GPUComputePipeline | undefined;
  private compiling: Promise<GPUComputePipeline> | undefined;
  private readonly layout: GPUBindGroupLayout;
  private readonly bindGroups = new Map<number, { ids: readonly number[]; group: GPUBindGroup }>();

  constructor(
    private readonly device: GPUDevice,
    module: GPUShaderModule,
    shader: Shader,
    entryPoint: string,
    constants: Constants,
  ) {
    this.label = `${shader.name}.${entryPoint}`;
    if (!(entryPoint in shader.entries)) throw new Error(`There is no kernel ${this.label}`);
    const bindings = shader.entries[entryPoint].toSorted((a, b) => a.binding - b.binding);
    this.slots = bindings.map((binding) => ({
      name: binding.name,
      binding: binding.binding,
      struct: binding.kind === 'uniform' ? shader.structs[binding.struct] : undefined,
      part: binding.part ?? 0,
    }));
    this.layout = device.createBindGroupLayout({ entries: bindings.map(layoutEntry) });
    this.descriptor = {
      label: this.label,
      layout: device.createPipelineLayout({ bindGroupLayouts: [this.layout] }),
      compute: { module, entryPoint, constants: constantsUsed(shader, entryPoint, constants) },
    };
  }

  get pipeline(): GPUComputePipeline {
    return (this.compiled ??= this.device.createComputePipeline(this.descriptor));
  }

  get isCompiled(): boolean {
    return this.compiled !== undefined;
  }

  async compileAhead(): Promise<void> {
    const pipeline =
      this.compiled ?? (await (this.compiling ??= this.device.createComputePipelineAsync(this.descriptor)));
    this.compiled ??= pipeline;
  }

  /** Pooled buffers come back in the same roles, and making a bind group costs more than recording a dispatch. */
  bindGroup(ids: readonly number[], resourceOf: (slot: Slot) => GPUBindingResource): GPUBindGroup {
    let hash = 0;
    for (const id of ids) hash = (hash * 31 + id) & 0xffffff;
    const cached = this.bindGroups.get(hash);
    if (cached?.ids.every((id, index) => id === ids[index])) return cached.group;
    if (this.bindGroups.size >= MAX_CACHED_BIND_GROUPS) this.bindGroups.clear();
    const entries = this.slots.map((slot) => ({ binding: slot.binding, resource: resourceOf(slot) }));
    const group = this.device.createBindGroup({ layout: this.layout, entries });
    this.bindGroups.set(hash, { ids, group });
    return group;
  }
}

export class KernelCache {
  private readonly shaders = new Map<Shader, { module: GPUShaderModule; kernels: Map<string, Kernel> }>();

  constructor(private readonly device: GPUDevice) {}

  get(shader: Shader, entryPoint: string, constants: Constants): Kernel {
    let compiled = this.shaders.get(shader);
    if (!compiled) {
      const module = this.device.createShaderModule({ label: shader.name, code: shader.code });
      this.shaders.set(shader, (compiled = { module, kernels: new Map() }));
    }
    let key = entryPoint;
    for (const name in constants) key += name + constants[name];
    let kernel = compiled.kernels.get(key);
    if (!kernel) {
      compiled.kernels.set(key, (kernel = new Kernel(this.device, compiled.module, shader, entryPoint, constants)));
    }
    return kernel;
  }
}
