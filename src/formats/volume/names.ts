/** The names that renderers and Houdini's nodes look for. */
export const VOLUME_NAMES = { density: 'density', color: 'color', rgba8: 'color', udf: 'distance', sdf: 'surface' };

export type VolumeType = keyof typeof VOLUME_NAMES;

/** Of a volume made from the `index`th grid of an export: `density`, then `density_2`, and so on. */
export function volumeName(type: VolumeType, index: number): string {
  return VOLUME_NAMES[type] + (index > 0 ? `_${index + 1}` : '');
}

/** A volume's name without that number. */
export function stemOf(name: string): string {
  return name.replace(/_\d+$/, '');
}

/** Whether a grid is named as the colours that an export writes after a volume. */
export const namesColors = (grid: { readonly name: string } | undefined) =>
  grid !== undefined && stemOf(grid.name) === VOLUME_NAMES.color;

export const isNamedAsColor = (name: string) => /^(colou?rs?|cd|rgba?|albedo)$/i.test(name);
