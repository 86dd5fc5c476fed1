import { sdfMode, solidMode, surfaceMode, udfMode } from '../../ops/mesh/definition';
import type { BuildModeDefinition } from '../../ops/mode';
import { coordinatesMode, nearestMode, pointsMode } from '../../ops/points/definition';
import { spheresMode } from '../../ops/spheres/definition';
import { wrapMode } from '../../ops/wrap/definition';

const autoMode: BuildModeDefinition = {
  ...pointsMode,
  ...surfaceMode,
  label: 'Automatic',
  help: 'The surface where a file has faces, and otherwise its points',
};

/** Every way to build. Project files, `--as` and the page's menu read this. */
export const BUILD_MODES = {
  auto: autoMode,
  points: pointsMode,
  nearest: nearestMode,
  coordinates: coordinatesMode,
  spheres: spheresMode,
  wrap: wrapMode,
  surface: surfaceMode,
  udf: udfMode,
  sdf: sdfMode,
  solid: solidMode,
};

export type BuildMode = keyof typeof BUILD_MODES;

export function modeOf({ mode }: { readonly mode: BuildMode }): BuildModeDefinition {
  return BUILD_MODES[mode];
}

export function isMeshMode(mode: BuildMode): boolean {
  return !BUILD_MODES[mode].fromPoints;
}
