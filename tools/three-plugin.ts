import type { Plugin } from 'vite';

/** three.js publishes its modules beside its bundles, and only among those can one be replaced. */
const SOURCES = {
  three: 'three/src/Three.Core.js',
  'three/tsl': 'three/src/nodes/TSL.js',
  'three/webgpu': 'three/src/Three.WebGPU.js',
};

const RENDERER = '/three/src/renderers/webgpu/WebGPURenderer.js';

const BARE_RENDERER = `import Renderer from '../common/Renderer.js';
import WebGPUBackend from './WebGPUBackend.js';
export default class WebGPURenderer extends Renderer {
  isWebGPURenderer = true;
  constructor(parameters = {}) {
    super(new WebGPUBackend(parameters), parameters);
  }
}`;

/**
 * Builds the page with a `WebGPURenderer` that lacks two large parts: the WebGL fallback, which could not show the
 * engine's WebGPU textures, and the library of lights, tone mappings and classic materials, which the scene must
 * therefore do without.
 */
export function bareThree(): Plugin {
  const alias = Object.entries(SOURCES).map(([name, replacement]) => ({ find: new RegExp(`^${name}$`), replacement }));
  return {
    name: 'bare-three',
    apply: 'build',
    config: () => ({ resolve: { alias } }),
    load: (id) => (id.endsWith(RENDERER) ? BARE_RENDERER : undefined),
  };
}
